// Wraps the stock functions that loop in C, so that each pays for its work.
//
// A wrapped function pays one instruction for each argument and result, and what its row says. The
// allocator charges for the strings that it makes.
#include "budget.h"
#include "library.h"

#include <ctype.h>
#include <string.h>

enum { SCANNED_BYTES_PER_INSTRUCTION = 8 };

typedef struct {
    const char *library, *name;
    void (*pay)(lua_State *lua); // before the call; or NULL
} metered_function;

static size_t string_size(lua_State *lua, int argument) {
    return lua_type(lua, argument) == LUA_TSTRING ? (size_t)lua_rawlen(lua, argument) : 0;
}

// For functions that may read all of their first two arguments, a byte at a time.
static void pay_for_scan(lua_State *lua) {
    size_t bytes = string_size(lua, 1) + string_size(lua, 2);
    tbx_sandbox_charge(lua, (int64_t)(bytes / SCANNED_BYTES_PER_INSTRUCTION));
}

static void pay_for_repeats(lua_State *lua) {
    size_t text_size = 0, separator_size = 0;
    luaL_checklstring(lua, 1, &text_size);
    lua_Integer count = luaL_checkinteger(lua, 2);
    luaL_optlstring(lua, 3, "", &separator_size);
    if (count <= 0) return;
    tbx_heap_expect(lua, (double)count * (double)text_size + (double)(count - 1) * (double)separator_size);
    tbx_sandbox_charge(lua, count / 4); // it loops even over an empty string
}

static void pay_for_layout(lua_State *lua) {
    tbx_sandbox_charge(lua, (int64_t)string_size(lua, 1));
}

static void pay_for_unpacking(lua_State *lua) {
    pay_for_layout(lua);
    if (strchr(luaL_checkstring(lua, 1), 'z')) tbx_budget_charge_bytes(lua, string_size(lua, 2));
}

// The numbers in a layout, as in "c1000", add up to more than its padding.
static void pay_for_packing(lua_State *lua) {
    pay_for_layout(lua);
    double bytes = 0, number = 0;
    for (const char *at = luaL_checkstring(lua, 1); *at; at++) {
        number = isdigit((unsigned char)*at) ? number * 10 + (*at - '0') : 0;
        if (!isdigit((unsigned char)at[1])) bytes += number;
    }
    for (int argument = 2; argument <= lua_gettop(lua); argument++)
        bytes += (double)string_size(lua, argument);
    tbx_heap_expect(lua, bytes);
    tbx_sandbox_charge(lua, (int64_t)(bytes / SCANNED_BYTES_PER_INSTRUCTION));
}

static void pay_for_encoding(lua_State *lua) {
    tbx_sandbox_charge(lua, 2 * (int64_t)lua_gettop(lua)); // utf8.char makes a string of each code point
}

static const metered_function metered[] = {
    {"_G", "tonumber", pay_for_scan},
    {"math", "max", NULL},
    {"math", "min", NULL},
    {"string", "byte", NULL},
    {"string", "char", NULL},
    {"string", "format", tbx_prepare_format},
    {"string", "lower", pay_for_scan},
    {"string", "pack", pay_for_packing},
    {"string", "packsize", pay_for_layout},
    {"string", "rep", pay_for_repeats},
    {"string", "reverse", pay_for_scan},
    {"string", "unpack", pay_for_unpacking},
    {"string", "upper", pay_for_scan},
    {"string metatable", "__add", pay_for_scan},
    {"string metatable", "__div", pay_for_scan},
    {"string metatable", "__idiv", pay_for_scan},
    {"string metatable", "__mod", pay_for_scan},
    {"string metatable", "__mul", pay_for_scan},
    {"string metatable", "__pow", pay_for_scan},
    {"string metatable", "__sub", pay_for_scan},
    {"string metatable", "__unm", pay_for_scan},
    {"table", "pack", NULL},
    {"utf8", "char", pay_for_encoding},
    {"utf8", "codepoint", pay_for_scan},
    {"utf8", "len", pay_for_scan},
    {"utf8", "offset", pay_for_scan},
};

// Calls in this same frame, so that errors keep their function name and line. That suits only functions
// without upvalues.
static int call_stock(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int call_metered(lua_State *lua) {
    const metered_function *function = lua_touserdata(lua, lua_upvalueindex(2));
    tbx_sandbox_charge(lua, lua_gettop(lua));
    if (function->pay) function->pay(lua);
    int result_count = call_stock(lua);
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
    return call_stock(lua);
}

static int iterate_codes(lua_State *lua) {
    int result_count = call_stock(lua);
    lua_pushvalue(lua, -result_count);
    lua_pushcclosure(lua, next_code, 1);
    lua_replace(lua, -result_count - 1);
    return result_count;
}

void tbx_meter_library(lua_State *lua, const char *library) {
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
