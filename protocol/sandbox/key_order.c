// Sorts a table's keys.
//
// Lua's own order differs between processes. The work charged here therefore depends only on the set of
// keys, never on the comparisons that sorting them took.
#include "key_order.h"

#include "budget.h"

#include <limits.h>
#include <string.h>

enum { LISTING_COST = 10, KEY_COST = 3, COMPARED_BYTES_PER_INSTRUCTION = 128 };

typedef enum { NUMBER, STRING, BOOLEAN, ORDERED, UNORDERED } key_class;

typedef struct {
    key_class class;
    bool is_float;
    union {
        lua_Integer integer; // also a boolean, or what `__order` gave
        lua_Number number;
        size_t size;
    };
    const void *address; // of a string's bytes, or of an object
    lua_Integer slot;    // where the key is among the unsorted ones
} sort_key;

static bool read_order(lua_State *lua, int index, lua_Integer *order) {
    if (lua_type(lua, index) != LUA_TUSERDATA || luaL_getmetafield(lua, index, "__order") == LUA_TNIL)
        return false;
    lua_pushvalue(lua, index);
    lua_call(lua, 1, 1);
    *order = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return true;
}

static sort_key read_key(lua_State *lua, int index) {
    sort_key key = {.class = NUMBER};
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        key.is_float = !lua_isinteger(lua, index);
        if (key.is_float)
            key.number = lua_tonumber(lua, index);
        else
            key.integer = lua_tointeger(lua, index);
        break;
    case LUA_TSTRING:
        key.class = STRING;
        key.address = lua_tolstring(lua, index, &key.size);
        break;
    case LUA_TBOOLEAN:
        key.class = BOOLEAN;
        key.integer = lua_toboolean(lua, index);
        break;
    default:
        key.class = read_order(lua, lua_absindex(lua, index), &key.integer) ? ORDERED : UNORDERED;
        key.address = lua_topointer(lua, index);
    }
    return key;
}

int tbx_compare_bytes(const char *a, size_t a_size, const char *b, size_t b_size) {
    int order = memcmp(a, b, a_size < b_size ? a_size : b_size);
    return order ? order : TBX_ORDER(a_size, b_size);
}

// Compares exactly, even an integer that a float cannot represent.
static int compare_float_with_integer(lua_Number number, lua_Integer integer) {
    if (number >= 0x1p63) return 1;
    if (number < -0x1p63) return -1;
    lua_Integer whole = (lua_Integer)number;
    return whole != integer ? TBX_ORDER(whole, integer) : TBX_ORDER(number, (lua_Number)whole);
}

static int compare_keys(const void *first, const void *second) {
    const sort_key *a = first, *b = second;
    if (a->class != b->class) return TBX_ORDER(a->class, b->class);
    if (a->class == STRING) return tbx_compare_bytes(a->address, a->size, b->address, b->size);
    if (a->is_float && b->is_float) return TBX_ORDER(a->number, b->number);
    if (a->is_float) return compare_float_with_integer(a->number, b->integer);
    if (b->is_float) return -compare_float_with_integer(b->number, a->integer);
    if (a->integer != b->integer) return TBX_ORDER(a->integer, b->integer);
    return TBX_ORDER((uintptr_t)a->address, (uintptr_t)b->address);
}

static int64_t comparison_cost(const sort_key *key) {
    return 1 + (key->class == STRING ? (int64_t)(key->size / COMPARED_BYTES_PER_INSTRUCTION) : 0);
}

// Also finds whether the keys are just 1 to their count.
static lua_Integer count_keys(lua_State *lua, int table, bool *is_sequence) {
    lua_Integer count = 0, highest = 0;
    *is_sequence = true;
    for (lua_pushnil(lua); tbx_sandbox_next(lua, table); count++) {
        lua_pop(lua, 1);
        lua_Integer key = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : 0;
        if (key < 1) *is_sequence = false;
        if (key > highest) highest = key;
        tbx_sandbox_charge(lua, KEY_COST);
    }
    if (highest != count) *is_sequence = false;
    return count;
}

// Fills the array on top of the stack.
static void fill_sorted(lua_State *lua, int table, lua_Integer count) {
    int sorted = lua_gettop(lua), unsorted = sorted + 1;
    lua_createtable(lua, (int)count, 0);
    sort_key *keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
    int64_t depth = 1;
    while (count >> depth) depth++;

    lua_pushnil(lua);
    lua_Integer found = 0;
    for (; found < count && tbx_sandbox_next(lua, table); found++) {
        keys[found] = read_key(lua, -2);
        keys[found].slot = found + 1;
        tbx_sandbox_charge(lua, KEY_COST + depth * comparison_cost(&keys[found]));
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, unsorted, found + 1);
    }
    qsort(keys, (size_t)found, sizeof *keys, compare_keys);
    for (lua_Integer i = 0; i < found; i++) {
        lua_rawgeti(lua, unsorted, keys[i].slot);
        lua_rawseti(lua, sorted, i + 1);
    }
    lua_settop(lua, sorted);
}

lua_Integer tbx_sandbox_push_keys(lua_State *lua, int index) {
    int table = lua_absindex(lua, index);
    luaL_checkstack(lua, 8, NULL);
    tbx_sandbox_charge(lua, LISTING_COST);
    bool is_sequence = false;
    lua_Integer count = count_keys(lua, table, &is_sequence);
    if (count > INT_MAX) luaL_error(lua, "too many keys");
    lua_createtable(lua, (int)count, 0);
    if (!is_sequence) {
        fill_sorted(lua, table, count);
        return count;
    }
    for (lua_Integer key = 1; key <= count; key++) {
        lua_pushinteger(lua, key);
        lua_rawseti(lua, -2, key);
    }
    return count;
}

void tbx_keys_push_first(lua_State *lua, int table) {
    lua_pushnil(lua);
    int result = lua_gettop(lua);
    sort_key first = {0};
    for (lua_pushnil(lua); tbx_sandbox_next(lua, table); lua_pop(lua, 1)) {
        sort_key key = read_key(lua, -2);
        tbx_sandbox_charge(lua, 1 + comparison_cost(&key));
        if (lua_isnil(lua, result) || compare_keys(&key, &first) < 0) {
            first = key;
            lua_copy(lua, -2, result);
        }
    }
}

lua_Integer tbx_keys_rank(lua_State *lua, int keys, lua_Integer count, int key) {
    sort_key wanted = read_key(lua, key);
    lua_Integer low = 0, high = count;
    while (low < high) {
        lua_Integer middle = low + (high - low) / 2;
        lua_rawgeti(lua, keys, middle + 1);
        sort_key candidate = read_key(lua, -1);
        if (compare_keys(&candidate, &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
        lua_pop(lua, 1);
    }
    return low;
}
