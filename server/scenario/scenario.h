// Plays a scenario in a match of its own, for `tickbox simulate`.
#ifndef TBX_SCENARIO_SCENARIO_H
#define TBX_SCENARIO_SCENARIO_H

#include "match/match.h"
#include "scenario_file/scenario_file.h"

static inline tbx_scenario_limits tbx_scenario_limits_of(const tbx_game *game) {
    return (tbx_scenario_limits){&game->buttons, game->settings.players.max};
}

typedef struct {
    bool summary;                                   // leave the events and entities out of the outcome
    void (*print)(void *context, const char *line); // takes what the rules print
    void (*after_tick)(void *context, const tbx_match *match); // may be NULL
    void *context;
    int simulation; // an older version to run, or 0
} tbx_play_options;

// Plays it, and appends the outcome to `json`.
bool tbx_scenario_play(const tbx_scenario *scenario, const tbx_game *game, const tbx_play_options *options,
                       tbx_bytes *json, tbx_error *error);

#endif
