// What the parts of the Lua binding share. Anything here may raise a Lua error, so none of it holds memory
// of its own across a call, and tables from the script are read raw, so that no script runs meanwhile.
#ifndef TBX_RULES_BINDING_H
#define TBX_RULES_BINDING_H

#include "game/hooks.h"
#include "game/sandbox/sandbox.h"
#include "game/value.h"
#include "match/actions.h"
#include "rules/rules.h"

#include <lauxlib.h>

typedef struct {
    tbx_rules rules; // first, so that the match's pointer is one to this
    tbx_match *match;
    tbx_sandbox *sandbox;
    tbx_match_options options;
    int hooks[TBX_HOOK_COUNT], state_hooks[2][TBX_STATE_COUNT]; // places in Lua's registry, or LUA_REFNIL
    int definition, handle, entities, timers;                   // likewise
    tbx_indices found;
} tbx_binding;

static inline tbx_binding *tbx_binding_of(lua_State *lua) {
    return tbx_sandbox_context(lua);
}

static inline tbx_match *tbx_match_of(lua_State *lua) {
    return tbx_binding_of(lua)->match;
}

// A field of an entity or the match. Its object is at 1 on the stack, and a new value at 3.
typedef struct {
    const char *name;
    void (*get)(lua_State *lua, tbx_entity *entity);
    void (*set)(lua_State *lua, tbx_entity *entity, int value); // NULL where it is read-only
} tbx_property;

// arguments.c
_Noreturn TBX_PRINTF(2) void tbx_raise(lua_State *lua, const char *format, ...);
_Noreturn void tbx_raise_unknown(lua_State *lua, const char *what, const char *name, const char *nearest);
int64_t tbx_check_number(lua_State *lua, int index, const char *what, const tbx_trait *row);
tbx_fixed tbx_check_coordinate(lua_State *lua, int index, const char *what);
tbx_fixed tbx_check_speed(lua_State *lua, int index, const char *what);
int64_t tbx_check_score(lua_State *lua, int index);
const char *tbx_check_name(lua_State *lua, int index, const char *what, size_t most);
int tbx_check_among(lua_State *lua, int index, const char *what, const char *const *names, size_t count);
uint16_t tbx_check_kind(lua_State *lua, int index);
uint8_t tbx_check_team(lua_State *lua, int index); // nil is 0
int tbx_check_button(lua_State *lua, int index);
tbx_kind_set tbx_check_kinds(lua_State *lua, int index); // one, or a list
void tbx_check_keys(lua_State *lua, int index, const char *const *names, size_t count);
bool tbx_push_field(lua_State *lua, int index, const char *name); // whether it is not nil
void tbx_push_px(lua_State *lua, tbx_fixed length);
void tbx_charge_world(lua_State *lua, size_t work_before); // for collision checks done on the script's behalf

// Makes a metatable whose functions have, as their upvalue, a table of its methods and properties by name.
void tbx_define_class(lua_State *lua, const char *name, const luaL_Reg *metamethods, const luaL_Reg *methods,
                      const tbx_property *properties);

// entity.c, entity_fields.c
void tbx_open_entities(lua_State *lua);
void tbx_push_entity(lua_State *lua, const tbx_entity *entity); // nil for NULL
tbx_entity *tbx_check_entity(lua_State *lua, int index);
tbx_entity *tbx_optional_entity(lua_State *lua, int index);
tbx_player *tbx_check_player(lua_State *lua, int index);
bool tbx_is_entity(lua_State *lua, int index, uint32_t *id);
extern const tbx_property tbx_entity_properties[];
void tbx_get_trait(lua_State *lua, const tbx_entity *entity, int field);
void tbx_set_trait(lua_State *lua, tbx_traits *traits, int field, int value);
void tbx_change_traits(lua_State *lua, tbx_entity *entity, const tbx_traits *traits);
void tbx_restart_timer(const tbx_match *match, tbx_entity *entity, int changed_field);
const char *tbx_nearest_entity_field(const char *name, const luaL_Reg *methods);

// entity_data.c
enum {
    TBX_USER_DATA = 1,
    TBX_USER_JOINED_DATA,
    TBX_USER_JOINED_VALUES,
    TBX_USER_VALUES = TBX_USER_JOINED_VALUES
};
void tbx_push_entity_data(lua_State *lua, tbx_entity *entity);
void tbx_merge_copy(lua_State *lua, int into, int from);
void tbx_push_properties(lua_State *lua, const tbx_map_properties *properties);
void tbx_remember_player(lua_State *lua, tbx_entity *entity);
void tbx_restore_player(lua_State *lua, tbx_entity *entity);

// match_object.c, spawning.c, queries.c, timers.c
void tbx_open_match(lua_State *lua);
tbx_match *tbx_check_match(lua_State *lua); // that it was called as match:method()
int tbx_lua_spawn(lua_State *lua);
int tbx_lua_area(lua_State *lua);
int tbx_lua_ray(lua_State *lua);
int tbx_lua_all(lua_State *lua);
int tbx_lua_find(lua_State *lua);
int tbx_lua_spawn_points(lua_State *lua);
int tbx_lua_after(lua_State *lua);
int tbx_lua_every(lua_State *lua);
void tbx_open_timers(lua_State *lua);
void tbx_clear_timers(lua_State *lua);
void tbx_run_timers(lua_State *lua);

// packing.c, shared.c
void tbx_pack_value(lua_State *lua, int index, tbx_writer *writer);
void tbx_push_packed(lua_State *lua, tbx_span packed); // nil for none
void tbx_open_shared(lua_State *lua);
void tbx_push_shared(lua_State *lua, tbx_entity *entity); // the match's for NULL

#endif
