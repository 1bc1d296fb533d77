// Wraps the stock functions that loop in C, so that each charges for its work.
//
// A wrapped function charges one instruction for each argument and result, plus its row's cost. The
// allocator charges for the strings that it makes.
#include "budget.h"
#include "library.h"

#include <ctype.h>
#include <string.h>

enum { SCANNED_BYTES_PER_INSTRUCTION = 8 };

typedef struct {
    const char *library, *name;
    void (*charge)(lua_State *lua); // before the call; or NULL
} metered_function;

static size_t string_size(lua_State *lua, int argument) {
    return lua_type(lua, argument) == LUA_TSTRING ? (size_t)lua_rawlen(lua, argument) : 0;
}

// For functions that may read all of their first two arguments, a byte at a time.
static void charge_for_scan(lua_State *lua) {
    size_t bytes = string_size(lua, 1) + string_size(lua, 2);
    tbx_sandbox_charge(lua, (int64_t)(bytes / SCANNED_BYTES_PER_INSTRUCTION));
}

static void charge_for_repeats(lua_State *lua) {
    size_t text_size = 0, separator_size = 0;
    luaL_checklstring(lua, 1, &text_size);
    lua_Integer count = luaL_checkinteger(lua, 2);
    luaL_optlstring(lua, 3, "", &separator_size);
    if (count <= 0) return;
    tbx_heap_check_fits(lua,
                        (double)count * (double)text_size + (double)(count - 1) * (double)separator_size);
    tbx_sandbox_charge(lua, count / 4); // it loops even over an empty string
}

static void charge_for_format(lua_State *lua) {
    tbx_sandbox_charge(lua, (int64_t)string_size(lua, 1));
}

static void charge_for_unpacking(lua_State *lua) {
    charge_for_format(lua);
    if (strchr(luaL_checkstring(lua, 1), 'z')) tbx_budget_charge_bytes(lua, string_size(lua, 2));
}

// The sum of the numbers in a format, as in "c1000", is an upper bound on the padding that it writes.
static void charge_for_packing(lua_State *lua) {
    charge_for_format(lua);
    double bytes = 0, number = 0;
    for (const char *at = luaL_checkstring(lua, 1); *at; at++) {
        number = isdigit((unsigned char)*at) ? number * 10 + (*at - '0') : 0;
        if (!isdigit((unsigned char)at[1])) bytes += number;
    }
    for (int argument = 2; argument <= lua_gettop(lua); argument++)
        bytes += (double)string_size(lua, argument);
    tbx_heap_check_fits(lua, bytes);
    tbx_sandbox_charge(lua, (int64_t)(bytes / SCANNED_BYTES_PER_INSTRUCTION));
}

static void charge_for_encoding(lua_State *lua) {
    tbx_sandbox_charge(lua, 2 * (int64_t)lua_gettop(lua)); // utf8.char makes a string of each code point
}

static const metered_function metered[] = {
    {"_G", "tonumber", charge_for_scan},
    {"math", "max", NULL},
    {"math", "min", NULL},
    {"string", "byte", NULL},
    {"string", "char", NULL},
    {"string", "format", tbx_prepare_format},
    {"string", "lower", charge_for_scan},
    {"string", "pack", charge_for_packing},
    {"string", "packsize", charge_for_format},
    {"string", "rep", charge_for_repeats},
    {"string", "reverse", charge_for_scan},
    {"string", "unpack", charge_for_unpacking},
    {"string", "upper", charge_for_scan},
    {"string metatable", "__add", charge_for_scan},
    {"string metatable", "__div", charge_for_scan},
    {"string metatable", "__idiv", charge_for_scan},
    {"string metatable", "__mod", charge_for_scan},
    {"string metatable", "__mul", charge_for_scan},
    {"string metatable", "__pow", charge_for_scan},
    {"string metatable", "__sub", charge_for_scan},
    {"string metatable", "__unm", charge_for_scan},
    {"table", "pack", NULL},
    {"utf8", "char", charge_for_encoding},
    {"utf8", "codepoint", charge_for_scan},
    {"utf8", "len", charge_for_scan},
    {"utf8", "offset", charge_for_scan},
};

// Calls in this same frame, so that errors keep their function name and line. That suits only functions
// without upvalues.
static int call_original(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int call_metered(lua_State *lua) {
    const metered_function *function = lua_touserdata(lua, lua_upvalueindex(2));
    tbx_sandbox_charge(lua, lua_gettop(lua));
    if (function->charge) function->charge(lua);
    int result_count = call_original(lua);
    tbx_sandbox_charge(lua, result_count);
    return result_count;
}

// The iterator of utf8.codes skips any number of continuation bytes.
static int next_code(lua_State *lua) {
    size_t size = 0;
    const char *text = luaL_checklstring(lua, 1, &size);
    size_t skipped = 0;
    for (size_t at = (size_t)lua_tointeger(lua, 2); at < size && (text[at] & 0xc0) == 0x80; at++) skipped++;
    tbx_sandbox_charge(lua, (int64_t)(skipped / SCANNED_BYTES_PER_INSTRUCTION));
    return call_original(lua);
}

static int iterate_codes(lua_State *lua) {
    int result_count = call_original(lua);
    lua_pushvalue(lua, -result_count);
    lua_pushcclosure(lua, next_code, 1);
    lua_replace(lua, -result_count - 1);
    return result_count;
}

void tbx_add_library_costs(lua_State *lua, const char *library) {
    for (size_t i = 0; i < TBX_COUNT(metered); i++) {
        if (strcmp(metered[i].library, library) != 0) continue;
        lua_getfield(lua, -1, metered[i].name);
        lua_pushlightuserdata(lua, (void *)&metered[i]);
        lua_pushcclosure(lua, call_metered, 2);
        lua_setfield(lua, -2, metered[i].name);
    }
    if (strcmp(library, "utf8") == 0) {
        lua_getfield(lua, -1, "codes");
        lua_pushcclosure(lua, iterate_codes, 1);
        lua_setfield(lua, -2, "codes");
    }
}
