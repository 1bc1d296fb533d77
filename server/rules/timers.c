// `match:after` and `match:every`. Timers are listed by the tick of the round's clock that they are due at.
#include "rules/binding.h"

static const char CLASS[] = "timer";

typedef struct {
    int64_t interval; // 0 for once
    bool cancelled;
} timer;

static void schedule(lua_State *lua, int handle, int64_t ticks) {
    lua_Integer due = tbx_match_clock(tbx_match_of(lua)) + ticks;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->timers);
    if (lua_rawgeti(lua, -1, due) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, due);
    }
    lua_pushvalue(lua, handle);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    lua_pop(lua, 2);
    tbx_sandbox_charge(lua, 10);
}

static int start(lua_State *lua, bool repeats) {
    static const tbx_trait row = {"seconds", TBX_UNIT_TIME, 0, 0, 1e6};
    tbx_check_match(lua);
    int64_t ticks = tbx_max(tbx_check_number(lua, 2, row.name, &row), 1);
    luaL_checktype(lua, 3, LUA_TFUNCTION);
    *(timer *)lua_newuserdatauv(lua, sizeof(timer), 1) = (timer){repeats ? ticks : 0, false};
    luaL_setmetatable(lua, CLASS);
    lua_pushvalue(lua, 3);
    lua_setiuservalue(lua, -2, 1);
    schedule(lua, lua_gettop(lua), ticks);
    return 1;
}

int tbx_lua_after(lua_State *lua) {
    return start(lua, false);
}

int tbx_lua_every(lua_State *lua) {
    return start(lua, true);
}

void tbx_run_timers(lua_State *lua) {
    const tbx_binding *binding = tbx_binding_of(lua);
    lua_Integer now = tbx_match_clock(binding->match);
    int top = lua_gettop(lua), list = top + 2, handle = top + 3;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->timers);
    if (lua_rawgeti(lua, -1, now) != LUA_TNIL) {
        lua_pushnil(lua);
        lua_rawseti(lua, top + 1, now);
        for (lua_Integer place = 1; lua_rawgeti(lua, list, place) != LUA_TNIL; place++, lua_pop(lua, 1)) {
            const timer *due = lua_touserdata(lua, handle);
            if (due->cancelled) continue;
            if (due->interval) schedule(lua, handle, due->interval);
            lua_getiuservalue(lua, handle, 1);
            lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->handle);
            lua_call(lua, 1, 0);
        }
    }
    lua_settop(lua, top);
}

void tbx_clear_timers(lua_State *lua) {
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->timers);
}

static int cancel(lua_State *lua) {
    ((timer *)luaL_checkudata(lua, 1, CLASS))->cancelled = true;
    return 0;
}

static int get(lua_State *lua) {
    lua_rawget(lua, lua_upvalueindex(1));
    return 1;
}

void tbx_open_timers(lua_State *lua) {
    static const luaL_Reg metamethods[] = {{"__index", get}, {NULL, NULL}},
                          methods[] = {{"cancel", cancel}, {NULL, NULL}};
    tbx_define_class(lua, CLASS, metamethods, methods, NULL);
    lua_newtable(lua);
    tbx_binding_of(lua)->timers = luaL_ref(lua, LUA_REGISTRYINDEX);
}
