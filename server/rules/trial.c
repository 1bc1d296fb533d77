// Trying a game in a match that nobody sees.
#include "rules/rules.h"

static bool conclude(tbx_match *trial, tbx_error *error) {
    bool sound = !trial->failure || TBX_FAIL(error, "%s", trial->failure->text);
    tbx_match_free(trial);
    return sound;
}

bool tbx_game_can_start(const tbx_game *game, tbx_error *error) {
    return conclude(tbx_match_start(game, &(tbx_match_options){0}), error);
}

static void run_in(tbx_match *trial, tbx_state state, int ticks) {
    tbx_match_request(trial, state);
    for (; ticks > 0; ticks--) {
        tbx_match_tick(trial);
        tbx_events_clear(&trial->events);
    }
}

bool tbx_game_can_play(const tbx_game *game, tbx_error *error) {
    tbx_match *trial = tbx_match_start(game, &(tbx_match_options){0});
    for (int64_t count = 0; count < game->settings.players.min && !trial->failure; count++)
        tbx_match_join(trial, &(tbx_joiner){.name = "Player"});
    run_in(trial, TBX_COUNTDOWN, 1);
    run_in(trial, TBX_PLAYING, tbx_tick_rate(game));
    run_in(trial, TBX_GAME_OVER, 1);
    run_in(trial, TBX_LOBBY, 1);
    return conclude(trial, error);
}
