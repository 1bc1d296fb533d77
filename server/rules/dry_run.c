// Dry runs: plays a game in a throwaway match, to find errors in its rules.
#include "rules/rules.h"

static bool finish_dry_run(tbx_match *match, tbx_error *error) {
    bool ok = !match->failure || TBX_FAIL(error, "%s", match->failure->text);
    tbx_match_free(match);
    return ok;
}

bool tbx_game_can_start(const tbx_game *game, tbx_error *error) {
    return finish_dry_run(tbx_match_start(game, &(tbx_match_options){0}), error);
}

static void run_in(tbx_match *match, tbx_state state, int ticks) {
    tbx_match_request(match, state);
    for (; ticks > 0; ticks--) {
        tbx_match_tick(match);
        tbx_events_clear(&match->events);
    }
}

bool tbx_game_can_play(const tbx_game *game, tbx_error *error) {
    tbx_match *match = tbx_match_start(game, &(tbx_match_options){0});
    for (int64_t count = 0; count < game->settings.players.min && !match->failure; count++)
        tbx_match_join(match, &(tbx_joiner){.name = "Player"});
    run_in(match, TBX_COUNTDOWN, 1);
    run_in(match, TBX_PLAYING, tbx_tick_rate(game));
    run_in(match, TBX_GAME_OVER, 1);
    run_in(match, TBX_LOBBY, 1);
    return finish_dry_run(match, error);
}
