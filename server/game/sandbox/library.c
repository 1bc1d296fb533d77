// Chooses what a script can reach, and closes the base library's ways out of the budgets.
#include "library.h"

#include <lualib.h>
#include <string.h>

static void refuse_field(lua_State *lua, int metatable, const char *field, const char *feature) {
    lua_pushstring(lua, field);
    if (lua_rawget(lua, metatable) != LUA_TNIL)
        luaL_error(lua, "%s (`%s`) are not available: they depend on the garbage collector", feature, field);
    lua_pop(lua, 1);
}

static int set_metatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL)
        return luaL_error(lua, "cannot change a protected metatable");
    if (lua_istable(lua, 2)) {
        refuse_field(lua, 2, "__gc", "finalizers");
        refuse_field(lua, 2, "__mode", "weak tables");
    }
    lua_settop(lua, 2);
    lua_setmetatable(lua, 1);
    return 1;
}

// A `__gc` added to a metatable in use does nothing, but a `__mode` takes effect, and a chain of weak keys
// makes one collection quadratic. Lua has no switch for this. It knows the field by one shared string, so
// that string's bytes are changed to some that a script cannot guess; "__mode" is then an ordinary name.
static void disable_weak_tables(lua_State *lua) {
    tbx_stopwatch clock = {0};
    tbx_stopwatch_start(&clock);
    uint64_t secret = tbx_hash(tbx_hash((uintptr_t)lua, (uint64_t)clock.lap_ns), (uintptr_t)&clock);
    secret |= UINT64_C(0x8080808080808080); // Lua's cache of C strings would stop at a zero byte
    char *shared_name = (char *)lua_pushliteral(lua, "__mode");
    memcpy(shared_name, &secret, sizeof "__mode" - 1);
    lua_pop(lua, 1);
}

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

static const luaL_Reg base_functions[] = {
    {"setmetatable", set_metatable}, {"xpcall", protected_call_with_handler}, {NULL, NULL}};

static const struct {
    const char *name;
    lua_CFunction open;
    const luaL_Reg *replacements[4];
    const char *removed[6];
} libraries[] = {
    {LUA_GNAME,
     luaopen_base,
     {base_functions, tbx_text_functions, tbx_traversal_functions},
     {"collectgarbage", "dofile", "load", "loadfile", "warn"}},
    {LUA_STRLIBNAME, luaopen_string, {tbx_search_functions}, {"dump"}},
    {LUA_TABLIBNAME, luaopen_table, {tbx_table_functions, tbx_sort_functions}, {NULL}},
    {LUA_MATHLIBNAME, luaopen_math, {tbx_random_functions}, {NULL}},
    {LUA_UTF8LIBNAME, luaopen_utf8, {NULL}, {NULL}},
    {LUA_COLIBNAME, luaopen_coroutine, {tbx_coroutine_functions}, {NULL}},
};

static void seal_string_metatable(lua_State *lua) {
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    tbx_meter_library(lua, "string metatable");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 2);
}

void tbx_library_open(lua_State *lua) {
    disable_weak_tables(lua);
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
        tbx_meter_library(lua, libraries[i].name);
        lua_setglobal(lua, libraries[i].name);
    }
    seal_string_metatable(lua);
}
