// A script for `tickbox simulate`: who plays, and what they do at which tick.
#ifndef TBX_SCENARIO_SCENARIO_H
#define TBX_SCENARIO_SCENARIO_H

#include "game/game.h"
#include "motion/body.h"
#include "wire/unpack.h"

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

// `file` is for messages. Free the script also after a failure.
bool tbx_scenario_parse(tbx_span json, const char *file, const tbx_game *game, tbx_scenario *scenario,
                        tbx_error *error);
void tbx_scenario_free(tbx_scenario *scenario);

// Plays it, and appends the outcome to `json`. What the rules print goes to `print`.
bool tbx_scenario_play(const tbx_scenario *scenario, const tbx_game *game, bool summary,
                       void (*print)(void *context, const char *line), tbx_bytes *json, tbx_error *error);

#endif
