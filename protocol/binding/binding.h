// The part of the Lua API that rules and controllers share. Any function here may raise a Lua error, so none
// holds its own memory across a call. A script's tables are read raw, so that no metamethod runs.
#ifndef TBX_BINDING_BINDING_H
#define TBX_BINDING_BINDING_H

#include "binding/value.h"
#include "binding/vocabulary.h"
#include "motion/query.h"
#include "sandbox/sandbox.h"
#include "text/suggestions.h"
#include "wire/pack.h"
#include "wire/protocol.h"
#include "wire/unpack.h"

#include <lauxlib.h>

// The sandbox's context must point to one of these.
typedef struct {
    tbx_vocabulary vocabulary;
    tbx_scene *scene;
} tbx_script;

static inline tbx_script *tbx_script_of(lua_State *lua) {
    return tbx_sandbox_context(lua);
}

static inline int tbx_rate_of(lua_State *lua) {
    return tbx_script_of(lua)->vocabulary.tick_rate;
}

#define TBX_ENTITY_CLASS "entity" // of a userdata that holds a tbx_ref

// arguments.c
_Noreturn TBX_PRINTF(2) void tbx_raise(lua_State *lua, const char *format, ...);
_Noreturn void tbx_raise_unknown(lua_State *lua, const char *what, const tbx_suggestion *suggestion);
// As tbx_suggestion_consider, but charged to the budget.
void tbx_consider_charged(lua_State *lua, tbx_suggestion *suggestion, const char *known);
void tbx_check_table(lua_State *lua, int index, const char *what);
int64_t tbx_check_number(lua_State *lua, int index, const char *what, const tbx_field_def *row);
double tbx_check_finite(lua_State *lua, int index, const char *what);
tbx_fixed tbx_check_coordinate(lua_State *lua, int index, const char *what);
tbx_fixed tbx_check_speed(lua_State *lua, int index, const char *what);
const char *tbx_check_name(lua_State *lua, int index, const char *what, size_t most);
int tbx_check_among(lua_State *lua, int index, const char *what, const char *const *names, size_t count);
uint16_t tbx_check_kind(lua_State *lua, int index);
uint8_t tbx_check_team(lua_State *lua, int index); // nil is 0
int tbx_check_button(lua_State *lua, int index);
tbx_kind_set tbx_check_kinds(lua_State *lua, int index); // one, or a list
bool tbx_has_only_keys(lua_State *lua, int index, const char *const *names, size_t count);
void tbx_check_keys(lua_State *lua, int index, const char *const *names, size_t count);
bool tbx_is_entity(lua_State *lua, int index, uint32_t *id);
bool tbx_push_field(lua_State *lua, int index, const char *name); // returns false if the field is nil
void tbx_push_px(lua_State *lua, tbx_fixed length);
void tbx_push_speed(lua_State *lua, tbx_fixed step_velocity);
void tbx_push_stick(lua_State *lua, int16_t x, int16_t y, tbx_axis axis);
void tbx_push_facing(lua_State *lua, const tbx_actor *actor, tbx_axis axis);
void tbx_set_field(lua_State *lua, tbx_fields *fields, int field, int value);
void tbx_charge_world(lua_State *lua, size_t work_before); // charges the script for its collision checks

// Pops a table of members, and creates a metatable whose functions have that table as their upvalue.
void tbx_define_class(lua_State *lua, const char *name, const luaL_Reg *metamethods);

// constants.c. A constant table is empty, and reads its contents from another, so that every write is seen.
void tbx_make_constant(lua_State *lua, int table);
void tbx_unwrap_constant(lua_State *lua, int index); // if it is constant, puts its contents in its place

// packing.c
void tbx_pack_value(lua_State *lua, int index, tbx_writer *writer);
// For a value in `shared` or `private`. Errors name it as `holder.key`.
void tbx_pack_member(lua_State *lua, int index, tbx_writer *writer, const char *holder, const char *key);
const char *tbx_read_event_arguments(lua_State *lua, int name_at, tbx_writer *data); // returns the name
void tbx_push_packed(lua_State *lua, tbx_span packed);                               // nil for none

// queries.c. Each reads the table at stack index 2.
tbx_vec tbx_read_point(lua_State *lua, const char *x_name, const char *y_name);
tbx_fixed tbx_read_place(lua_State *lua, int table, tbx_axis axis,
                         tbx_fixed size); // of a corner, from x or cx
tbx_shape tbx_read_area(lua_State *lua);
tbx_filter tbx_read_filter(lua_State *lua); // all but `ignore`
int tbx_answer_blocked(lua_State *lua, tbx_actors actors, uint32_t asker);
void tbx_set_px(lua_State *lua, const char *name, tbx_fixed length); // in the table on top of the stack
bool tbx_push_ray_hit(lua_State *lua, tbx_vec from, const tbx_ray_hit *hit); // nil, or all but `entity`
// Pushes a list of the actors in `slots`, oldest first.
void tbx_push_actors(lua_State *lua, tbx_actors actors, const tbx_indices *slots,
                     void (*push)(lua_State *lua, tbx_ref actor));

// spawn_fields.c
enum { TBX_SPAWN_TABLE = 3 }; // its place on the stack
uint16_t tbx_check_spawned_kind(lua_State *lua);
// Reads the table over the kind's fields. It may also have `own_keys`, which are the caller's to read.
void tbx_read_spawn(lua_State *lua, const char *const *own_keys, size_t count, tbx_new_actor *spawned);

// state.c. `state` is as in an actor, and `key` and `value` are stack indices.
void tbx_push_state_value(lua_State *lua, const tbx_state_layout *layout, const double *state, int key);
void tbx_set_state_value(lua_State *lua, const tbx_state_layout *layout, double *state, int key, int value);
void tbx_set_state_values(lua_State *lua, const tbx_state_layout *layout, double *state, int table);
void tbx_push_state_copy(lua_State *lua, const tbx_state_layout *layout, const double *state);
double tbx_check_angle(lua_State *lua, int index);

#endif
