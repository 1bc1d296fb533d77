// Names what the sandbox provides, since its addresses differ between processes.
#include "lua_image/parts.h"

#include <lauxlib.h>

static const char NAMES[] = "built-in names";

// Pops an object, and names it by the string under it, which is popped too.
static void add_name(lua_State *lua, int names) {
    lua_pushvalue(lua, -1);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, names);
    lua_rawset(lua, names);
}

// Pops a table.
static void name_contents(lua_State *lua, int names, const char *prefix) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!lua_isfunction(lua, -1) && !lua_istable(lua, -1)) continue;
        const char *name = lua_pushfstring(lua, "%s%s", prefix, lua_tostring(lua, -2));
        bool is_library = lua_istable(lua, -2) && name[0] != '_';
        if (is_library) {
            const char *inner = lua_pushfstring(lua, "%s.", name);
            lua_pushvalue(lua, -3);
            name_contents(lua, names, inner);
            lua_pop(lua, 1);
        }
        lua_pushvalue(lua, -2);
        add_name(lua, names);
    }
    lua_pop(lua, 1);
}

void tbx_name_builtins(lua_State *lua, const tbx_image_class *const *classes) {
    lua_createtable(lua, 0, 512);
    int names = lua_gettop(lua);
    lua_pushglobaltable(lua);
    name_contents(lua, names, "");
    lua_pushliteral(lua, "main thread");
    lua_pushthread(lua);
    add_name(lua, names);
    // A class's methods, if it has any, are in the first upvalue of its metamethods.
    for (; *classes; classes++, lua_settop(lua, names)) {
        const char *prefix = lua_pushfstring(lua, "%s:", (*classes)->name);
        luaL_getmetatable(lua, (*classes)->name);
        lua_getfield(lua, -1, "__index");
        if (lua_getupvalue(lua, -1, 1) && lua_istable(lua, -1)) name_contents(lua, names, prefix);
    }
    lua_setfield(lua, LUA_REGISTRYINDEX, NAMES);
}

// Pops a closure of a C function that the libraries hand out as they run. The function is named, and the
// closure shows how to make others.
static void name_sample(lua_State *lua, int names, const char *name) {
    lua_CFunction function = lua_tocfunction(lua, -1);
    lua_setfield(lua, names, name);
    lua_pushcfunction(lua, function);
    lua_pushstring(lua, name);
    lua_rawset(lua, names);
}

static void call_for_sample(lua_State *lua, int names, const char *maker, int arguments) {
    lua_getfield(lua, names, maker);
    lua_insert(lua, -1 - arguments);
    lua_call(lua, arguments, 1);
}

void tbx_push_builtins(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, NAMES);
    int names = lua_gettop(lua);
    lua_newtable(lua);
    call_for_sample(lua, names, "pairs", 1);
    name_sample(lua, names, "pairs()");
    lua_newtable(lua);
    call_for_sample(lua, names, "ipairs", 1);
    name_sample(lua, names, "ipairs()");
    lua_getfield(lua, names, "type");
    call_for_sample(lua, names, "coroutine.wrap", 1);
    name_sample(lua, names, "coroutine.wrap()");
    lua_pushliteral(lua, "");
    lua_pushliteral(lua, "");
    call_for_sample(lua, names, "string.gmatch", 2);
    name_sample(lua, names, "string.gmatch()");
    for (int is_lax = 0; is_lax < 2; is_lax++) {
        lua_pushliteral(lua, "");
        lua_pushboolean(lua, is_lax);
        call_for_sample(lua, names, "utf8.codes", 2);
        lua_getupvalue(lua, -1, 1);
        name_sample(lua, names, is_lax ? "lax codes" : "strict codes");
        name_sample(lua, names, "utf8.codes()");
    }
}
