// A scenario, which `tickbox simulate` and `tickbox-load --script` read: who plays, and what they do at which
// tick.
#ifndef TBX_SCENARIO_FILE_SCENARIO_FILE_H
#define TBX_SCENARIO_FILE_SCENARIO_FILE_H

#include "base/error.h"
#include "base/memory.h"
#include "motion/body.h"
#include "wire/protocol.h"
#include "wire/unpack.h"

typedef struct {
    char *name;
    tbx_bytes options; // packed
    char *account;     // or NULL
    tbx_bytes saved;   // packed
    bool is_bot;
    int64_t joins_at; // negative to be there from the start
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
    tbx_texts buttons; // the name of each bit in the steps' inputs
    TBX_ARRAY(tbx_scenario_player) players;
    TBX_ARRAY(tbx_scenario_step) steps; // by tick
} tbx_scenario;

// What a scenario is checked against. Zeroed, it allows any players and any names of buttons.
typedef struct {
    const tbx_texts *buttons;
    int64_t max_players;
} tbx_scenario_limits;

// Free the scenario even after a failure. `file` is for messages, and `path` may be a pipe.
bool tbx_scenario_parse(tbx_span json, const char *file, tbx_scenario_limits limits, tbx_scenario *scenario,
                        tbx_error *error);
bool tbx_scenario_read(const char *path, tbx_scenario_limits limits, tbx_scenario *scenario,
                       tbx_error *error);
void tbx_scenario_free(tbx_scenario *scenario);

#endif
