// Walks the table that game.lua returned, and tracks the current key for error messages.
#include "game/table_cursor.h"

#include "sandbox/sandbox.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

bool tbx_cursor_locate_error(tbx_table_cursor *cursor) {
    // The key and the message quote the user's text, and may be truncated inside a UTF-8 character.
    tbx_make_printable(cursor->key);
    tbx_make_printable(cursor->error->text);
    return TBX_FAIL(cursor->error, "%s: %s%s%s", cursor->game->file, cursor->key, cursor->key[0] ? ": " : "",
                    cursor->error->text);
}

bool tbx_cursor_refuse(tbx_table_cursor *cursor, const char *expected) {
    tbx_value_refuse(tbx_value_at(cursor->lua, -1), expected, cursor->error);
    return tbx_cursor_locate_error(cursor);
}

bool tbx_cursor_unknown(tbx_table_cursor *cursor, const char *what, const tbx_suggestion *suggestion) {
    return TBX_CURSOR_FAIL(cursor, "unknown %s \"%.80s\"%s", what, suggestion->wanted,
                           tbx_suggestion_hint(suggestion).text);
}

// Appends a name, or else an index, to the key. Returns the key's previous length.
static size_t descend(tbx_table_cursor *cursor, const char *name, lua_Integer place) {
    size_t length = strlen(cursor->key), room = sizeof cursor->key - length;
    if (name)
        snprintf(cursor->key + length, room, "%s%.60s", length ? "." : "", name);
    else
        snprintf(cursor->key + length, room, "[%lld]", place);
    luaL_checkstack(cursor->lua, 8, NULL);
    return length;
}

static bool ascend(tbx_table_cursor *cursor, size_t length, int top, bool result) {
    cursor->key[length] = 0;
    lua_settop(cursor->lua, top);
    return result;
}

// Metatables are refused, because the keys that they supply cannot be listed and checked.
static bool is_plain_table(tbx_table_cursor *cursor, const char *expected) {
    if (!lua_istable(cursor->lua, -1)) return tbx_cursor_refuse(cursor, expected);
    if (!lua_getmetatable(cursor->lua, -1)) return true;
    lua_pop(cursor->lua, 1);
    return TBX_CURSOR_FAIL(cursor, "expected %s with no metatable", expected);
}

bool tbx_cursor_has(tbx_table_cursor *cursor, const char *key) {
    lua_pushstring(cursor->lua, key);
    bool present = lua_rawget(cursor->lua, -2) != LUA_TNIL;
    lua_pop(cursor->lua, 1);
    return present;
}

bool tbx_read_key(tbx_table_cursor *cursor, const char *key, tbx_visit *visit, void *context) {
    if (!is_plain_table(cursor, "a table")) return false;
    int top = lua_gettop(cursor->lua);
    size_t length = descend(cursor, key, 0);
    lua_pushstring(cursor->lua, key);
    return ascend(cursor, length, top, lua_rawget(cursor->lua, top) == LUA_TNIL || visit(cursor, context));
}

bool tbx_read_keys(tbx_table_cursor *cursor, tbx_visit_key *visit, void *context) {
    if (!is_plain_table(cursor, "a table")) return false;
    lua_State *lua = cursor->lua;
    int table = lua_gettop(lua);
    bool sound = true;
    for (lua_Integer count = tbx_sandbox_push_keys(lua, table), place = 1; sound && place <= count; place++) {
        lua_rawgeti(lua, table + 1, place);
        const char *key = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
        if (!key || !tbx_is_printable(key, lua_rawlen(lua, -1))) {
            sound = tbx_cursor_refuse(cursor, "names for keys");
            break;
        }
        size_t length = descend(cursor, key, 0);
        lua_rawget(lua, table);
        sound = ascend(cursor, length, table + 1, visit(cursor, key, context));
    }
    lua_settop(lua, table);
    return sound;
}

bool tbx_read_list(tbx_table_cursor *cursor, size_t most, tbx_visit *visit, void *context) {
    if (!is_plain_table(cursor, "a list")) return false;
    lua_State *lua = cursor->lua;
    int list = lua_gettop(lua);
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, list); lua_pop(lua, 1)) count++;
    if (count > most) return TBX_CURSOR_FAIL(cursor, "%zu items is past the limit of %zu", count, most);
    for (lua_Integer place = 1; place <= (lua_Integer)count; place++) {
        if (lua_rawgeti(lua, list, place) == LUA_TNIL)
            return TBX_CURSOR_FAIL(cursor, "expected a list, with no gaps and no named keys");
        size_t length = descend(cursor, NULL, place);
        if (!ascend(cursor, length, list, visit(cursor, context))) return false;
    }
    return true;
}

bool tbx_read_number(tbx_table_cursor *cursor, const tbx_field_def *row, int64_t *out) {
    return tbx_value_convert(tbx_value_at(cursor->lua, -1), row, tbx_tick_rate(cursor->game), out,
                             cursor->error) ||
           tbx_cursor_locate_error(cursor);
}

bool tbx_read_coordinate(tbx_table_cursor *cursor, void *fixed) {
    return tbx_read_number(cursor, &tbx_coordinate_row, fixed);
}

const char *tbx_read_name(tbx_table_cursor *cursor, size_t most) {
    const char *name = tbx_value_name(cursor->lua, -1, most, cursor->error);
    if (!name) tbx_cursor_locate_error(cursor);
    return name;
}
