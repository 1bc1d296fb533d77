// A scenario, which `tickbox simulate` reads: who plays, and what they do at which tick.
#ifndef TBX_SCENARIO_SCENARIO_H
#define TBX_SCENARIO_SCENARIO_H

#include "match/match.h"

typedef struct {
    char *name;
    tbx_bytes options; // packed
    bool is_bot;
    int64_t joins_at; // TBX_NONE to be there from the start
} tbx_scenario_player;

typedef struct {
    int64_t tick;
    size_t listed_at;
    enum {
        TBX_ACTION_INPUT,
        TBX_ACTION_MESSAGE,
        TBX_ACTION_REQUEST,
        TBX_ACTION_JOIN,
        TBX_ACTION_LEAVE
    } action;
    size_t player;
    tbx_input input;
    tbx_state state;
    char *message;
    tbx_bytes data; // packed
} tbx_scenario_step;

typedef struct {
    const char *file; // the caller's
    int64_t ticks, seed;
    TBX_ARRAY(tbx_scenario_player) players;
    TBX_ARRAY(tbx_scenario_step) steps; // by tick
} tbx_scenario;

// `file` is for messages. Free the scenario even after a failure.
bool tbx_scenario_parse(tbx_span json, const char *file, const tbx_game *game, tbx_scenario *scenario,
                        tbx_error *error);
void tbx_scenario_free(tbx_scenario *scenario);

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
