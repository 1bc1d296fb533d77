// The arguments of `spawn`.
#include "binding/binding.h"

// The keys that need no search of the fields' table. `vx`, `vy` and `angle` are fields, but only starting
// values.
static const char *const shared_keys[] = {"x",  "y",     "cx",    "cy",      "vx",
                                          "vy", "angle", "state", "detects", "pushes"};

enum { TABLE = TBX_SPAWN_TABLE, MAX_KEYS = 16 };

uint16_t tbx_check_spawned_kind(lua_State *lua) {
    uint16_t kind = tbx_check_kind(lua, 2);
    if (kind == TBX_KIND_PLAYER || kind == TBX_KIND_SPAWN)
        tbx_raise(lua, "a %s cannot be spawned", lua_tostring(lua, 2));
    return kind;
}

static void check_other_key(lua_State *lua, const char *key, const char *const *keys, size_t count) {
    tbx_suggestion suggestion = {key};
    for (size_t place = 0; place < count; place++)
        if (strcmp(key, keys[place]) == 0) return;
    for (size_t place = 0; place < count; place++) tbx_consider_charged(lua, &suggestion, keys[place]);
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        tbx_consider_charged(lua, &suggestion, tbx_field_table[field].name);
    tbx_raise_unknown(lua, "key", &suggestion);
}

static void read_any_fields(lua_State *lua, const char *const *keys, size_t count, tbx_new_actor *spawned) {
    lua_Integer given = tbx_sandbox_push_keys(lua, TABLE);
    int sorted = lua_gettop(lua);
    for (lua_Integer place = 1; place <= given; place++, lua_settop(lua, sorted)) {
        if (lua_rawgeti(lua, sorted, place) != LUA_TSTRING)
            tbx_raise(lua, "expected fields by name, such as { x = 0, y = 0 }");
        tbx_sandbox_charge(lua, 8);
        int field = tbx_find_field(lua_tostring(lua, -1));
        if (field < 0) check_other_key(lua, lua_tostring(lua, -1), keys, count);
        if (field < 0 || field == TBX_FIELD_angle) continue;
        lua_rawget(lua, TABLE);
        tbx_set_field(lua, &spawned->fields, field, -1);
        spawned->own_fields |= field != TBX_FIELD_vx && field != TBX_FIELD_vy;
    }
    if (tbx_push_field(lua, TABLE, "radius") &&
        (tbx_push_field(lua, TABLE, "w") || tbx_push_field(lua, TABLE, "h")))
        tbx_raise(lua, "expected w and h, or radius, but not both");
}

// Most spawns change no field of their kind, and need not have their keys sorted.
static void read_fields(lua_State *lua, const char *const *own_keys, size_t count, tbx_new_actor *spawned) {
    const char *keys[MAX_KEYS];
    memcpy(keys, shared_keys, sizeof shared_keys);
    for (size_t place = 0; place < count; place++) keys[TBX_COUNT(shared_keys) + place] = own_keys[place];
    count += TBX_COUNT(shared_keys);
    if (tbx_has_only_keys(lua, TABLE, keys, count)) {
        if (tbx_push_field(lua, TABLE, "vx")) tbx_set_field(lua, &spawned->fields, TBX_FIELD_vx, -1);
        if (tbx_push_field(lua, TABLE, "vy")) tbx_set_field(lua, &spawned->fields, TBX_FIELD_vy, -1);
    } else {
        read_any_fields(lua, keys, count, spawned);
    }
    if (!tbx_has_size(&spawned->fields)) tbx_raise(lua, "expected w and h, or a radius, here or in its kind");
    lua_settop(lua, TABLE);
}

static tbx_fixed read_place(lua_State *lua, const tbx_fields *fields, tbx_axis axis) {
    const char *centre = axis == TBX_X ? "cx" : "cy";
    if (!fields->path || tbx_push_field(lua, TABLE, centre) || tbx_push_field(lua, TABLE, centre + 1))
        return tbx_read_place(lua, TABLE, axis, tbx_size_of(fields).on[axis]);
    return 0;
}

static void read_kinds(lua_State *lua, tbx_new_actor *spawned, const char *key, tbx_kind_set *set) {
    if (!tbx_push_field(lua, TABLE, key)) return;
    *set = tbx_check_kinds(lua, -1);
    spawned->own_fields = true;
}

void tbx_read_spawn(lua_State *lua, const char *const *own_keys, size_t count, tbx_new_actor *spawned) {
    if (lua_gettop(lua) < TABLE) lua_newtable(lua);
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    tbx_unwrap_constant(lua, TABLE);
    read_fields(lua, own_keys, count, spawned);
    tbx_fields *fields = &spawned->fields;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) spawned->at.on[axis] = read_place(lua, fields, axis);
    read_kinds(lua, spawned, "detects", &fields->detects);
    read_kinds(lua, spawned, "pushes", &fields->pushes);

    tbx_start_state(fields, spawned->state);
    if (tbx_push_field(lua, TABLE, "angle")) spawned->state[0] = tbx_check_angle(lua, -1);
    if (tbx_push_field(lua, TABLE, "state")) tbx_set_state_values(lua, fields->state, spawned->state, -1);
    lua_settop(lua, TABLE);
}
