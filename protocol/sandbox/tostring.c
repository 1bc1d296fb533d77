// Turns values into text without showing addresses: tostring, print and string.format's arguments.
#include "budget.h"
#include "library.h"
#include "metatables.h"

#include <math.h>
#include <string.h>

enum { PRINT_COST = 1000, LINE_BYTES = 1000, FLOAT_FORMAT_COST = 25 };

const char *tbx_push_text(lua_State *lua, int index, size_t *size) {
    index = lua_absindex(lua, index);
    int type = lua_type(lua, index);
    if (type == LUA_TNUMBER) tbx_sandbox_charge(lua, TBX_NUMBER_TEXT_COST);
    if (type == LUA_TNUMBER && isnan(lua_tonumber(lua, index))) {
        lua_pushliteral(lua, "nan"); // its sign depends on the processor
        return lua_tolstring(lua, -1, size);
    }
    if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING)
        return luaL_tolstring(lua, index, size);

    if (tbx_get_metafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pushvalue(lua, index);
        lua_call(lua, 1, 1);
        if (!lua_isstring(lua, -1)) luaL_error(lua, "'__tostring' must return a string");
        return lua_tolstring(lua, -1, size);
    }
    int name_type = tbx_get_metafield(lua, index, "__name");
    if (name_type != LUA_TSTRING) {
        if (name_type != LUA_TNIL) lua_pop(lua, 1);
        lua_pushstring(lua, lua_typename(lua, type));
    }
    return lua_tolstring(lua, -1, size);
}

static int to_string(lua_State *lua) {
    luaL_checkany(lua, 1);
    tbx_push_text(lua, 1, NULL);
    return 1;
}

// Ends a line that is longer than LINE_BYTES with "...", between characters.
static void cut_short(char *line) {
    size_t end = LINE_BYTES - 3;
    while (end > 0 && (line[end] & 0xc0) == 0x80) end--;
    memcpy(line + end, "...", sizeof "...");
}

static int print_line(lua_State *lua) {
    tbx_sandbox_charge(lua, PRINT_COST);
    char line[LINE_BYTES + 2];
    size_t used = 0;
    int count = lua_gettop(lua);
    for (int argument = 1; argument <= count && used <= LINE_BYTES; argument++) {
        size_t size = 0;
        const char *text = tbx_push_text(lua, argument, &size);
        if (argument > 1) line[used++] = '\t';
        for (size_t i = 0; i < size && used <= LINE_BYTES; i++) {
            // Control characters could forge lines in a log, or drive a terminal.
            bool is_control = ((unsigned char)text[i] < ' ' && text[i] != '\t') || text[i] == 0x7f;
            line[used++] = is_control ? ' ' : text[i];
        }
        lua_pop(lua, 1);
    }
    line[used] = '\0';
    if (used > LINE_BYTES) cut_short(line);

    const tbx_sandbox_options *options = &tbx_sandbox_of(lua)->options;
    if (options->print) options->print(options->context, line);
    return 0;
}

// Returns the size of the argument if it is a string.
static size_t prepare_argument(lua_State *lua, int argument, char conversion) {
    if (conversion == 'p') luaL_error(lua, "'%%p' is not available: addresses differ from run to run");
    if (conversion == 's') {
        tbx_push_text(lua, argument, NULL);
        lua_replace(lua, argument);
    }
    if (lua_type(lua, argument) == LUA_TSTRING) {
        size_t size = (size_t)lua_rawlen(lua, argument);
        // Quoting is the slow one: it formats each control character.
        tbx_sandbox_charge(lua, (int64_t)(conversion == 's' ? size / TBX_BYTES_PER_INSTRUCTION : 2 * size));
        if (conversion == 's' || conversion == 'q') return size;
    }
    if (strchr("aAeEfFgG", conversion)) {
        int exponent = 0; // printf works through every digit
        lua_Number number = lua_tonumber(lua, argument);
        if (isfinite(number)) frexp(number, &exponent);
        tbx_sandbox_charge(lua, FLOAT_FORMAT_COST + abs(exponent) / 4);
    }
    return 0;
}

void tbx_prepare_format(lua_State *lua) {
    size_t size = 0;
    const char *at = luaL_checklstring(lua, 1, &size);
    const char *end = at + size;
    tbx_sandbox_charge(lua, (int64_t)(size / 4));
    double bytes = 0;
    int argument = 2;
    while (at < end && argument <= lua_gettop(lua)) {
        if (*at++ != '%') continue;
        if (*at == '%') {
            at++;
            continue;
        }
        at += strspn(at, "-+ #0123456789.");
        tbx_sandbox_charge(lua, TBX_NUMBER_TEXT_COST);
        bytes += (double)prepare_argument(lua, argument++, *at++);
    }
    tbx_heap_check_fits(lua, bytes);
}

const luaL_Reg tbx_tostring_functions[] = {{"tostring", to_string}, {"print", print_line}, {NULL, NULL}};
