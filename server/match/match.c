#include "match/match.h"

#include "match/steps.h"

tbx_match *tbx_match_new(const tbx_game *game, uint64_t seed, int64_t first_tick, int simulation) {
    tbx_match *match = tbx_alloc(1, sizeof *match);
    match->game = game;
    match->next_level = game->levels.items;
    match->tick = match->bot_map.good_until = first_tick;
    match->random.state = seed;
    match->has_secrets = game->settings.view.line_of_sight;
    match->world.most_players = (size_t)game->settings.players.max;
    match->world.scene.version = simulation;
    match->world.scene.max_work = TBX_MAX_WORK;
    return match;
}

void tbx_match_open(tbx_match *match) {
    TBX_CALL_RULES(match, renew_budget);
    tbx_start_round(match);
    tbx_enter_first_state(match);
}

void tbx_match_free(tbx_match *match) {
    if (!match) return;
    if (match->rules) match->rules->free(match->rules);
    TBX_EACH (tbx_player *, player, &match->players) tbx_player_free(*player);
    free(match->players.items);
    tbx_world_free(&match->world);
    tbx_bot_map_free(&match->bot_map);
    tbx_navigation_free(&match->navigation);
    tbx_history_free(&match->history);
    tbx_compensation_free(&match->compensation);
    tbx_controllers_free(match->controllers);
    tbx_events_free(&match->events);
    free(match->winners);
    free(match->values.items);
    free(match->leaver.saved.items);
    free(match->failure);
    free(match);
}

static void play(tbx_match *match) {
    tbx_respawn_due(match);
    tbx_navigation_tick(&match->navigation, &match->world);
    const tbx_controller_effects *effects = tbx_run_controllers(match);
    if (match->failure) return;
    tbx_step_world(match);
    if (effects) tbx_spawn_for_controllers(match, effects);
    tbx_despawn_expired(match);
    TBX_CALL_RULES(match, tick);
    tbx_check_round_end(match);
}

void tbx_match_tick(tbx_match *match) {
    if (match->failure) return;
    match->world.scene.work = 0;
    TBX_CALL_RULES(match, renew_budget);

    tbx_take_requested_state(match);
    tbx_take_inputs(match);
    if (tbx_match_state(match) == TBX_PLAYING) play(match);
    tbx_note_held_buttons(match);
    tbx_world_sweep(&match->world);
    tbx_watch_state_timers(match);
    tbx_pack_saved_due(match);

    if (match->rules && match->rules->has_value_tables) TBX_CALL_RULES(match, pack_value_tables);
    tbx_history_record(&match->history, &match->world);
    match->tick++;
}

void tbx_match_fail(tbx_match *match, const char *reason) {
    if (match->failure) return;
    match->failure = tbx_alloc(1, sizeof *match->failure);
    tbx_error_set(match->failure, "%s", reason);
}

bool tbx_within_work_limit(tbx_match *match) {
    if (tbx_scene_is_overworked(&match->world.scene))
        tbx_match_fail(match,
                       "too many things in one place: past the limit of 50 million collision checks a tick");
    return !match->failure;
}
