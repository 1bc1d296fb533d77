// What the parts of the controllers' Lua API share.
#ifndef TBX_CONTROLLER_RUNTIME_H
#define TBX_CONTROLLER_RUNTIME_H

#include "binding/binding.h"
#include "controller/controllers.h"

struct tbx_controllers {
    tbx_script script; // first, so that the sandbox's context casts to this
    tbx_controller_game game;
    tbx_sandbox *sandbox;
    int functions, self, state, input, world; // registry references
    tbx_ref *self_handle;
    tbx_controller_effects effects;
    tbx_bytes bytecode;

    // These last for one run.
    tbx_actors actors;
    tbx_grid known; // of the actors that queries can find
    bool known_is_fresh;
    tbx_indices found;

    // These last for one call.
    tbx_actor *actor;
    size_t file; // which is running, from 0
    int line;    // at which its function begins
    uint32_t was_held;
    tbx_fixed height;
};

static inline tbx_controllers *tbx_controllers_of(lua_State *lua) {
    return (tbx_controllers *)tbx_script_of(lua);
}

// purity.c
void tbx_open_pure_libraries(lua_State *lua);
void tbx_load_pure_function(lua_State *lua, const tbx_source_file *file); // pushes what the file returns

// bytecode.c
typedef struct {
    int line;    // 0 for none
    int upvalue; // from 1
} tbx_upvalue_write;

// Finds the first line that assigns to an upvalue of the Lua function on top of the stack, or to a field of
// one.
tbx_upvalue_write tbx_find_upvalue_write(lua_State *lua);

// portable_math.c
extern const luaL_Reg tbx_portable_math[];

// actor_object.c, input_object.c, world_object.c. The first three leave their objects on the stack.
void tbx_open_actors(lua_State *lua); // `self`, and then `self.state`
void tbx_open_input(lua_State *lua);
void tbx_open_world(lua_State *lua);
void tbx_push_actor(lua_State *lua, tbx_ref ref); // nil for none

// Call it before noting the work that a query starts from, so that the query is not charged for the index.
void tbx_index_known(tbx_controllers *self);
// Fills `found` with the slots of the bodies and predicted kinds near an area.
void tbx_find_known(tbx_controllers *self, tbx_box area);

#endif
