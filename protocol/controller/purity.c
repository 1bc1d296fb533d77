// Makes sure that a controller can keep nothing from one call to the next.
//
// All that outlasts a call is what its function can reach once its file has run. Each table among that is
// made constant. No metamethod sees an assignment to a local, so each function's bytecode is searched for
// those.
#include "controller/runtime.h"

#include <stdio.h>

// Their addresses are registry keys: of the set of values already made constant, and of the globals.
static const char seen_key, globals_key;

static int refuse_call(lua_State *lua) {
    tbx_raise(lua, "a controller cannot use `%s`: its only memory is `self.state`",
              lua_tostring(lua, lua_upvalueindex(1)));
}

static void withdraw(lua_State *lua, const char *const *names) {
    for (; *names; names++) {
        lua_pushstring(lua, *names);
        lua_pushcclosure(lua, refuse_call, 1);
        lua_setfield(lua, -2, *names);
    }
}

static void drop(lua_State *lua, const char *const *names) {
    for (; *names; names++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, *names);
    }
}

static int next_of_contents(lua_State *lua) {
    lua_settop(lua, 2);
    tbx_unwrap_constant(lua, 1);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// The iterator keeps the table itself. The script must not get the contents, which it could change.
static int pairs_of_contents(lua_State *lua) {
    lua_settop(lua, 1);
    tbx_unwrap_constant(lua, 1);
    lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    lua_pop(lua, 2);
    return 1;
}

static void wrap(lua_State *lua, const char *name, lua_CFunction wrapper) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

typedef struct {
    const char *file; // NULL for the libraries, which are trusted
    int seen, queue;  // stack indices
    lua_Integer queued;
    int line; // of the first assignment to what outlasts a call, or 0
    char name[TBX_MAX_LABEL + 1];
    const char *written_in; // the file with that line
    bool has_iterator;
} walk;

// Pops a value, and queues it if it is new and can hold others.
static void visit(lua_State *lua, walk *values) {
    tbx_sandbox_charge(lua, 4);
    int top = lua_gettop(lua);
    lua_pushvalue(lua, top);
    if ((lua_istable(lua, top) || lua_isfunction(lua, top)) && lua_rawget(lua, values->seen) == LUA_TNIL) {
        lua_pushvalue(lua, top);
        lua_pushboolean(lua, true);
        lua_rawset(lua, values->seen);
        lua_pushvalue(lua, top);
        lua_rawseti(lua, values->queue, ++values->queued);
    }
    lua_settop(lua, top - 1);
}

static void visit_table(lua_State *lua, walk *values) {
    int table = lua_gettop(lua);
    tbx_sandbox_charge(lua, 20);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        visit(lua, values);
        lua_pushvalue(lua, -1);
        visit(lua, values);
    }
    tbx_make_constant(lua, table);
}

static void visit_function(lua_State *lua, walk *values) {
    int function = lua_gettop(lua);
    if (lua_iscfunction(lua, function)) {
        values->has_iterator |= values->file && lua_getupvalue(lua, function, 1);
        return;
    }
    tbx_upvalue_write write = tbx_find_upvalue_write(lua);
    const char *name;
    for (int upvalue = 1; (name = lua_getupvalue(lua, function, upvalue)); upvalue++) {
        // Lua's key order varies, so the first line is reported, and not the first found.
        if (upvalue == write.upvalue && (!values->line || write.line < values->line)) {
            lua_Debug written;
            lua_pushvalue(lua, function);
            lua_getinfo(lua, ">S", &written);
            values->written_in = written.source + 1;
            values->line = write.line;
            snprintf(values->name, sizeof values->name, "%s", name);
        }
        visit(lua, values);
    }
}

static _Noreturn void refuse_file(lua_State *lua, const char *file, int line, const char *mistake) {
    lua_pushfstring(lua, "%s:%d: %s", file, line, mistake);
    lua_error(lua);
    abort();
}

// Makes constant all that the value on top of the stack can reach.
static void freeze(lua_State *lua, const char *file) {
    int root = lua_gettop(lua);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &seen_key);
    lua_newtable(lua);
    walk values = {file, root + 1, root + 2};
    lua_pushvalue(lua, root);
    visit(lua, &values);
    for (lua_Integer place = 1; place <= values.queued; place++, lua_settop(lua, values.queue))
        (lua_rawgeti(lua, values.queue, place) == LUA_TTABLE ? visit_table : visit_function)(lua, &values);

    if (values.line) {
        const char *what = strcmp(values.name, "_ENV") == 0
                               ? "a global"
                               : lua_pushfstring(lua, "`%s`, which is outside its function", values.name);
        refuse_file(
            lua, values.written_in, values.line,
            lua_pushfstring(lua, "a controller cannot change %s: its only memory is `self.state`", what));
    }
    if (values.has_iterator)
        refuse_file(lua, file, 1, "a controller's file cannot keep an iterator, which remembers its place");
    lua_settop(lua, root);
}

void tbx_open_pure_libraries(lua_State *lua) {
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &seen_key);
    lua_getglobal(lua, "math");
    luaL_setfuncs(lua, tbx_portable_math, 0);
    withdraw(lua, (const char *const[]){"random", "randomseed", NULL});
    // Only a Lua that was built to be compatible with 5.3 has these.
    drop(lua, (const char *const[]){"atan2", "cosh", "sinh", "tanh", "pow", "frexp", "ldexp", "log10", NULL});
    lua_pop(lua, 1);

    lua_pushglobaltable(lua);
    withdraw(lua, (const char *const[]){"setmetatable", "getmetatable", "rawset", "rawget", "rawlen", NULL});
    wrap(lua, "next", next_of_contents);
    wrap(lua, "pairs", pairs_of_contents);
    drop(lua, (const char *const[]){"coroutine", NULL});
    freeze(lua, NULL);
    tbx_unwrap_constant(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &globals_key);
}

// Each file has its own globals and modules, which it may add to while it runs.
static void push_environment(lua_State *lua) {
    lua_newtable(lua);
    int environment = lua_gettop(lua);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &globals_key);
    for (lua_pushnil(lua); lua_next(lua, environment + 1);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, environment);
    }
    lua_pop(lua, 1);
    lua_pushvalue(lua, environment);
    lua_setfield(lua, environment, "_G");
}

void tbx_load_pure_function(lua_State *lua, const tbx_source_file *file) {
    tbx_sandbox_load(lua, file->name, (const char *)file->source.items, file->source.count);
    push_environment(lua);
    tbx_sandbox_open_modules(lua, -1, tbx_controllers_of(lua)->game.modules);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
    tbx_sandbox_close_modules(lua); // one that ran later would not be constant
    if (!lua_isfunction(lua, -1) || lua_iscfunction(lua, -1))
        refuse_file(lua, file->name, 1,
                    "expected the file to end with `return function(self, input, world) ... end`");
    freeze(lua, file->name);
}
