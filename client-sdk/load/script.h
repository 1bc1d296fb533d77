// Plays a script of `tickbox simulate` on the tester's clients.
#ifndef TBX_LOAD_SCRIPT_H
#define TBX_LOAD_SCRIPT_H

#include "scenario_file/scenario_file.h"
#include "tickbox.h"

// What one of the script's players does. It points into the scenario.
typedef struct {
    tbx_data options;
    TBX_ARRAY(const tbx_scenario_step *) steps; // inputs and messages, by tick
} tbx_script_role;

typedef struct {
    tbx_scenario scenario;
    TBX_ARRAY(tbx_script_role) roles;
} tbx_load_script;

// Free the script even after a failure.
bool tbx_load_script_read(const char *path, tbx_load_script *script, tbx_error *error);
void tbx_load_script_free(tbx_load_script *script);

// One client's place in the script.
typedef struct {
    const tbx_scenario *scenario;
    const tbx_script_role *role;
    bool started;
    int32_t round;
    int64_t first_tick, ticks_played; // the match's tick at the script's tick 0, and how many have followed
    size_t next_step;
} tbx_script_cursor;

// The roles are dealt to the players in turn.
tbx_script_cursor tbx_script_cursor_for(const tbx_load_script *script, size_t player);

// Sets the input for the client's next tick. Call it before each update, once the client has a match. It
// closes a client whose game lacks one of the script's buttons.
void tbx_script_cursor_play(tbx_script_cursor *cursor, tbx_client *client);

#endif
