// An entity's `data`: the script's own values, which start as a copy of its kind's and its object's.
#include "rules/binding.h"

enum { MAX_DEPTH = 32 };

static void copy_into(lua_State *lua, int into, int from, int copies, int depth);

// Replaces the value on top with its copy. `copies` maps each table met to its copy, so cycles end.
static void copy_value(lua_State *lua, int copies, int depth) {
    if (!lua_istable(lua, -1)) return;
    int original = lua_gettop(lua);
    lua_pushvalue(lua, original);
    if (lua_rawget(lua, copies) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, original);
        lua_pushvalue(lua, original + 1);
        lua_rawset(lua, copies);
        copy_into(lua, original + 1, original, copies, depth + 1);
        tbx_sandbox_copy_metatable(lua, original, original + 1);
    }
    lua_replace(lua, original);
}

static void copy_into(lua_State *lua, int into, int from, int copies, int depth) {
    if (depth > MAX_DEPTH) tbx_raise(lua, "data is nested past the limit of %d tables", MAX_DEPTH);
    luaL_checkstack(lua, 10, NULL);
    tbx_sandbox_charge(lua, 10);
    for (lua_Integer count = tbx_sandbox_push_keys(lua, from), place = 1; place <= count; place++) {
        tbx_sandbox_charge(lua, 3);
        lua_rawgeti(lua, -1, place);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, from);
        copy_value(lua, copies, depth);
        lua_rawset(lua, into);
    }
    lua_pop(lua, 1);
}

static void merge_copy(lua_State *lua, int into, int from) {
    if (!lua_istable(lua, from)) return;
    into = lua_absindex(lua, into);
    from = lua_absindex(lua, from);
    tbx_sandbox_charge(lua, 10);
    lua_newtable(lua);
    copy_into(lua, into, from, lua_gettop(lua), 0);
    lua_pop(lua, 1);
}

static void set_properties(lua_State *lua, const tbx_map_properties *properties) {
    tbx_sandbox_charge(lua, 10 * (int64_t)properties->count);
    TBX_EACH (tbx_map_property, property, properties) {
        lua_Integer whole;
        if (property->type == TBX_PROPERTY_TEXT)
            lua_pushstring(lua, property->text);
        else if (property->type == TBX_PROPERTY_BOOLEAN)
            lua_pushboolean(lua, property->number != 0);
        else if (lua_numbertointeger(property->number, &whole) && (double)whole == property->number)
            lua_pushinteger(lua, whole);
        else
            lua_pushnumber(lua, property->number);
        lua_setfield(lua, -2, property->name);
    }
}

void tbx_push_properties(lua_State *lua, const tbx_map_properties *properties) {
    lua_newtable(lua);
    set_properties(lua, properties);
}

// Copies the `data` of a kind or object in the game file, found by name or else by index, into the table on
// top of the stack.
static void merge_declared(lua_State *lua, const char *section, const char *name, lua_Integer place) {
    int data = lua_gettop(lua);
    tbx_sandbox_charge(lua, 8);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->definition);
    if (tbx_push_field(lua, -1, section) && lua_istable(lua, -1)) {
        if (name)
            lua_pushstring(lua, name);
        else
            lua_pushinteger(lua, place);
        if (lua_rawget(lua, -2) == LUA_TTABLE && tbx_push_field(lua, -1, "data")) merge_copy(lua, data, -1);
    }
    lua_settop(lua, data);
}

static void merge_object_data(lua_State *lua, const tbx_object *object) {
    if (object->source)
        set_properties(lua, &object->source->properties);
    else
        merge_declared(lua, "objects", NULL, object->listed_at);
}

void tbx_push_object_data(lua_State *lua, const tbx_object *object) {
    lua_newtable(lua);
    merge_object_data(lua, object);
}

void tbx_push_entity_data(lua_State *lua, tbx_entity *entity) {
    luaL_checkstack(lua, 10, NULL);
    tbx_push_entity(lua, entity);
    if (lua_getiuservalue(lua, -1, TBX_USER_DATA) != LUA_TTABLE) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        merge_declared(lua, "kinds", tbx_match_of(lua)->game->kinds.items[entity->kind].name, 0);
        if (entity->origin) merge_object_data(lua, entity->origin);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, -3, TBX_USER_DATA);
    }
    lua_remove(lua, -2);
}

void tbx_set_entity_data(lua_State *lua, tbx_entity *entity, int value) {
    tbx_check_table(lua, value, "data");
    tbx_push_entity(lua, entity);
    lua_pushvalue(lua, value);
    lua_setiuservalue(lua, -2, TBX_USER_DATA);
    lua_pop(lua, 1);
}

void tbx_merge_kind_data(lua_State *lua, tbx_entity *entity, uint16_t kind) {
    tbx_push_entity_data(lua, entity);
    merge_declared(lua, "kinds", tbx_match_of(lua)->game->kinds.items[kind].name, 0);
    lua_pop(lua, 1);
}

// Pushes the player's handle, and then the map of copies that its `data` and its values share, so that a
// table which is in both stays one table.
static int begin_copies(lua_State *lua, tbx_entity *entity) {
    tbx_push_entity(lua, entity);
    lua_newtable(lua);
    return lua_gettop(lua);
}

// A table that was never created stays absent.
static void push_user_value_copy(lua_State *lua, int copies, int user_value) {
    lua_getiuservalue(lua, copies - 1, user_value);
    copy_value(lua, copies, 0);
}

void tbx_remember_player(lua_State *lua, tbx_entity *entity) {
    int copies = begin_copies(lua, entity);
    push_user_value_copy(lua, copies, TBX_USER_DATA);
    lua_setiuservalue(lua, copies - 1, TBX_USER_JOINED_DATA);
    tbx_push_player_values(lua, entity);
    copy_value(lua, copies, 0);
    lua_setiuservalue(lua, copies - 1, TBX_USER_JOINED_VALUES);
    lua_pop(lua, 2);
}

void tbx_restore_player(lua_State *lua, tbx_entity *entity) {
    int copies = begin_copies(lua, entity);
    push_user_value_copy(lua, copies, TBX_USER_JOINED_DATA);
    lua_setiuservalue(lua, copies - 1, TBX_USER_DATA);
    push_user_value_copy(lua, copies, TBX_USER_JOINED_VALUES);
    tbx_set_player_values(lua, entity);
    lua_pop(lua, 2);
}
