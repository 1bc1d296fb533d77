// Resetting the world for a round, and ending a round.
#include "match/steps.h"

static void clear_world(tbx_match *match) {
    tbx_world *world = &match->world;
    TBX_EACH (tbx_entity, entity, &world->entities)
        if (entity->id && !entity->player) tbx_world_set_life(world, entity, TBX_LIFE_REMOVED);
    tbx_world_sweep(world);
    tbx_contacts_forget(&match->world.contacts);
    bool may_rewind = match->rules || match->controllers;
    tbx_history_reset(&match->history, may_rewind ? (size_t)match->game->settings.rewind : 0);
}

static void load_next_level(tbx_match *match) {
    const tbx_game *game = match->game;
    const tbx_level *level = match->level = match->next_level;
    match->next_level = level + 1 < game->levels.items + game->levels.count ? level + 1 : game->levels.items;
    tbx_scene_set(&match->world.scene, level->bounds, &level->walls, &game->paths, tbx_tick_rate(game));
    match->world.scene.solids_stale = true;

    TBX_EACH (tbx_object, object, &level->objects) {
        tbx_entity *entity = tbx_world_add(&match->world, object->kind, tbx_object_fields(game, object));
        if (!entity) {
            tbx_match_fail(match, "the level and the players are past the limit of 65536 entities");
            return;
        }
        entity->origin = object;
        tbx_world_set_name(&match->world, entity, object->name);
        entity->team = object->team;
        entity->home = object->at;
        entity->home_velocity = object->velocity;
    }
}

void tbx_start_round(tbx_match *match) {
    tbx_round_state *round = &match->round;
    *round = (tbx_round_state){.state = round->state,
                               .number = round->number + 1,
                               .leader = round->leader,
                               .players = round->players};
    clear_world(match);
    load_next_level(match);
    TBX_EACH (tbx_player *, player, &match->players) tbx_reset_player(match, *player);
    TBX_CALL_RULES(match, start_round);

    // Solids first, so that the rest can be moved out of them.
    for (int solids = 1; solids >= 0; solids--)
        TBX_EACH (tbx_entity, entity, &match->world.entities)
            if (entity->id && !entity->fields->solid == !solids && tbx_within_work_limit(match))
                tbx_spawn(match, entity);
}

typedef struct {
    int64_t score, who;
    bool tied;
} leader;

static void compare(leader *best, int64_t score, int64_t who) {
    if (!best->who || score > best->score)
        *best = (leader){score, who, false};
    else
        best->tied |= score == best->score;
}

static leader best_player(const tbx_match *match) {
    leader best = {0};
    TBX_EACH (tbx_player *, player, &match->players)
        compare(&best, tbx_player_entity(match, *player)->score, (*player)->entity.id);
    return best;
}

static leader best_team(const tbx_match *match) {
    leader best = {0};
    for (size_t team = 0; team < match->game->teams.count; team++)
        compare(&best, match->round.team_scores[team], (int64_t)team + 1);
    return best;
}

static void name_winner(tbx_match *match, tbx_outcome outcome, leader best) {
    bool clear = best.who && !best.tied && best.score > 0;
    match->round.outcome = clear ? outcome : TBX_OUTCOME_NONE;
    match->round.winner = clear ? best.who : 0;
}

void tbx_name_winner_by_score(tbx_match *match) {
    int64_t scoring = match->game->settings.round.scoring;
    if (scoring == TBX_SCORING_TEAM) name_winner(match, TBX_OUTCOME_TEAM, best_team(match));
    if (scoring == TBX_SCORING_PLAYER) name_winner(match, TBX_OUTCOME_PLAYER, best_player(match));
}

static bool end_by_score(tbx_match *match, int64_t target) {
    leader team = best_team(match), player = best_player(match);
    if (match->round.score >= target) {
        tbx_match_end_round(match, TBX_OUTCOME_EVERYONE, 0);
        return true;
    }
    bool by_team = team.who && team.score >= target;
    if (!by_team && !(player.who && player.score >= target)) return false;
    tbx_match_request(match, TBX_GAME_OVER);
    name_winner(match, by_team ? TBX_OUTCOME_TEAM : TBX_OUTCOME_PLAYER, by_team ? team : player);
    return true;
}

static bool all_are_dead_for_good(const tbx_match *match) {
    TBX_EACH (tbx_player *, player, &match->players) {
        const tbx_entity *entity = tbx_player_entity(match, *player);
        if (tbx_is_alive(entity) || entity->respawn_at != TBX_NEVER) return false;
    }
    return match->players.count > 0;
}

void tbx_check_round_end(tbx_match *match) {
    int64_t target = match->game->settings.round.score_to_win, limit = match->game->settings.round.time_limit;
    if (match->has_request && match->request == TBX_GAME_OVER) return;
    if (target != TBX_NONE && end_by_score(match, target)) return;
    if ((limit != TBX_NONE && tbx_match_clock(match) >= limit) || all_are_dead_for_good(match))
        tbx_match_request(match, TBX_GAME_OVER);
}
