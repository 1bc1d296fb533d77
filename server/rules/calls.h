// Calling the script's rules. Each `tbx_call_for` is a body for tbx_sandbox_run.
#ifndef TBX_RULES_CALLS_H
#define TBX_RULES_CALLS_H

#include "rules/binding.h"

typedef struct {
    int hook;
    tbx_state from, to;
} tbx_state_call;

typedef struct {
    tbx_player *player;
    tbx_span name, data;
    bool is_refused; // by the `message` rule
} tbx_player_call;

// Errors raised while no Lua is running will be reported at the function at `index`.
void tbx_set_error_location(lua_State *lua, int index);

void tbx_call_for_events(lua_State *lua, void *unused);
void tbx_call_for_tick(lua_State *lua, void *unused);
void tbx_call_for_state(lua_State *lua, void *state_call);
void tbx_call_for_message(lua_State *lua, void *player_call);
void tbx_call_for_bot(lua_State *lua, void *player_call);

#endif
