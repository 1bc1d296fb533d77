// `match:spawn`. Everything is checked before the entity is made, so a caught error leaves nothing behind.
#include "rules/binding.h"

#include <string.h>

// The keys that a spawn accepts besides a kind's fields. `vx` and `vy` are fields, but only set the starting
// velocity.
static const char *const other_keys[] = {"x",       "y",      "cx",   "cy",     "owner", "team", "name",
                                         "detects", "pushes", "data", "shared", "vx",    "vy"};

typedef struct {
    tbx_fields fields;
    bool own_fields;
    tbx_vec at;
    tbx_ref owner;
    uint8_t team;
    const char *name;
    tbx_writer shared;
} spawn_request;

enum { FIELDS = 3 }; // the table's place on the stack

static void check_other_key(lua_State *lua, const char *key) {
    tbx_suggestion suggestion = {key};
    for (size_t place = 0; place < TBX_COUNT(other_keys); place++)
        if (strcmp(key, other_keys[place]) == 0) return;
    for (size_t place = 0; place < TBX_COUNT(other_keys); place++)
        tbx_consider_charged(lua, &suggestion, other_keys[place]);
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        tbx_consider_charged(lua, &suggestion, tbx_field_table[field].name);
    tbx_raise_unknown(lua, "key", &suggestion);
}

static void read_velocity(lua_State *lua, spawn_request *request) {
    if (tbx_push_field(lua, FIELDS, "vx")) tbx_set_field(lua, &request->fields, TBX_FIELD_vx, -1);
    if (tbx_push_field(lua, FIELDS, "vy")) tbx_set_field(lua, &request->fields, TBX_FIELD_vy, -1);
}

static void read_any_fields(lua_State *lua, spawn_request *request) {
    lua_Integer count = tbx_sandbox_push_keys(lua, FIELDS);
    int keys = lua_gettop(lua);
    for (lua_Integer place = 1; place <= count; place++, lua_settop(lua, keys)) {
        if (lua_rawgeti(lua, keys, place) != LUA_TSTRING)
            tbx_raise(lua, "expected fields by name, such as { x = 0, y = 0 }");
        tbx_sandbox_charge(lua, 8);
        int field = tbx_find_field(lua_tostring(lua, -1));
        if (field < 0) {
            check_other_key(lua, lua_tostring(lua, -1));
            continue;
        }
        lua_rawget(lua, FIELDS);
        tbx_set_field(lua, &request->fields, field, -1);
        request->own_fields |= field != TBX_FIELD_vx && field != TBX_FIELD_vy;
    }
    if (tbx_push_field(lua, FIELDS, "radius") &&
        (tbx_push_field(lua, FIELDS, "w") || tbx_push_field(lua, FIELDS, "h")))
        tbx_raise(lua, "expected w and h, or radius, but not both");
}

// Most spawns change no field of their kind, and need not have their keys sorted.
static void read_kind_fields(lua_State *lua, spawn_request *request) {
    if (tbx_has_only_keys(lua, FIELDS, other_keys, TBX_COUNT(other_keys)))
        read_velocity(lua, request);
    else
        read_any_fields(lua, request);
    if (!tbx_has_size(&request->fields)) tbx_raise(lua, "expected w and h, or a radius, here or in its kind");
    lua_settop(lua, FIELDS);
}

static tbx_fixed read_place(lua_State *lua, const tbx_fields *fields, tbx_axis axis) {
    const char *centre = axis == TBX_X ? "cx" : "cy", *corner = centre + 1;
    bool by_corner = tbx_push_field(lua, FIELDS, corner), by_centre = tbx_push_field(lua, FIELDS, centre);
    if (by_corner && !by_centre) return tbx_check_coordinate(lua, -2, corner);
    if (by_centre && !by_corner)
        return tbx_check_coordinate(lua, -1, centre) - tbx_size_of(fields).on[axis] / 2;
    if (by_corner || !fields->path) tbx_raise(lua, "expected either %s or %s", corner, centre);
    return 0;
}

static void read_kinds(lua_State *lua, spawn_request *request, const char *key, tbx_kind_set *set) {
    if (!tbx_push_field(lua, FIELDS, key)) return;
    *set = tbx_check_kinds(lua, -1);
    request->own_fields = true;
}

static void read_request(lua_State *lua, spawn_request *request) {
    read_kind_fields(lua, request);
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        request->at.on[axis] = read_place(lua, &request->fields, axis);
    lua_settop(lua, FIELDS);

    tbx_push_field(lua, FIELDS, "owner");
    const tbx_entity *owner = tbx_optional_entity(lua, -1);
    request->owner = tbx_world_ref(&tbx_match_of(lua)->world, owner);
    request->team = owner ? owner->team : 0;
    if (tbx_push_field(lua, FIELDS, "team")) request->team = tbx_check_team(lua, -1);
    if (tbx_push_field(lua, FIELDS, "name")) request->name = tbx_check_name(lua, -1, "name", TBX_MAX_LABEL);
    read_kinds(lua, request, "detects", &request->fields.detects);
    read_kinds(lua, request, "pushes", &request->fields.pushes);
    if (tbx_push_field(lua, FIELDS, "data")) tbx_check_table(lua, -1, "data");
    if (tbx_push_field(lua, FIELDS, "shared")) tbx_pack_shared(lua, lua_gettop(lua), &request->shared);
    lua_settop(lua, FIELDS);
}

// The copy is shallow, unlike that of a kind's data, so the script keeps its references to nested tables.
static void take_data(lua_State *lua, tbx_entity *entity, int given) {
    tbx_push_entity_data(lua, entity);
    int data = lua_gettop(lua);
    for (lua_Integer count = tbx_sandbox_push_keys(lua, given), place = 1; place <= count; place++) {
        lua_rawgeti(lua, data + 1, place);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, given);
        lua_rawset(lua, data);
    }
}

int tbx_lua_spawn(lua_State *lua) {
    tbx_match *match = tbx_check_match(lua);
    uint16_t kind = tbx_check_kind(lua, 2);
    if (kind == TBX_KIND_PLAYER || kind == TBX_KIND_SPAWN)
        tbx_raise(lua, "a %s cannot be spawned", lua_tostring(lua, 2));
    const tbx_fields *usual = &match->game->kinds.items[kind].fields;
    uint8_t shared[TBX_MAX_ENTITY_DATA];
    spawn_request request = {.fields = *usual, .shared = TBX_WRITER(shared)};
    if (lua_gettop(lua) < FIELDS) lua_newtable(lua);
    luaL_checktype(lua, FIELDS, LUA_TTABLE);
    read_request(lua, &request);
    tbx_sandbox_charge(lua, 50);

    tbx_entity *entity = tbx_world_add(&match->world, kind, usual);
    if (!entity) tbx_raise(lua, "past the limit of %d entities", TBX_MAX_ENTITIES);
    if (request.own_fields) tbx_world_copy_fields(&match->world, entity, &request.fields);
    entity->home = request.at;
    entity->home_velocity = tbx_xy(request.fields.vx, request.fields.vy);
    entity->owner = request.owner;
    entity->team = request.team;
    entity->name = request.name ? tbx_clone_text(request.name) : NULL;
    if (request.shared.size) tbx_bytes_assign(&entity->values, shared, request.shared.size);
    size_t work = match->world.scene.work;
    tbx_spawn(match, entity);
    tbx_charge_world(lua, work);
    if (tbx_push_field(lua, FIELDS, "data")) take_data(lua, entity, lua_gettop(lua));
    tbx_push_entity(lua, entity);
    return 1;
}
