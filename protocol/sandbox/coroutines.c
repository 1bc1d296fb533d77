// Creates, resumes and closes coroutines so that the budgets follow control from one to another.
#include "budget.h"
#include "library.h"

enum {
    SWITCH_COST = 10,
    // Before 5.4.6, Lua's limit on C calls starts again in each nested close.
    CLOSING_DEPTH_LIMIT = 4,
};

static lua_State *check_coroutine(lua_State *lua) {
    luaL_argexpected(lua, lua_isthread(lua, 1), 1, "coroutine");
    return lua_tothread(lua, 1);
}

static bool has_failed(lua_State *coroutine) {
    return lua_status(coroutine) != LUA_OK && lua_status(coroutine) != LUA_YIELD;
}

// Running, or waiting for one that it resumed.
static bool is_active(lua_State *coroutine) {
    lua_Debug frame;
    return lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &frame);
}

static bool is_suspended(lua_State *coroutine) {
    if (lua_status(coroutine) == LUA_YIELD) return true;
    return lua_status(coroutine) == LUA_OK && !is_active(coroutine) && lua_gettop(coroutine) > 0;
}

static void switch_to(tbx_sandbox *sandbox, lua_State *thread) {
    sandbox->running = thread;
    tbx_budget_set_hook(sandbox, thread);
}

static int fail_with(lua_State *lua, const char *message) {
    lua_pushstring(lua, message);
    return -1;
}

// Moves the top `count` values in, and returns how many came out; or -1, with the error pushed.
static int resume(lua_State *lua, lua_State *coroutine, int count) {
    tbx_sandbox *sandbox = tbx_sandbox_of(lua);
    tbx_sandbox_charge(lua, SWITCH_COST + count);
    if (is_active(coroutine)) return fail_with(lua, "cannot resume non-suspended coroutine");
    if (!is_suspended(coroutine)) return fail_with(lua, "cannot resume dead coroutine");
    if (!lua_checkstack(coroutine, count)) return fail_with(lua, "too many arguments to resume");

    lua_xmove(lua, coroutine, count);
    switch_to(sandbox, coroutine);
    int status = lua_resume(coroutine, lua, count, &count);
    switch_to(sandbox, lua);
    // After an error in its hook, Lua never calls a coroutine's hook again, so its `__close` handlers would
    // run uncounted. Removing the hook tells close_variables to refuse it.
    if (sandbox->stopped && has_failed(coroutine)) lua_sethook(coroutine, NULL, 0, 0);

    if (status != LUA_OK && status != LUA_YIELD) {
        lua_xmove(coroutine, lua, 1);
        tbx_sandbox_charge(lua, SWITCH_COST);
        return -1;
    }
    if (!lua_checkstack(lua, count + 1)) {
        lua_pop(coroutine, count);
        return fail_with(lua, "too many results to resume");
    }
    lua_xmove(coroutine, lua, count);
    tbx_sandbox_charge(lua, count);
    return count;
}

// Runs the pending `__close` handlers. On failure pushes the error.
static bool close_variables(lua_State *lua, lua_State *coroutine) {
    tbx_sandbox *sandbox = tbx_sandbox_of(lua);
    tbx_sandbox_charge(lua, SWITCH_COST);
    if (!lua_gethook(coroutine)) luaL_error(lua, "cannot close a coroutine that spent a budget");
    if (sandbox->closing_depth == CLOSING_DEPTH_LIMIT)
        luaL_error(lua, "too many nested closes of coroutines");

    sandbox->closing_depth++;
    switch_to(sandbox, coroutine);
#if LUA_VERSION_RELEASE_NUM >= 50406
    int status = lua_closethread(coroutine, lua);
#else
    int status = lua_resetthread(coroutine);
#endif
    switch_to(sandbox, lua);
    sandbox->closing_depth--;
    if (status != LUA_OK) lua_xmove(coroutine, lua, 1);
    tbx_sandbox_charge(lua, SWITCH_COST);
    return status == LUA_OK;
}

static int create_coroutine(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    tbx_sandbox_charge(lua, TBX_HOOK_STRIDE); // it may end before its hook first counts
    lua_State *coroutine = lua_newthread(lua);
    lua_pushvalue(lua, 1);
    lua_xmove(lua, coroutine, 1);
    return 1;
}

static int resume_coroutine(lua_State *lua) {
    int count = resume(lua, check_coroutine(lua), lua_gettop(lua) - 1);
    lua_pushboolean(lua, count >= 0);
    int result_count = count >= 0 ? count + 1 : 2;
    lua_insert(lua, -result_count);
    return result_count;
}

static int call_wrapped(lua_State *lua) {
    lua_State *coroutine = lua_tothread(lua, lua_upvalueindex(1));
    int count = resume(lua, coroutine, lua_gettop(lua));
    if (count >= 0) return count;
    if (has_failed(coroutine)) close_variables(lua, coroutine);
    return lua_error(lua);
}

static int wrap_coroutine(lua_State *lua) {
    create_coroutine(lua);
    lua_pushcclosure(lua, call_wrapped, 1);
    return 1;
}

static int close_coroutine(lua_State *lua) {
    lua_State *coroutine = check_coroutine(lua);
    if (is_active(coroutine))
        return luaL_error(lua, "cannot close a %s coroutine", coroutine == lua ? "running" : "normal");
    bool closed = close_variables(lua, coroutine);
    lua_pushboolean(lua, closed);
    if (closed) return 1;
    lua_insert(lua, -2);
    return 2;
}

const luaL_Reg tbx_coroutine_functions[] = {{"create", create_coroutine},
                                            {"resume", resume_coroutine},
                                            {"wrap", wrap_coroutine},
                                            {"close", close_coroutine},
                                            {NULL, NULL}};
