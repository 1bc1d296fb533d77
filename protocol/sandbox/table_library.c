// The table library's loops, which charge for each item.
//
// The cost of the stock functions cannot be known before the call: `__len` may give a different length each
// time, and `__index` may be a long chain.
#include "budget.h"
#include "library.h"

void tbx_check_list(lua_State *lua, int argument) {
    if (lua_istable(lua, argument)) return;
    if (lua_type(lua, argument) != LUA_TUSERDATA || luaL_getmetafield(lua, argument, "__index") == LUA_TNIL)
        luaL_checktype(lua, argument, LUA_TTABLE);
    lua_pop(lua, 1);
}

// Wraps around, as Lua's own addition does.
static lua_Integer plus(lua_Integer a, lua_Integer b) {
    return (lua_Integer)((lua_Unsigned)a + (lua_Unsigned)b);
}

static void copy_item(lua_State *lua, lua_Integer from, int target, lua_Integer to) {
    tbx_sandbox_charge(lua, 1);
    lua_geti(lua, 1, from);
    lua_seti(lua, target, to);
}

static void check_position(lua_State *lua, lua_Integer position, lua_Integer length) {
    luaL_argcheck(lua, (lua_Unsigned)position - 1 <= (lua_Unsigned)length, 2, "position out of bounds");
}

static int insert_item(lua_State *lua) {
    tbx_check_list(lua, 1);
    lua_Integer length = luaL_len(lua, 1);
    lua_Integer position = plus(length, 1);
    if (lua_gettop(lua) == 3) {
        position = luaL_checkinteger(lua, 2);
        check_position(lua, position, length);
        for (lua_Integer to = plus(length, 1); to > position; to--) copy_item(lua, to - 1, 1, to);
    } else if (lua_gettop(lua) != 2) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    lua_seti(lua, 1, position);
    return 0;
}

static int remove_item(lua_State *lua) {
    tbx_check_list(lua, 1);
    lua_Integer length = luaL_len(lua, 1);
    lua_Integer position = luaL_optinteger(lua, 2, length);
    if (position != length) check_position(lua, position, length);
    lua_geti(lua, 1, position);
    for (; position < length; position++) copy_item(lua, position + 1, 1, position);
    lua_pushnil(lua);
    lua_seti(lua, 1, position);
    return 1;
}

static int move_items(lua_State *lua) {
    lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3);
    lua_Integer to = luaL_checkinteger(lua, 4);
    int target = lua_isnoneornil(lua, 5) ? 1 : 5;
    tbx_check_list(lua, 1);
    tbx_check_list(lua, target);
    if (first <= last) {
        luaL_argcheck(lua, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many elements to move");
        lua_Integer span = last - first;
        luaL_argcheck(lua, to <= LUA_MAXINTEGER - span, 4, "destination wrap around");
        bool backwards = to > first && to <= last && lua_compare(lua, 1, target, LUA_OPEQ);
        for (lua_Integer done = 0; done <= span; done++) {
            lua_Integer offset = backwards ? span - done : done;
            copy_item(lua, first + offset, target, to + offset);
        }
    }
    lua_pushvalue(lua, target);
    return 1;
}

static void add_item(lua_State *lua, luaL_Buffer *text, lua_Integer position, size_t separator_size) {
    int type = lua_geti(lua, 1, position);
    if (type == LUA_TNUMBER)
        tbx_sandbox_charge(lua, TBX_NUMBER_TEXT_COST);
    else if (type != LUA_TSTRING)
        luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'", lua_typename(lua, type),
                   position);
    tbx_budget_charge_bytes(lua, (size_t)lua_rawlen(lua, -1) + separator_size);
    luaL_addvalue(text);
}

static int concat_items(lua_State *lua) {
    tbx_check_list(lua, 1);
    size_t separator_size = 0;
    const char *separator = luaL_optlstring(lua, 2, "", &separator_size);
    lua_Integer first = luaL_optinteger(lua, 3, 1);
    lua_Integer last = lua_isnoneornil(lua, 4) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 4);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (lua_Integer position = first; position <= last; position++) {
        add_item(lua, &text, position, separator_size);
        if (position == last) break;
        luaL_addlstring(&text, separator, separator_size);
    }
    luaL_pushresult(&text);
    return 1;
}

static int unpack_items(lua_State *lua) {
    lua_Integer first = luaL_optinteger(lua, 2, 1);
    lua_Integer last = lua_isnoneornil(lua, 3) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 3);
    if (first > last) return 0;
    lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
    if (span >= LUAI_MAXSTACK) return luaL_error(lua, "too many results to unpack");
    int count = (int)span + 1;
    tbx_sandbox_charge(lua, count); // for growing the stack
    if (!lua_checkstack(lua, count)) return luaL_error(lua, "too many results to unpack");
    for (int i = 0; i < count; i++) {
        tbx_sandbox_charge(lua, 1);
        lua_geti(lua, 1, first + i);
    }
    return count;
}

const luaL_Reg tbx_table_functions[] = {{"insert", insert_item},  {"remove", remove_item},
                                        {"move", move_items},     {"concat", concat_items},
                                        {"unpack", unpack_items}, {NULL, NULL}};
