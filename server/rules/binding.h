// What the parts of the rules' Lua API share. protocol/binding has the parts that controllers use too.
#ifndef TBX_RULES_BINDING_H
#define TBX_RULES_BINDING_H

#include "binding/binding.h"
#include "game/hooks.h"
#include "lua_image/image.h"
#include "match/actions.h"
#include "rules/rules.h"
#include "text/printable.h"

// The earlier state of an entity whose position or size a rule has set.
typedef struct {
    uint32_t slot, teleports;
    tbx_box box;
    tbx_fixed radius;
} tbx_placed;

typedef struct {
    tbx_rules rules; // first, so that a tbx_rules pointer casts to this
    tbx_script script;
    tbx_match *match;
    tbx_sandbox *sandbox;
    tbx_match_options options;
    int hooks[TBX_HOOK_COUNT], state_hooks[2][TBX_STATE_COUNT]; // registry references, or LUA_REFNIL
    int definition, handle, entities, timers;                   // registry references
    int value_tables;                                           // likewise; see shared.c
    const void *entity_class;                                   // the metatable of an entity's handle
    tbx_source_line rule_line; // the first line of the latest rule called, for errors that have no line
    lua_Integer timers_made;
    tbx_indices timer_owners; // by slot, the id of the entity that last had a timer
    size_t entities_deleted;  // when their timers were last stopped
    tbx_indices found;
    TBX_ARRAY(tbx_placed) placed;          // by the running rule
    TBX_ARRAY(tbx_solid_move) solid_moves; // likewise
} tbx_binding;

static inline tbx_binding *tbx_binding_around(void *script) {
    return (tbx_binding *)((char *)script - offsetof(tbx_binding, script));
}

static inline tbx_binding *tbx_binding_of(lua_State *lua) {
    return tbx_binding_around(tbx_script_of(lua));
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

// image.c, and the parts of a checkpoint that other files know best
#define TBX_MATCH_CLASS "match"
#define TBX_STATE_CLASS "state"
#define TBX_READ_ONLY_CLASS "read-only table"
extern const tbx_image_class tbx_entity_class, tbx_timer_class, tbx_values_class, *const tbx_rule_classes[];
void tbx_archive_timers(lua_State *lua, tbx_image *image);
void tbx_archive_value_tables(lua_State *lua, tbx_image *image);

// calls.c
void tbx_call_rule(lua_State *lua, int arguments, int results); // as lua_call

// entity.c, entity_fields.c
void tbx_open_entities(lua_State *lua);
void tbx_push_entity(lua_State *lua, const tbx_entity *entity); // nil for NULL
tbx_entity *tbx_check_entity(lua_State *lua, int index);
tbx_entity *tbx_optional_entity(lua_State *lua, int index);
tbx_player *tbx_check_player(lua_State *lua, int index);
int64_t tbx_check_score(lua_State *lua, int index);
extern const tbx_property tbx_entity_properties[];
void tbx_get_field(lua_State *lua, const tbx_entity *entity, int field);
void tbx_change_fields(lua_State *lua, tbx_entity *entity, const tbx_fields *fields);
void tbx_restart_timer(tbx_match *match, tbx_entity *entity, int changed_field);

// entity_data.c
enum {
    TBX_USER_DATA = 1,
    TBX_USER_SAVED,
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
void tbx_make_match_handle(lua_State *lua); // once the game has run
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

// navigating.c
int tbx_lua_chase(lua_State *lua);
int tbx_lua_go_to(lua_State *lua);
int tbx_lua_route(lua_State *lua);

// entity_state.c
void tbx_open_state(lua_State *lua);
void tbx_push_entity_state(lua_State *lua, tbx_entity *entity);
void tbx_set_entity_state(lua_State *lua, tbx_entity *entity, int table);

// saved.c
void tbx_push_account(lua_State *lua, tbx_entity *entity);
void tbx_push_saved(lua_State *lua, tbx_entity *entity);
void tbx_set_saved(lua_State *lua, tbx_entity *entity, int table);
void tbx_pack_saved(lua_State *lua, void *context); // a body for tbx_sandbox_run, given a player

// shared.c
void tbx_open_shared(lua_State *lua);
void tbx_push_shared(lua_State *lua, tbx_entity *entity);           // a NULL entity means the match
void tbx_set_shared(lua_State *lua, tbx_entity *entity, int table); // likewise
void tbx_push_private(lua_State *lua, tbx_entity *entity);
void tbx_set_private(lua_State *lua, tbx_entity *entity, int table);
void tbx_pack_value_tables(lua_State *lua, void *unused); // a body for tbx_sandbox_run
// For an entity that is yet to be made. Packing pushes the `tables` that it then adopts.
void tbx_pack_shared(lua_State *lua, int table, tbx_writer *writer);
void tbx_adopt_shared(lua_State *lua, tbx_entity *entity, tbx_span packed, int tables);
// These push and pop a player's `shared` and `private`, as one value.
void tbx_push_player_values(lua_State *lua, tbx_entity *entity);
void tbx_set_player_values(lua_State *lua, tbx_entity *entity);

// fingerprint.c. Returns false for a value that is too large to be sent to a client.
bool tbx_fingerprint(lua_State *lua, int index, uint64_t *fingerprint);

// visibility.c
enum { TBX_MAX_AUDIENCE = TBX_MAX_PLAYERS + TBX_MAX_TEAMS };
typedef struct {
    bool is_everyone;
    uint32_t teams, count, ids[TBX_MAX_AUDIENCE];
} tbx_listed_audience;
void tbx_open_visibility(lua_State *lua);
void tbx_check_audience(lua_State *lua, int index, const char *what, tbx_listed_audience *listed);
void tbx_give_audience(tbx_match *match, tbx_entity *entity, tbx_listed_audience *listed);
void tbx_push_visible_to(lua_State *lua, tbx_entity *entity);
void tbx_set_visible_to(lua_State *lua, tbx_entity *entity, int value);
void tbx_push_view(lua_State *lua, tbx_entity *entity);
void tbx_set_view(lua_State *lua, tbx_entity *entity, int value);

// placing.c. A rule sets x, y, w and h one at a time, so an entity is kept out of solids only once the rule
// ends.
void tbx_note_placing(lua_State *lua, tbx_entity *entity); // before it changes
void tbx_move_entity(lua_State *lua, tbx_entity *entity, tbx_vec motion);
void tbx_finish_placing(lua_State *lua);

#endif
