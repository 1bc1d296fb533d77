// `after` and `every`. Timers are indexed by the tick of the round's clock at which they are due.
#include "rules/binding.h"

static const char CLASS[] = "timer";

typedef struct {
    lua_Integer number; // orders timers that are used as table keys
    int64_t interval;   // 0 for once
    tbx_ref entity;     // the timer ends with this entity, if one is set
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
    tbx_sandbox_charge(lua, 15);
}

static int start(lua_State *lua, const tbx_entity *entity, bool repeats) {
    static const tbx_field_def row = {"seconds", TBX_UNIT_TIME, 0, 0, 1e6};
    tbx_binding *binding = tbx_binding_of(lua);
    int64_t ticks = tbx_max(tbx_check_number(lua, 2, row.name, &row), 1);
    luaL_checktype(lua, 3, LUA_TFUNCTION);
    *(timer *)lua_newuserdatauv(lua, sizeof(timer), 1) =
        (timer){++binding->timers_made, repeats ? ticks : 0, tbx_world_ref(&binding->match->world, entity)};
    luaL_setmetatable(lua, CLASS);
    lua_pushvalue(lua, 3);
    lua_setiuservalue(lua, -2, 1);
    schedule(lua, lua_gettop(lua), ticks);
    return 1;
}

int tbx_lua_after(lua_State *lua) {
    tbx_check_match(lua);
    return start(lua, NULL, false);
}

int tbx_lua_every(lua_State *lua) {
    tbx_check_match(lua);
    return start(lua, NULL, true);
}

int tbx_lua_entity_after(lua_State *lua) {
    return start(lua, tbx_check_entity(lua, 1), false);
}

int tbx_lua_entity_every(lua_State *lua) {
    return start(lua, tbx_check_entity(lua, 1), true);
}

// A cancelled timer has no function, and is skipped.
static void fire(lua_State *lua, int handle) {
    const tbx_binding *binding = tbx_binding_of(lua);
    const timer *due = lua_touserdata(lua, handle);
    const tbx_entity *entity = tbx_world_find(&binding->match->world, due->entity);
    if (due->entity.id && (!entity || entity->life == TBX_LIFE_REMOVED)) return;
    if (lua_getiuservalue(lua, handle, 1) == LUA_TNIL) return;
    if (due->interval) schedule(lua, handle, due->interval);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->handle);
    if (entity) tbx_push_entity(lua, entity);
    tbx_call_rule(lua, entity ? 2 : 1, 0);
}

void tbx_run_timers(lua_State *lua) {
    const tbx_binding *binding = tbx_binding_of(lua);
    lua_Integer now = tbx_match_clock(binding->match);
    int top = lua_gettop(lua), list = top + 2;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->timers);
    if (lua_rawgeti(lua, -1, now) != LUA_TNIL) {
        lua_pushnil(lua);
        lua_rawseti(lua, top + 1, now);
        for (lua_Integer place = 1; lua_rawgeti(lua, list, place) != LUA_TNIL; place++, lua_settop(lua, list))
            fire(lua, list + 1);
    }
    lua_settop(lua, top);
}

void tbx_clear_timers(lua_State *lua) {
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->timers);
}

static int cancel(lua_State *lua) {
    luaL_checkudata(lua, 1, CLASS);
    lua_pushnil(lua);
    lua_setiuservalue(lua, 1, 1);
    return 0;
}

static int order(lua_State *lua) {
    lua_pushinteger(lua, ((const timer *)luaL_checkudata(lua, 1, CLASS))->number);
    return 1;
}

static int get(lua_State *lua) {
    lua_rawget(lua, lua_upvalueindex(1));
    return 1;
}

void tbx_open_timers(lua_State *lua) {
    static const luaL_Reg metamethods[] = {{"__index", get}, {"__order", order}, {NULL, NULL}},
                          methods[] = {{"cancel", cancel}, {NULL, NULL}};
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    tbx_define_class(lua, CLASS, metamethods);
    lua_newtable(lua);
    tbx_binding_of(lua)->timers = luaL_ref(lua, LUA_REGISTRYINDEX);
}
