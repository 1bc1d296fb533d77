// setmetatable and getmetatable, which keep a script's metatable under a hidden key of its table.
#include "metatables.h"

// Their addresses are keys: in a table, of the script's metatable; in the registry, of the dispatcher.
static const char metatable_key, dispatcher_key;

int tbx_push_script_metatable(lua_State *lua, int index) {
    if (lua_istable(lua, index)) return lua_rawgetp(lua, index, &metatable_key);
    if (!lua_getmetatable(lua, index)) lua_pushnil(lua);
    return lua_type(lua, -1);
}

void tbx_store_script_metatable(lua_State *lua, int table) {
    bool has_metatable = !lua_isnil(lua, -1);
    lua_rawsetp(lua, table, &metatable_key);
    if (has_metatable)
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &dispatcher_key);
    else
        lua_pushnil(lua);
    lua_setmetatable(lua, table);
}

int tbx_get_metafield(lua_State *lua, int index, const char *name) {
    int type = tbx_push_script_metatable(lua, index);
    if (type != LUA_TNIL) {
        lua_pushstring(lua, name);
        type = lua_rawget(lua, -2);
        lua_replace(lua, -2);
    }
    if (type == LUA_TNIL) lua_pop(lua, 1);
    return type;
}

void tbx_sandbox_copy_metatable(lua_State *lua, int from, int to) {
    to = lua_absindex(lua, to);
    if (tbx_push_script_metatable(lua, from) == LUA_TNIL)
        lua_pop(lua, 1);
    else
        tbx_store_script_metatable(lua, to);
}

bool tbx_sandbox_next(lua_State *lua, int index) {
    int table = lua_absindex(lua, index);
    for (; lua_next(lua, table); lua_pop(lua, 1)) {
        if (lua_touserdata(lua, -2) != &metatable_key) return true;
    }
    return false;
}

static void refuse_field(lua_State *lua, int metatable, const char *field, const char *feature) {
    lua_pushstring(lua, field);
    if (lua_rawget(lua, metatable) != LUA_TNIL)
        luaL_error(lua, "%s (`%s`) are not available: they depend on the garbage collector", feature, field);
    lua_pop(lua, 1);
}

static int set_metatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    if (tbx_get_metafield(lua, 1, "__metatable") != LUA_TNIL)
        return luaL_error(lua, "cannot change a protected metatable");
    lua_settop(lua, 2);
    if (lua_istable(lua, 2)) {
        refuse_field(lua, 2, "__gc", "finalizers");
        refuse_field(lua, 2, "__mode", "weak tables");
    }
    tbx_store_script_metatable(lua, 1);
    return 1;
}

static int get_metatable(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (tbx_get_metafield(lua, 1, "__metatable") == LUA_TNIL) tbx_push_script_metatable(lua, 1);
    return 1;
}

void tbx_open_metatables(lua_State *lua) {
    tbx_push_dispatcher(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &dispatcher_key);
    lua_register(lua, "setmetatable", set_metatable);
    lua_register(lua, "getmetatable", get_metatable);
}
