// What the parts of the Lua binding share. Any function here may raise a Lua error, so none holds its own
// memory across a call. The script's tables are read raw, so that no metamethod runs.
#ifndef TBX_RULES_BINDING_H
#define TBX_RULES_BINDING_H

#include "game/hooks.h"
#include "game/sandbox/sandbox.h"
#include "game/suggestions.h"
#include "game/value.h"
#include "match/actions.h"
#include "rules/rules.h"
#include "text/printable.h"

#include <lauxlib.h>

// The earlier state of an entity whose position or size a rule has set.
typedef struct {
    uint32_t slot, teleports;
    tbx_box box;
    tbx_fixed radius;
} tbx_placed;

typedef struct {
    tbx_rules rules; // first, so that a tbx_rules pointer casts to this
    tbx_match *match;
    tbx_sandbox *sandbox;
    tbx_match_options options;
    int hooks[TBX_HOOK_COUNT], state_hooks[2][TBX_STATE_COUNT]; // registry references, or LUA_REFNIL
    int definition, handle, entities, timers;                   // registry references
    const void *entity_class;                                   // the metatable of an entity's handle
    int rule_line; // the first line of the latest rule called, for errors that have no line
    lua_Integer timers_made;
    tbx_indices timer_owners; // by slot, the id of the entity that last had a timer
    size_t entities_deleted;  // when their timers were last stopped
    tbx_indices found;
    TBX_ARRAY(tbx_placed) placed;          // by the running rule
    TBX_ARRAY(tbx_solid_move) solid_moves; // likewise
} tbx_binding;

static inline tbx_binding *tbx_binding_of(lua_State *lua) {
    return tbx_sandbox_context(lua);
}

static inline tbx_match *tbx_match_of(lua_State *lua) {
    return tbx_binding_of(lua)->match;
}

// An entity's property that is not one of its kind's fields. `value` is a stack index.
typedef struct {
    const char *name;
    void (*get)(lua_State *lua, tbx_entity *entity);
    void (*set)(lua_State *lua, tbx_entity *entity, int value); // NULL where it is read-only
} tbx_property;

// arguments.c
_Noreturn TBX_PRINTF(2) void tbx_raise(lua_State *lua, const char *format, ...);
_Noreturn void tbx_raise_unknown(lua_State *lua, const char *what, const tbx_suggestion *suggestion);
// As tbx_suggestion_consider, but charged to the budget.
void tbx_consider_charged(lua_State *lua, tbx_suggestion *suggestion, const char *known);
void tbx_check_table(lua_State *lua, int index, const char *what);
int64_t tbx_check_number(lua_State *lua, int index, const char *what, const tbx_field_def *row);
tbx_fixed tbx_check_coordinate(lua_State *lua, int index, const char *what);
tbx_fixed tbx_check_speed(lua_State *lua, int index, const char *what);
int64_t tbx_check_score(lua_State *lua, int index);
const char *tbx_check_name(lua_State *lua, int index, const char *what, size_t most);
int tbx_check_among(lua_State *lua, int index, const char *what, const char *const *names, size_t count);
uint16_t tbx_check_kind(lua_State *lua, int index);
uint8_t tbx_check_team(lua_State *lua, int index); // nil is 0
int tbx_check_button(lua_State *lua, int index);
tbx_kind_set tbx_check_kinds(lua_State *lua, int index); // one, or a list
bool tbx_has_only_keys(lua_State *lua, int index, const char *const *names, size_t count);
void tbx_check_keys(lua_State *lua, int index, const char *const *names, size_t count);
bool tbx_push_field(lua_State *lua, int index, const char *name); // returns false if the field is nil
void tbx_push_px(lua_State *lua, tbx_fixed length);
void tbx_charge_world(lua_State *lua, size_t work_before); // charges the script for its collision checks

// Pops a table of members, and creates a metatable whose functions have that table as their upvalue.
void tbx_define_class(lua_State *lua, const char *name, const luaL_Reg *metamethods);

// calls.c
void tbx_call_rule(lua_State *lua, int arguments, int results); // as lua_call

// entity.c, entity_fields.c
void tbx_open_entities(lua_State *lua);
void tbx_push_entity(lua_State *lua, const tbx_entity *entity); // nil for NULL
tbx_entity *tbx_check_entity(lua_State *lua, int index);
tbx_entity *tbx_optional_entity(lua_State *lua, int index);
tbx_player *tbx_check_player(lua_State *lua, int index);
bool tbx_is_entity(lua_State *lua, int index, uint32_t *id);
extern const tbx_property tbx_entity_properties[];
void tbx_get_field(lua_State *lua, const tbx_entity *entity, int field);
void tbx_set_field(lua_State *lua, tbx_fields *fields, int field, int value);
void tbx_change_fields(lua_State *lua, tbx_entity *entity, const tbx_fields *fields);
void tbx_restart_timer(tbx_match *match, tbx_entity *entity, int changed_field);

// entity_data.c
enum {
    TBX_USER_DATA = 1,
    TBX_USER_JOINED_DATA,
    TBX_USER_JOINED_VALUES,
    TBX_USER_VALUES = TBX_USER_JOINED_VALUES
};
void tbx_push_entity_data(lua_State *lua, tbx_entity *entity);
void tbx_set_entity_data(lua_State *lua, tbx_entity *entity, int value);
void tbx_merge_kind_data(lua_State *lua, tbx_entity *entity, uint16_t kind);
void tbx_push_object_data(lua_State *lua, const tbx_object *object);
void tbx_push_properties(lua_State *lua, const tbx_map_properties *properties);
void tbx_remember_player(lua_State *lua, tbx_entity *entity);
void tbx_restore_player(lua_State *lua, tbx_entity *entity);

// match_object.c, spawning.c, queries.c, timers.c
void tbx_open_match(lua_State *lua);
tbx_match *tbx_check_match(lua_State *lua); // checks that the call was match:method()
int tbx_lua_spawn(lua_State *lua);
int tbx_lua_area(lua_State *lua);
int tbx_lua_blocked(lua_State *lua);
int tbx_lua_ray(lua_State *lua);
int tbx_lua_all(lua_State *lua);
int tbx_lua_find(lua_State *lua);
int tbx_lua_entity(lua_State *lua);
int tbx_lua_spawn_points(lua_State *lua);
int tbx_lua_after(lua_State *lua);
int tbx_lua_every(lua_State *lua);
int tbx_lua_entity_after(lua_State *lua);
int tbx_lua_entity_every(lua_State *lua);
void tbx_open_timers(lua_State *lua);
void tbx_clear_timers(lua_State *lua);
void tbx_run_timers(lua_State *lua);

// packing.c, shared.c
void tbx_pack_value(lua_State *lua, int index, tbx_writer *writer);
void tbx_push_packed(lua_State *lua, tbx_span packed); // nil for none
void tbx_open_shared(lua_State *lua);
void tbx_pack_shared(lua_State *lua, int table, tbx_writer *writer);
void tbx_push_shared(lua_State *lua, tbx_entity *entity);           // a NULL entity means the match
void tbx_set_shared(lua_State *lua, tbx_entity *entity, int table); // likewise

// placing.c. A rule sets x, y, w and h one at a time, so an entity is kept out of solids only once the rule
// ends.
void tbx_note_placing(lua_State *lua, tbx_entity *entity); // before it changes
void tbx_move_entity(lua_State *lua, tbx_entity *entity, tbx_vec motion);
void tbx_finish_placing(lua_State *lua);

#endif
