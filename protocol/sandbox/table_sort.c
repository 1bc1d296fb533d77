// table.sort as a stable merge sort. The stock one picks pivots by the clock.
#include "budget.h"
#include "key_order.h"
#include "library.h"

#include <limits.h>
#include <string.h>

enum { ITEM_COST = 2, COMPARISON_COST = 2 };

// The stack. The sort orders positions in a copy of the items, which the comparator cannot disturb.
enum { LIST = 1, COMPARATOR, ITEMS };

static bool is_less(lua_State *lua, int a, int b) {
    tbx_sandbox_charge(lua, COMPARISON_COST);
    bool has_comparator = !lua_isnil(lua, COMPARATOR);
    if (has_comparator) lua_pushvalue(lua, COMPARATOR);
    int a_type = lua_rawgeti(lua, ITEMS, a), b_type = lua_rawgeti(lua, ITEMS, b);
    bool less = false;
    if (has_comparator) {
        lua_call(lua, 2, 1);
        less = lua_toboolean(lua, -1);
    } else if (a_type == LUA_TSTRING && b_type == LUA_TSTRING) {
        size_t a_size = 0, b_size = 0;
        const char *a_text = lua_tolstring(lua, -2, &a_size), *b_text = lua_tolstring(lua, -1, &b_size);
        tbx_budget_charge_bytes(lua, a_size < b_size ? a_size : b_size);
        less = tbx_compare_bytes(a_text, a_size, b_text, b_size) < 0;
    } else {
        less = lua_compare(lua, -2, -1, LUA_OPLT);
    }
    lua_pop(lua, has_comparator ? 1 : 2);
    return less;
}

// `spare` has room for half of the positions.
static void sort_positions(lua_State *lua, int *positions, int count, int *spare) {
    if (count < 2) return;
    int half = count / 2;
    sort_positions(lua, positions, half, spare);
    sort_positions(lua, positions + half, count - half, spare);
    if (count > 2 && !is_less(lua, positions[half], positions[half - 1])) return; // already in order

    memcpy(spare, positions, (size_t)half * sizeof *spare);
    for (int left = 0, right = half, out = 0; left < half; out++) {
        bool take_right = right < count && is_less(lua, positions[right], spare[left]);
        positions[out] = take_right ? positions[right++] : spare[left++];
    }
}

static int sort_list(lua_State *lua) {
    tbx_check_list(lua, LIST);
    lua_Integer length = luaL_len(lua, LIST);
    if (length < 2) return 0;
    luaL_argcheck(lua, length < INT_MAX, LIST, "array too big");
    if (!lua_isnoneornil(lua, COMPARATOR)) luaL_checktype(lua, COMPARATOR, LUA_TFUNCTION);
    lua_settop(lua, COMPARATOR);

    int count = (int)length;
    tbx_sandbox_charge(lua, count); // for the two allocations
    lua_createtable(lua, count, 0);
    int *positions = lua_newuserdatauv(lua, ((size_t)count + (size_t)count / 2) * sizeof *positions, 0);
    for (int i = 0; i < count; i++) {
        tbx_sandbox_charge(lua, ITEM_COST);
        positions[i] = i + 1;
        lua_geti(lua, LIST, i + 1);
        lua_rawseti(lua, ITEMS, i + 1);
    }
    sort_positions(lua, positions, count, positions + count);
    for (int i = 0; i < count; i++) {
        tbx_sandbox_charge(lua, ITEM_COST);
        lua_rawgeti(lua, ITEMS, positions[i]);
        lua_seti(lua, LIST, i + 1);
    }
    return 0;
}

const luaL_Reg tbx_sort_functions[] = {{"sort", sort_list}, {NULL, NULL}};
