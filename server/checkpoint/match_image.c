#include "checkpoint/match_image.h"

#include "checkpoint/world_image.h"

static void archive_bot(tbx_archive *archive, tbx_bot *bot) {
    TBX_ARCHIVE_BITS(archive, bot->random.state);
    tbx_archive_ref(archive, &bot->target);
    tbx_archive_ref(archive, &bot->hazard);
    tbx_archive_ref(archive, &bot->shunned);
    TBX_ARCHIVE_NUMBER(archive, bot->think_at);
    TBX_ARCHIVE_NUMBER(archive, bot->wander_until);
    TBX_ARCHIVE_NUMBER(archive, bot->patience);
    TBX_ARCHIVE_NUMBER(archive, bot->setbacks);
    TBX_ARCHIVE_BITS(archive, bot->closest);
    tbx_archive_vec(archive, &bot->wander);
}

static void archive_input(tbx_archive *archive, tbx_input *input) {
    int16_t *axes[] = {&input->move_x, &input->move_y, &input->aim_x, &input->aim_y};
    for (size_t axis = 0; axis < TBX_COUNT(axes); axis++)
        TBX_ARCHIVE(archive, *axes[axis], -INT16_MAX, INT16_MAX);
    TBX_ARCHIVE(archive, input->buttons, 0, UINT32_MAX);
    TBX_ARCHIVE(archive, input->view_lag, 0, UINT16_MAX);
}

static void archive_player(tbx_archive *archive, const tbx_game *game, tbx_player *player) {
    tbx_archive_ref(archive, &player->entity);
    archive_input(archive, &player->input);
    TBX_ARCHIVE(archive, player->was_holding, 0, UINT32_MAX);
    TBX_ARCHIVE_FLAG(archive, player->ready);
    TBX_ARCHIVE_FLAG(archive, player->away);
    if (TBX_ARCHIVE_FLAG(archive, player->is_bot)) archive_bot(archive, &player->bot);
    TBX_ARCHIVE(archive, player->kind, 0, (int64_t)game->kinds.count - 1);
    TBX_ARCHIVE(archive, player->place, 0, TBX_MAX_PLAYERS);
    tbx_archive_fields(archive, game, player->kind, &player->fields);
    tbx_archive_packed(archive, &player->options, TBX_MAX_CLIENT_DATA);
    tbx_archive_packed(archive, &player->private_values, TBX_MAX_PRIVATE_DATA);
    tbx_archive_vec(archive, &player->view);
    tbx_archive_vec(archive, &player->joined_view);
    tbx_archive_audience(archive, &player->joined_visible_to);
    TBX_ARCHIVE_TEXT(archive, player->account);
    tbx_archive_bytes(archive, &player->saved, TBX_MAX_SAVED);
    tbx_error unused;
    if (tbx_is_reading(archive))
        tbx_archive_check(archive,
                          tbx_check_saved((tbx_span){player->saved.items, player->saved.count}, &unused));
    TBX_ARCHIVE(archive, player->saved_changes, 0, TBX_ARCHIVE_LIMIT);
    TBX_ARCHIVE_FLAG(archive, player->uses_saved);
    TBX_ARCHIVE(archive, player->saved_line.module, 0, (int64_t)game->modules.count);
    TBX_ARCHIVE(archive, player->saved_line.line, 0, INT32_MAX);
}

static void archive_players(tbx_archive *archive, tbx_match *match) {
    uint32_t last_id = 0;
    TBX_ARCHIVE_COUNT(archive, &match->players, TBX_MAX_PLAYERS);
    TBX_EACH (tbx_player *, player, &match->players) {
        if (!*player) *player = tbx_alloc(1, sizeof **player);
        archive_player(archive, match->game, *player);
        tbx_archive_check(archive,
                          (*player)->entity.id > last_id && (match->rules || !(*player)->uses_saved));
        last_id = (*player)->entity.id;
    }
}

static void archive_round(tbx_archive *archive, const tbx_game *game, tbx_round_state *round) {
    TBX_ARCHIVE(archive, round->state, 0, TBX_STATE_COUNT - 1);
    TBX_ARCHIVE(archive, round->outcome, 0, TBX_OUTCOME_PLAYERS);
    bool by_team = round->outcome == TBX_OUTCOME_TEAM;
    TBX_ARCHIVE(archive, round->winner, by_team, by_team ? (int64_t)game->teams.count : UINT32_MAX);
    int64_t *counts[] = {&round->number, &round->since,  &round->clock,
                         &round->until,  &round->leader, &round->players};
    for (size_t index = 0; index < TBX_COUNT(counts); index++)
        TBX_ARCHIVE(archive, *counts[index], 0, TBX_ARCHIVE_LIMIT);
    TBX_ARCHIVE_NUMBER(archive, round->score);
    for (size_t team = 0; team < game->teams.count; team++)
        TBX_ARCHIVE_NUMBER(archive, round->team_scores[team]);
}

static const tbx_level *archive_level(tbx_archive *archive, const tbx_game *game, const tbx_level *level) {
    int64_t index = level ? level - game->levels.items : 0;
    return &game->levels.items[TBX_ARCHIVE(archive, index, 0, (int64_t)game->levels.count - 1)];
}

static bool archive_match(tbx_archive *archive, tbx_match *match, tbx_error *error) {
    const tbx_game *game = match->game;
    const tbx_level *level = match->level = archive_level(archive, game, match->level);
    match->next_level = archive_level(archive, game, match->next_level);
    if (tbx_is_reading(archive))
        tbx_scene_set(&match->world.scene, level->bounds, &level->walls, &game->paths, tbx_tick_rate(game));
    TBX_ARCHIVE(archive, match->tick, 0, TBX_ARCHIVE_LIMIT);
    archive_round(archive, game, &match->round);
    match->entering = tbx_match_state(match);
    tbx_archive_audience(archive, &match->winners);
    tbx_archive_check(archive, match->winners || match->round.outcome != TBX_OUTCOME_PLAYERS);
    if (TBX_ARCHIVE_FLAG(archive, match->has_request))
        TBX_ARCHIVE(archive, match->request, 0, TBX_STATE_COUNT - 1);
    TBX_ARCHIVE_FLAG(archive, match->any_own_view);
    TBX_ARCHIVE_FLAG(archive, match->has_secrets);
    TBX_ARCHIVE(archive, match->uses_saved, 0, match->rules != NULL);
    TBX_ARCHIVE_BITS(archive, match->random.state);
    tbx_archive_packed(archive, &match->values, TBX_MAX_DATA);
    archive_players(archive, match);
    tbx_archive_world(archive, match);
    if (!tbx_archive_failed(archive) && match->rules && !tbx_archive_rules(archive, match, error))
        return false;
    return tbx_archive_check(archive, archive->in.rest.size == 0) ||
           TBX_FAIL(error, "its state does not fit the game");
}

bool tbx_match_write_image(tbx_match *match, tbx_bytes *image, tbx_error *error) {
    return archive_match(&(tbx_archive){image}, match, error);
}

tbx_match *tbx_match_from_image(const tbx_game *game, const tbx_match_options *options, tbx_span image,
                                tbx_error *error) {
    tbx_match *match = tbx_match_prepare(game, options);
    if (match->failure ? TBX_FAIL(error, "%s", match->failure->text)
                       : archive_match(&(tbx_archive){.in = {image}}, match, error))
        return match;
    tbx_match_free(match);
    return NULL;
}
