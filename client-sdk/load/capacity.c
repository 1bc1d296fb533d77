// Searches for the highest load that meets the thresholds.
#include "load/capacity.h"

#include <stdio.h>

enum { TRIES_WHEN_BEHIND = 3, PRECISION_PERCENT = 5 };

// A refusal comes from the server, so it counts as a failure even if the tester fell behind.
static tbx_load_step_result judge(const tbx_plan *plan, const tbx_load_result *outcome) {
    const tbx_figures *figures = &outcome->figures;
    if ((double)outcome->population.turned_away > plan->thresholds[TBX_THRESHOLD_REFUSED]) return TBX_BROKE;
    if (tbx_tester_fell_behind(figures)) return TBX_TESTER_BEHIND;
    return tbx_any_threshold_broke(plan->thresholds, figures) ? TBX_BROKE : TBX_HELD;
}

// Retries if the tester fell behind, because another program may have taken its core briefly.
static tbx_load_step try_load(tbx_runner *runner, int64_t players) {
    tbx_load_step step = {players, TBX_TESTER_BEHIND};
    for (int tries = 0; tries < TRIES_WHEN_BEHIND && step.result == TBX_TESTER_BEHIND; tries++) {
        step.outcome = tbx_runner_step(runner, players);
        step.result = judge(runner->plan, &step.outcome);
        if (*runner->interrupted) break;
        if (step.result != TBX_HELD) tbx_runner_empty(runner);
    }
    return step;
}

static void announce(const tbx_plan *plan, const tbx_load_step *step) {
    static const char *const results[] = {"held", "broke", "the tester fell behind"};
    tbx_clear_progress();
    fprintf(stderr, "%lld players: %s", (long long)step->players, results[step->result]);
    for (tbx_threshold_id id = 0; step->result == TBX_BROKE && id < TBX_THRESHOLD_COUNT; id++)
        if (tbx_threshold_broke(id, plan->thresholds, &step->outcome.figures))
            fprintf(stderr, " --%s", tbx_thresholds[id].flag);
    fputc('\n', stderr);
}

// Returns 0 when the search is over.
static int64_t next_load(const tbx_plan *plan, const tbx_capacity *found) {
    int64_t low = found->held.players, high = found->failed.players;
    if (high == 0)
        return low == plan->max_players ? 0 : low * 2 < plan->max_players ? low * 2 : plan->max_players;
    // If nobody is connected the server is down, and a smaller load would fail too.
    if (found->failed.outcome.population.players.connected == 0) return 0;
    return high - low <= 1 || (high - low) * 100 <= low * PRECISION_PERCENT ? 0 : (low + high) / 2;
}

tbx_capacity tbx_find_capacity(tbx_runner *runner) {
    tbx_capacity found = {.end = TBX_ENDED_BY_INTERRUPT};
    for (int64_t players = runner->plan->players; players > 0; players = next_load(runner->plan, &found)) {
        tbx_load_step step = try_load(runner, players);
        if (*runner->interrupted) return found;
        announce(runner->plan, &step);
        TBX_PUSH(&found.steps, step);
        *(step.result == TBX_HELD ? &found.held : &found.failed) = step;
    }
    found.end = found.failed.players == 0          ? TBX_ENDED_BY_MAX_PLAYERS
                : found.failed.result == TBX_BROKE ? TBX_ENDED_BY_THRESHOLD
                                                   : TBX_ENDED_BY_TESTER;
    return found;
}
