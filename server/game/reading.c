#include "game/reading.h"

#include "game/sandbox/sandbox.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

bool tbx_reading_blame(tbx_reading *reading) {
    // Both quote the user, and may have been cut inside a character.
    tbx_make_printable(reading->key);
    tbx_make_printable(reading->error->text);
    return TBX_FAIL(reading->error, "%s: %s%s%s", reading->game->file, reading->key,
                    reading->key[0] ? ": " : "", reading->error->text);
}

bool tbx_reading_refuse(tbx_reading *reading, const char *expected) {
    tbx_value_refuse(tbx_value_at(reading->lua, -1), expected, reading->error);
    return tbx_reading_blame(reading);
}

bool tbx_reading_unknown(tbx_reading *reading, const char *what, const tbx_guess *guess) {
    if (!guess->nearest)
        return TBX_READING_FAIL(reading, "unknown %s \"%.80s\"; the game has none", what, guess->wanted);
    return TBX_READING_FAIL(reading, "unknown %s \"%.80s\"; the nearest known one is \"%s\"", what,
                            guess->wanted, guess->nearest);
}

// Extends the key, by a name or else a place, and returns its old length.
static size_t descend(tbx_reading *reading, const char *name, lua_Integer place) {
    size_t length = strlen(reading->key), room = sizeof reading->key - length;
    if (name)
        snprintf(reading->key + length, room, "%s%.60s", length ? "." : "", name);
    else
        snprintf(reading->key + length, room, "[%lld]", place);
    luaL_checkstack(reading->lua, 8, NULL);
    return length;
}

static bool ascend(tbx_reading *reading, size_t length, int top, bool result) {
    reading->key[length] = 0;
    lua_settop(reading->lua, top);
    return result;
}

// What a metatable would supply could not be listed, and so not checked.
static bool is_plain_table(tbx_reading *reading, const char *expected) {
    if (!lua_istable(reading->lua, -1)) return tbx_reading_refuse(reading, expected);
    if (!lua_getmetatable(reading->lua, -1)) return true;
    lua_pop(reading->lua, 1);
    return TBX_READING_FAIL(reading, "expected %s with no metatable", expected);
}

bool tbx_reading_has(tbx_reading *reading, const char *key) {
    lua_pushstring(reading->lua, key);
    bool present = lua_rawget(reading->lua, -2) != LUA_TNIL;
    lua_pop(reading->lua, 1);
    return present;
}

bool tbx_read_key(tbx_reading *reading, const char *key, tbx_visit *visit, void *context) {
    if (!is_plain_table(reading, "a table")) return false;
    int top = lua_gettop(reading->lua);
    size_t length = descend(reading, key, 0);
    lua_pushstring(reading->lua, key);
    return ascend(reading, length, top, lua_rawget(reading->lua, top) == LUA_TNIL || visit(reading, context));
}

bool tbx_read_keys(tbx_reading *reading, tbx_visit_key *visit, void *context) {
    if (!is_plain_table(reading, "a table")) return false;
    lua_State *lua = reading->lua;
    int table = lua_gettop(lua);
    bool sound = true;
    for (lua_Integer count = tbx_sandbox_push_keys(lua, table), place = 1; sound && place <= count; place++) {
        lua_rawgeti(lua, table + 1, place);
        const char *key = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
        if (!key || !tbx_is_printable(key, lua_rawlen(lua, -1))) {
            sound = tbx_reading_refuse(reading, "names for keys");
            break;
        }
        size_t length = descend(reading, key, 0);
        lua_rawget(lua, table);
        sound = ascend(reading, length, table + 1, visit(reading, key, context));
    }
    lua_settop(lua, table);
    return sound;
}

bool tbx_read_list(tbx_reading *reading, size_t most, tbx_visit *visit, void *context) {
    if (!is_plain_table(reading, "a list")) return false;
    lua_State *lua = reading->lua;
    int list = lua_gettop(lua);
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, list); lua_pop(lua, 1)) count++;
    if (count > most) return TBX_READING_FAIL(reading, "%zu items is past the limit of %zu", count, most);
    for (lua_Integer place = 1; place <= (lua_Integer)count; place++) {
        if (lua_rawgeti(lua, list, place) == LUA_TNIL)
            return TBX_READING_FAIL(reading, "expected a list, with no gaps and no named keys");
        size_t length = descend(reading, NULL, place);
        if (!ascend(reading, length, list, visit(reading, context))) return false;
    }
    return true;
}

bool tbx_read_number(tbx_reading *reading, const tbx_field_def *row, int64_t *out) {
    return tbx_value_convert(tbx_value_at(reading->lua, -1), row, tbx_tick_rate(reading->game), out,
                             reading->error) ||
           tbx_reading_blame(reading);
}

bool tbx_read_coordinate(tbx_reading *reading, void *fixed) {
    return tbx_read_number(reading, &tbx_coordinate_row, fixed);
}

const char *tbx_read_name(tbx_reading *reading, size_t most) {
    const char *name = tbx_value_name(reading->lua, -1, most, reading->error);
    if (!name) tbx_reading_blame(reading);
    return name;
}
