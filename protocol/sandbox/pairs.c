// `pairs` and `next`, which walk a sorted copy of a table's keys.
#include "key_order.h"
#include "library.h"
#include "metatables.h"

enum { STEP_COST = 2, CURSOR_COST = 5 };

// A cursor is an array of sorted keys, with the position of the last one given out at this index.
enum { POSITION = 0 };

// Names the registry's table of the cursors that `next` has open, by the table that each one walks.
static const char cursors_key;

static lua_Integer position_of(lua_State *lua, int cursor) {
    lua_rawgeti(lua, cursor, POSITION);
    lua_Integer position = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return position;
}

static void set_position(lua_State *lua, int cursor, lua_Integer position) {
    lua_pushinteger(lua, position);
    lua_rawseti(lua, cursor, POSITION);
}

// Pushes the first key after `*position` that still has a value, and that value; or else nil.
static bool advance(lua_State *lua, int table, int keys, lua_Integer *position) {
    while (lua_rawgeti(lua, keys, *position + 1) != LUA_TNIL) {
        ++*position;
        tbx_sandbox_charge(lua, STEP_COST);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL) return true;
        lua_pop(lua, 2);
    }
    return false;
}

static int step_pairs(lua_State *lua) {
    lua_Integer position = lua_tointeger(lua, lua_upvalueindex(3));
    bool found = advance(lua, lua_upvalueindex(1), lua_upvalueindex(2), &position);
    lua_pushinteger(lua, position);
    lua_replace(lua, lua_upvalueindex(3));
    return found ? 2 : 1;
}

static int pairs(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (tbx_get_metafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_pushvalue(lua, 1);
    tbx_sandbox_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_pairs, 3);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

// The stack of `next`.
enum { TABLE = 1, KEY, CURSORS, CURSOR };

static void push_cursors(lua_State *lua) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &cursors_key) == LUA_TTABLE) return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &cursors_key);
    tbx_sandbox_of(lua)->has_cursors = true;
}

void tbx_drop_cursors(lua_State *lua) {
    tbx_sandbox *sandbox = tbx_sandbox_of(lua);
    if (!sandbox->has_cursors) return;
    sandbox->has_cursors = false;
    lua_pushnil(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &cursors_key);
}

static void close_cursor(lua_State *lua) {
    lua_pushvalue(lua, TABLE);
    lua_pushnil(lua);
    lua_rawset(lua, CURSORS);
}

// Pushes a cursor positioned at the key. It reuses the table's open cursor if that is already there.
static void push_cursor(lua_State *lua) {
    lua_pushvalue(lua, TABLE);
    if (lua_rawget(lua, CURSORS) == LUA_TTABLE) {
        lua_rawgeti(lua, CURSOR, position_of(lua, CURSOR));
        bool is_at_key = lua_rawequal(lua, -1, KEY);
        lua_pop(lua, 1);
        if (is_at_key) return;
    }
    lua_pop(lua, 1);
    lua_Integer count = tbx_sandbox_push_keys(lua, TABLE);
    set_position(lua, CURSOR, tbx_keys_rank(lua, CURSOR, count, KEY));
    lua_pushvalue(lua, TABLE);
    lua_pushvalue(lua, CURSOR);
    lua_rawset(lua, CURSORS);
}

static int next(lua_State *lua) {
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, KEY);
    luaL_argcheck(lua, lua_rawequal(lua, KEY, KEY), KEY, "NaN is not a key");
    tbx_sandbox_charge(lua, CURSOR_COST);
    push_cursors(lua);
    if (lua_isnil(lua, KEY)) {
        close_cursor(lua); // a new walk has to see keys added since the last
        tbx_keys_push_first(lua, TABLE);
        if (lua_isnil(lua, -1)) return 1;
        lua_pushvalue(lua, -1);
        lua_rawget(lua, TABLE);
        return 2;
    }
    push_cursor(lua);
    lua_Integer position = position_of(lua, CURSOR);
    if (!advance(lua, TABLE, CURSOR, &position)) {
        close_cursor(lua);
        return 1;
    }
    set_position(lua, CURSOR, position);
    return 2;
}

const luaL_Reg tbx_pairs_functions[] = {{"pairs", pairs}, {"next", next}, {NULL, NULL}};
