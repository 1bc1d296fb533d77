// `player.saved`: an ordinary table, which is unpacked when a rule first uses it and packed when the match
// asks. JSON has only strings for keys, so outside a list the key 3 is packed as "[3]". A string that already
// looks like that gets one more opening bracket.
#include "rules/binding.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// How many opening brackets the key has before a whole number and one closing bracket, or else 0.
static size_t count_brackets(const char *key, lua_Integer *number) {
    size_t count = strspn(key, "[");
    if (count == 0) return 0;
    char written[32];
    *number = strtoll(key + count, NULL, 10);
    snprintf(written, sizeof written, "%lld]", (long long)*number);
    return strcmp(key + count, written) == 0 ? count : 0;
}

static void unpack_key(lua_State *lua, tbx_span packed) {
    lua_Integer number;
    const char *key = lua_pushlstring(lua, (const char *)packed.data, packed.size);
    size_t brackets = count_brackets(key, &number);
    if (brackets == 0) return;
    if (brackets == 1)
        lua_pushinteger(lua, number);
    else
        lua_pushstring(lua, key + 1);
    lua_remove(lua, -2);
}

// The value has passed tbx_check_saved. A null in a list is false, since a list with holes has no sure
// length.
static void unpack(lua_State *lua, tbx_reader *reader, bool in_list) {
    tbx_msgpack_item item = tbx_read_item(reader);
    bool is_list = item.type == TBX_MSGPACK_ARRAY;
    tbx_sandbox_charge(lua, item.type >= TBX_MSGPACK_ARRAY ? 6 : 2);
    switch (item.type) {
    case TBX_MSGPACK_NIL: in_list ? lua_pushboolean(lua, false) : lua_pushnil(lua); return;
    case TBX_MSGPACK_BOOL: lua_pushboolean(lua, item.whole != 0); return;
    case TBX_MSGPACK_INT: lua_pushinteger(lua, item.whole); return;
    case TBX_MSGPACK_REAL: lua_pushnumber(lua, item.real); return;
    case TBX_MSGPACK_STRING: lua_pushlstring(lua, (const char *)item.bytes.data, item.bytes.size); return;
    default: break;
    }
    luaL_checkstack(lua, 4, NULL);
    lua_createtable(lua, is_list ? (int)item.whole : 0, is_list ? 0 : (int)item.whole);
    for (int64_t place = 1; place <= item.whole; place++) {
        if (is_list)
            lua_pushinteger(lua, place);
        else
            unpack_key(lua, tbx_read_string(reader));
        unpack(lua, reader, is_list);
        lua_rawset(lua, -3);
    }
}

// Pops the table.
static void keep_table(lua_State *lua, tbx_entity *entity) {
    tbx_match *match = tbx_match_of(lua);
    tbx_push_entity(lua, entity);
    lua_insert(lua, -2);
    lua_setiuservalue(lua, -2, TBX_USER_SAVED);
    lua_pop(lua, 1);
    entity->player->uses_saved = match->uses_saved = match->has_secrets = true;
    entity->player->saved_line = tbx_binding_of(lua)->rule_line;
}

void tbx_push_saved(lua_State *lua, tbx_entity *entity) {
    const tbx_player *player = entity->player;
    if (!player) {
        lua_pushnil(lua);
        return;
    }
    if (player->uses_saved) {
        tbx_push_entity(lua, entity);
        lua_getiuservalue(lua, -1, TBX_USER_SAVED);
    } else if (player->saved.count > 0) {
        unpack(lua, &(tbx_reader){{player->saved.items, player->saved.count}}, false);
    } else {
        lua_newtable(lua);
    }
    lua_pushvalue(lua, -1);
    keep_table(lua, entity);
}

void tbx_set_saved(lua_State *lua, tbx_entity *entity, int table) {
    if (!entity->player)
        tbx_raise(lua, "only a player has `saved`; your own values go in an entity's `data`");
    tbx_check_table(lua, table, "saved");
    lua_pushvalue(lua, table);
    keep_table(lua, entity);
}

void tbx_push_account(lua_State *lua, tbx_entity *entity) {
    const char *account = entity->player && entity->player->account[0] ? entity->player->account : NULL;
    tbx_match_of(lua)->has_secrets |= account != NULL;
    lua_pushstring(lua, account);
}

typedef struct {
    tbx_writer writer;
    int depth;
    int tables[TBX_MAX_SAVED_DEPTH],
        keys[TBX_MAX_SAVED_DEPTH]; // stack indices of the way to the current value
} packing;

static _Noreturn void refuse(lua_State *lua, const packing *pack, const char *reason) {
    tbx_error path = {"player.saved"};
    for (int depth = 0; depth < pack->depth; depth++) {
        int key = pack->keys[depth];
        if (lua_isinteger(lua, key))
            tbx_error_set(&path, "%s[%lld]", path.text, (long long)lua_tointeger(lua, key));
        else
            tbx_error_set(&path, "%s.%.40s", path.text, lua_tostring(lua, key));
    }
    tbx_make_printable(path.text);
    tbx_raise(lua, "%s: %s", path.text, reason);
}

static const char *check_text(lua_State *lua, packing *pack, int index, size_t *size) {
    const char *text = lua_tolstring(lua, index, size);
    tbx_sandbox_charge(lua, tbx_min((int64_t)*size, TBX_MAX_SAVED) / 16);
    if (*size <= TBX_MAX_SAVED && !tbx_is_saved_text(text, *size))
        refuse(lua, pack, "text can be saved only if it is UTF-8, with no zero byte");
    return text;
}

static void pack_key(lua_State *lua, packing *pack, int index) {
    int top = lua_gettop(lua);
    size_t size;
    lua_Integer number;
    if (lua_isinteger(lua, index))
        lua_pushfstring(lua, "[%I]", lua_tointeger(lua, index));
    else if (lua_type(lua, index) != LUA_TSTRING)
        refuse(lua, pack, "a key can be saved only if it is a string or a whole number");
    else if (count_brackets(check_text(lua, pack, index, &size), &number) > 0)
        lua_pushfstring(lua, "[%s", lua_tostring(lua, index));
    const char *key = lua_tolstring(lua, -1, &size);
    tbx_write_string(&pack->writer, key, size);
    lua_settop(lua, top);
}

static void pack_value(lua_State *lua, packing *pack);

static void pack_table(lua_State *lua, packing *pack) {
    int table = lua_gettop(lua), keys = table + 1, depth = pack->depth;
    for (int outer = 0; outer < depth; outer++)
        if (lua_rawequal(lua, table, pack->tables[outer]))
            refuse(lua, pack, "a table that contains itself cannot be saved");
    if (depth == TBX_MAX_SAVED_DEPTH)
        refuse(lua, pack, lua_pushfstring(lua, "nested past the limit of %d tables", TBX_MAX_SAVED_DEPTH));
    lua_Integer count = tbx_sandbox_push_keys(lua, table);
    bool is_list = count > 0 && depth > 0;
    for (lua_Integer place = 1; is_list && place <= count; place++, lua_pop(lua, 1))
        is_list = lua_rawgeti(lua, keys, place) == LUA_TNUMBER && lua_tonumber(lua, -1) == (lua_Number)place;

    (is_list ? tbx_write_array : tbx_write_map)(&pack->writer, (size_t)count);
    pack->tables[depth] = table;
    pack->keys[depth] = keys + 1;
    for (lua_Integer place = 1; place <= count; place++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, place);
        if (!is_list) pack_key(lua, pack, keys + 1);
        lua_pushvalue(lua, keys + 1);
        lua_rawget(lua, table);
        pack->depth++;
        pack_value(lua, pack);
        pack->depth--;
    }
}

// Packs the value on top of the stack. A float stays one, even where it is whole.
static void pack_value(lua_State *lua, packing *pack) {
    int type = lua_type(lua, -1);
    size_t size;
    uint32_t id;
    tbx_sandbox_charge(lua, 3);
    if (type == LUA_TTABLE) {
        pack_table(lua, pack);
    } else if (type == LUA_TSTRING) {
        const char *text = check_text(lua, pack, -1, &size);
        tbx_write_string(&pack->writer, text, size);
    } else if (type == LUA_TBOOLEAN) {
        tbx_write_bool(&pack->writer, lua_toboolean(lua, -1));
    } else if (lua_isinteger(lua, -1)) {
        tbx_write_int(&pack->writer, lua_tointeger(lua, -1));
    } else if (type == LUA_TNUMBER) {
        if (!isfinite(lua_tonumber(lua, -1))) refuse(lua, pack, "a number can be saved only if it is finite");
        tbx_write_real(&pack->writer, lua_tonumber(lua, -1));
    } else {
        refuse(lua, pack,
               tbx_is_entity(lua, -1, &id)
                   ? "an entity cannot be saved"
                   : lua_pushfstring(lua, "a %s cannot be saved", luaL_typename(lua, -1)));
    }
    if (pack->writer.overflowed)
        refuse(lua, pack, lua_pushfstring(lua, "past the limit of %d bytes of saved values", TBX_MAX_SAVED));
}

void tbx_pack_saved(lua_State *lua, void *context) {
    tbx_player *player = context;
    uint8_t buffer[TBX_MAX_SAVED];
    packing pack = {TBX_WRITER(buffer)};
    tbx_binding_of(lua)->rule_line = player->saved_line;
    tbx_push_entity(lua, tbx_player_entity(tbx_match_of(lua), player));
    lua_getiuservalue(lua, -1, TBX_USER_SAVED);
    pack_value(lua, &pack);

    size_t size = pack.writer.size;
    bool stays_empty = size == 1 && player->saved.count == 0;
    if (stays_empty || (size == player->saved.count && memcmp(buffer, player->saved.items, size) == 0))
        return;
    tbx_bytes_assign(&player->saved, buffer, size);
    player->saved_changes++;
}
