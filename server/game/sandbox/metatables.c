// setmetatable, and the guards on the three metamethods that can run outside the budgets.
//
// `__gc` runs with hooks off. `__mode` lets a chain of weak keys make one collection quadratic. A `__call`
// that leads back to its own table makes one instruction run for minutes.
//
// Checking in setmetatable is enough for `__gc`, but Lua also heeds the other two when they are added to a
// metatable in use, and has no switch for that. It knows each by one shared string, so that string's bytes
// are changed to some that a script cannot guess. "__mode" and "__call" are then ordinary names.
#include "library.h"

#include <string.h>

// Pushes the string by which Lua knows the metamethod.
static const char *hide_name(lua_State *lua, const char *name) {
    tbx_stopwatch clock = {0};
    tbx_stopwatch_start(&clock);
    char *shared = (char *)lua_pushstring(lua, name);
    uint64_t secret = tbx_hash(tbx_hash((uintptr_t)shared, (uint64_t)clock.lap_ns), (uintptr_t)&clock);
    secret |= UINT64_C(0x8080808080808080); // Lua's cache of C strings would stop at a zero byte
    for (size_t i = 0; shared[i]; i++) shared[i] = (char)(secret >> (8 * i));
    return shared;
}

static int finish_call(lua_State *lua, int status, lua_KContext unused) {
    (void)status, (void)unused;
    return lua_gettop(lua);
}

// What Lua finds under its own name for `__call`, in every metatable that a script has set.
static int forward_call(lua_State *lua) {
    tbx_sandbox_charge(lua, lua_gettop(lua));
    int type = luaL_getmetafield(lua, 1, "__call");
    if (type == LUA_TNIL) return luaL_error(lua, "attempt to call a table value");
    if (type != LUA_TFUNCTION) return luaL_error(lua, "`__call` must be a function");
    lua_insert(lua, 1);
    lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, finish_call);
    return lua_gettop(lua);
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
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL)
        return luaL_error(lua, "cannot change a protected metatable");
    lua_settop(lua, 2);
    if (lua_istable(lua, 2)) {
        refuse_field(lua, 2, "__gc", "finalizers");
        refuse_field(lua, 2, "__mode", "weak tables");
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_pushcfunction(lua, forward_call);
        lua_rawset(lua, 2);
    }
    lua_setmetatable(lua, 1);
    return 1;
}

void tbx_guard_metatables(lua_State *lua) {
    hide_name(lua, "__mode");
    lua_pop(lua, 1);
    tbx_sandbox_of(lua)->hidden_key = hide_name(lua, "__call");
    lua_pushcclosure(lua, set_metatable, 1);
    lua_setglobal(lua, "setmetatable");
}
