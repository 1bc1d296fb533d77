// Opens the standard libraries, with unsafe functions removed or replaced.
#include "library.h"

#include "metatables.h"

#include <lualib.h>

// The stack holds the handler, `true`, and the results or the error.
static int finish_xpcall(lua_State *lua, int status, lua_KContext unused) {
    (void)unused;
    if (status == LUA_OK || status == LUA_YIELD) return lua_gettop(lua) - 1;
    tbx_sandbox_charge(lua, 1);
    lua_remove(lua, 2);
    lua_pcall(lua, 1, 1, 0);
    lua_pushboolean(lua, false);
    lua_insert(lua, 1);
    return 2;
}

// Calls the handler after unwinding. As a real message handler it could run with hooks off.
static int protected_call_with_handler(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    int argument_count = lua_gettop(lua) - 2;
    tbx_sandbox_charge(lua, argument_count);
    lua_pushvalue(lua, 2);
    lua_insert(lua, 1);
    lua_copy(lua, 2, 3);
    lua_pushboolean(lua, true);
    lua_replace(lua, 2);
    return finish_xpcall(lua, lua_pcallk(lua, argument_count, LUA_MULTRET, 0, 0, finish_xpcall), 0);
}

static const luaL_Reg base_functions[] = {{"xpcall", protected_call_with_handler}, {NULL, NULL}};

static const struct {
    const char *name;
    lua_CFunction open;
    const luaL_Reg *replacements[4];
    const char *removed[6];
} libraries[] = {
    {LUA_GNAME,
     luaopen_base,
     {base_functions, tbx_tostring_functions, tbx_pairs_functions},
     {"collectgarbage", "dofile", "load", "loadfile", "warn"}},
    {LUA_STRLIBNAME, luaopen_string, {tbx_search_functions}, {"dump"}},
    {LUA_TABLIBNAME, luaopen_table, {tbx_table_functions, tbx_sort_functions}, {NULL}},
    {LUA_MATHLIBNAME, luaopen_math, {tbx_random_functions}, {NULL}},
    {LUA_UTF8LIBNAME, luaopen_utf8, {NULL}, {NULL}},
    {LUA_COLIBNAME, luaopen_coroutine, {tbx_coroutine_functions}, {NULL}},
};

static void protect_string_metatable(lua_State *lua) {
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    tbx_add_library_costs(lua, "string metatable");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 2);
}

void tbx_open_libraries(lua_State *lua) {
    for (size_t i = 0; i < TBX_COUNT(libraries); i++) {
        // Not luaL_requiref: argument errors would search its table of modules, in hash order, for a name.
        lua_pushcfunction(lua, libraries[i].open);
        lua_call(lua, 0, 1);
        for (const luaL_Reg *const *functions = libraries[i].replacements; *functions; functions++)
            luaL_setfuncs(lua, *functions, 0);
        for (const char *const *name = libraries[i].removed; *name; name++) {
            lua_pushnil(lua);
            lua_setfield(lua, -2, *name);
        }
        tbx_add_library_costs(lua, libraries[i].name);
        lua_setglobal(lua, libraries[i].name);
    }
    protect_string_metatable(lua);
    tbx_open_metatables(lua);
}
