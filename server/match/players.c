// Players: joining, leaving, where they start, and their input.
#include "match/steps.h"

#include "match/chat.h"
#include "motion/steer.h"
#include "wire/control.h"

static uint8_t smallest_team(const tbx_match *match) {
    size_t sizes[TBX_MAX_TEAMS + 1] = {0};
    TBX_EACH (tbx_player *, player, &match->players) sizes[tbx_player_entity(match, *player)->team]++;
    uint8_t smallest = match->game->teams.count > 0;
    for (size_t team = 2; team <= match->game->teams.count; team++)
        if (sizes[team] < sizes[smallest]) smallest = (uint8_t)team;
    return smallest;
}

// The first place not taken by another player who shares the same spawn points.
static uint32_t free_place(const tbx_match *match, const tbx_player *player) {
    uint8_t team = tbx_player_entity(match, player)->team;
    bool by_team = team && match->level->spawns_of[team].count > 0, taken[TBX_MAX_PLAYERS + 1] = {0};
    TBX_EACH (tbx_player *, other, &match->players)
        if (*other != player && (!by_team || tbx_player_entity(match, *other)->team == team))
            taken[(*other)->place] = true;
    uint32_t place = 0;
    while (taken[place] && place < TBX_MAX_PLAYERS) place++;
    return place;
}

// Picks one of the team's spawn points. Failing that, it picks one that has no team, and failing that, any.
static tbx_vec spawn_point(const tbx_level *level, uint8_t team, uint32_t place) {
    const tbx_indices *own = &level->spawns_of[level->spawns_of[team].count ? team : 0];
    return level->spawns.items[own->count ? own->items[place % own->count] : place % level->spawns.count].at;
}

static void find_home(tbx_match *match, const tbx_player *player) {
    tbx_entity *entity = tbx_player_entity(match, player);
    entity->home = spawn_point(match->level, entity->team, player->place);
    entity->home_velocity = tbx_xy(entity->fields->vx, entity->fields->vy);
}

void tbx_set_team(tbx_match *match, tbx_entity *entity, uint8_t team) {
    if (entity->team == team) return;
    entity->team = team;
    if (!entity->player) return;
    entity->player->place = free_place(match, entity->player);
    find_home(match, entity->player);
    match->world.scene.work += 2 * match->players.count;
}

void tbx_reset_player(tbx_match *match, tbx_player *player) {
    tbx_entity *entity = tbx_player_entity(match, player);
    tbx_world_set_life(&match->world, entity, TBX_LIFE_DEAD);
    tbx_world_share_fields(&match->world, entity, &player->fields);
    tbx_world_set_kind(&match->world, entity, player->kind);
    tbx_entity_stop_navigating(entity);
    entity->score = 0;
    player->ready = false;
    player->view = player->joined_view;
    tbx_world_set_audience(&match->world, entity, tbx_audience_copy(player->joined_visible_to, 0));
    find_home(match, player);
}

static void count_players(tbx_match *match) {
    match->round.players = (int64_t)match->players.count;
    match->round.leader = 0;
    if (!match->game->settings.players.pause) return;
    TBX_EACH (tbx_player *, player, &match->players)
        if (!match->round.leader && !(*player)->is_bot) match->round.leader = (*player)->entity.id;
}

static void announce(tbx_match *match, tbx_event_type type, const tbx_entity *entity) {
    tbx_emit(match, type, entity, NULL, 0);
    tbx_events_attach(&match->events, tbx_span_of(entity->name), (tbx_span){0});
    TBX_CALL_RULES(match, renew_budget);
    TBX_CALL_RULES(match, read_events);
}

// The `join` rule may have changed the player's kind, team and fields. Each round starts from those values.
static void finish_joining(tbx_match *match, tbx_player *player, tbx_vec first_place) {
    tbx_entity *entity = tbx_player_entity(match, player);
    player->kind = entity->kind;
    player->fields = *entity->fields;
    player->joined_view = player->view;
    player->joined_visible_to = tbx_audience_copy(entity->visible_to, 0);
    player->place = free_place(match, player);
    find_home(match, player);
    if (tbx_same(entity->body.at, first_place)) tbx_teleport(match, entity, entity->home);
    if (match->rules && match->rules->reads_spawns && tbx_is_alive(entity))
        tbx_emit(match, TBX_ON_SPAWN, entity, NULL, 0);
    TBX_CALL_RULES(match, read_events);
}

tbx_player *tbx_match_join(tbx_match *match, const tbx_joiner *joiner) {
    match->world.scene.work = 0;
    tbx_entity *entity =
        tbx_world_add(&match->world, TBX_KIND_PLAYER, &match->game->kinds.items[TBX_KIND_PLAYER].fields);
    if (!entity) return NULL;
    tbx_player *player = entity->player = tbx_alloc(1, sizeof *player);
    player->entity = tbx_world_ref(&match->world, entity);
    entity->input = &player->input;
    player->is_bot = joiner->is_bot;
    player->bot.random.state = tbx_random_next(&match->random);
    tbx_bytes_append(&player->options, joiner->options.data, joiner->options.size);
    tbx_bytes_append(&player->saved, joiner->saved.data, joiner->saved.size);
    if (joiner->account) tbx_span_copy(player->account, sizeof player->account, tbx_span_of(joiner->account));
    tbx_world_set_name(&match->world, entity, joiner->name);
    bool has_team = joiner->team > 0 && (size_t)joiner->team <= match->game->teams.count;
    entity->team = has_team ? (uint8_t)joiner->team : smallest_team(match);
    TBX_PUSH(&match->players, player);
    count_players(match);

    player->place = free_place(match, player);
    find_home(match, player);
    tbx_world_revive(&match->world, entity);
    tbx_vec first_place = entity->body.at;
    size_t join = match->events.list.count;
    announce(match, TBX_ON_JOIN, entity);
    // The `join` rule may have hidden the player.
    tbx_note_subjects(match, &match->events.list.items[join], tbx_player_entity(match, player), NULL);
    finish_joining(match, player, first_place);
    return player;
}

void tbx_match_leave(tbx_match *match, tbx_player *player) {
    size_t index = 0;
    while (match->players.items[index] != player) index++;
    TBX_ERASE(&match->players, index, 1);
    count_players(match);
    match->world.scene.work = 0;
    announce(match, TBX_ON_LEAVE, tbx_player_entity(match, player));
    tbx_pack_leaver(match, player);

    tbx_entity *entity = tbx_player_entity(match, player);
    tbx_world_set_life(&match->world, entity, TBX_LIFE_REMOVED);
    tbx_world_sweep(&match->world);
    tbx_player_free(player);
}

void tbx_player_free(tbx_player *player) {
    free(player->options.items);
    free(player->private_values.items);
    free(player->joined_visible_to);
    free(player->saved.items);
    free(player);
}

void tbx_match_message(tbx_match *match, tbx_player *player, tbx_span name, tbx_span data) {
    if (match->failure) return;
    match->world.scene.work = 0;
    TBX_CALL_RULES(match, renew_budget);
    bool is_allowed = !match->rules || match->rules->message(match->rules, player, name, data);
    if (is_allowed && tbx_is_chat(match->game, name)) tbx_relay_chat(match, player, data);
}

static void emit_presses(tbx_match *match, const tbx_player *player) {
    const tbx_entity *entity = tbx_player_entity(match, player);
    uint32_t pressed = tbx_is_alive(entity) ? player->input.buttons & ~player->was_holding : 0;
    for (size_t button = 0; pressed && button < match->game->buttons.count; button++)
        if (pressed >> button & 1) tbx_emit(match, TBX_ON_PRESS, entity, NULL, (int64_t)button);
}

void tbx_take_inputs(tbx_match *match) {
    bool playing = tbx_match_state(match) == TBX_PLAYING;
    TBX_EACH (tbx_player *, each, &match->players) {
        tbx_player *player = *each;
        if (playing && player->is_bot) tbx_steer_bot(match, player);
        if (playing && match->rules && match->rules->reads_presses) emit_presses(match, player);
        player->was_holding = player->input.buttons;
    }
}

void tbx_note_held_buttons(tbx_match *match) {
    TBX_EACH (tbx_player *, player, &match->players) {
        tbx_entity *entity = tbx_player_entity(match, *player);
        tbx_note_held(&entity->body, entity->fields, &(*player)->input);
    }
}

static int by_id(const void *id, const void *player) {
    return TBX_ORDER(*(const uint32_t *)id, (*(tbx_player *const *)player)->entity.id);
}

// Players are in join order, which is also ascending id order.
tbx_player *tbx_match_find_player(const tbx_match *match, uint32_t id) {
    if (match->players.count == 0) return NULL;
    tbx_player **found =
        bsearch(&id, match->players.items, match->players.count, sizeof(tbx_player *), by_id);
    return found ? *found : NULL;
}
