// Tables that cannot be changed.
#include "binding/binding.h"

static const char contents_key; // its address is a key in a constant table's metatable

void tbx_unwrap_constant(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) return;
    if (lua_rawgetp(lua, -1, &contents_key) == LUA_TTABLE) lua_copy(lua, -1, index);
    lua_pop(lua, 2);
}

static int refuse_write(lua_State *lua) {
    tbx_raise(lua,
              "cannot set %.80s: a controller's globals, libraries and file-level tables are constant, and "
              "its only memory is `self.state`",
              lua_isstring(lua, 2) ? lua_tostring(lua, 2) : "a key");
}

static int length(lua_State *lua) {
    tbx_unwrap_constant(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, 1));
    return 1;
}

void tbx_make_constant(lua_State *lua, int table) {
    static const luaL_Reg metamethods[] = {{"__newindex", refuse_write}, {"__len", length}, {NULL, NULL}};
    table = lua_absindex(lua, table);
    luaL_newlib(lua, metamethods);
    lua_newtable(lua);
    int contents = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, contents);
        lua_pushvalue(lua, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    lua_pushvalue(lua, contents);
    lua_rawsetp(lua, contents - 1, &contents_key);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, table);
}
