// Converts between Lua values and the msgpack that is exchanged with clients.
#include "binding/binding.h"

#include "text/printable.h"

#include <math.h>

// Output may nest deeper than input, so that a rule can wrap a client's data in its own tables and send it
// on.
enum { MAX_DEPTH_IN = 8, MAX_DEPTH_OUT = 16 };

typedef struct {
    tbx_writer *writer;
    const char *holder, *key; // of a member of `shared` or `private`; otherwise NULL
} packer;

static _Noreturn void refuse(lua_State *lua, const packer *to, const char *reason) {
    if (to->key) tbx_raise(lua, "%s.%s: %s", to->holder, to->key, reason);
    tbx_raise(lua, "%s", reason);
}

static void pack(lua_State *lua, int index, const packer *to, int depth);

// The last of the sorted keys, if all are places in a list; otherwise 0.
static lua_Integer list_length(lua_State *lua, int keys, lua_Integer count) {
    lua_Integer last = 1;
    for (lua_Integer place = 1; last > 0 && place <= count; place++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, keys, place);
        last = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : 0;
    }
    return count > 0 && last > 0 ? last : 0;
}

// A member's list may have holes, since rules change it in place, and is still a list when it is empty.
static void pack_table(lua_State *lua, int table, const packer *to, int depth) {
    luaL_checkstack(lua, 8, NULL);
    if (depth == MAX_DEPTH_OUT)
        refuse(lua, to,
               lua_pushfstring(lua, "data for clients is nested past the limit of %d tables", MAX_DEPTH_OUT));
    tbx_unwrap_constant(lua, table);
    lua_Integer count = tbx_sandbox_push_keys(lua, table);
    int keys = lua_gettop(lua);
    lua_Integer length = list_length(lua, keys, count);
    bool is_list = to->key ? length > 0 || count == 0 : length > 0 && length == count;
    if (is_list) count = tbx_min(length, UINT16_MAX);

    (is_list ? tbx_write_array : tbx_write_map)(to->writer, (size_t)count);
    for (lua_Integer place = 1; place <= count && !to->writer->overflowed; place++, lua_pop(lua, 1)) {
        if (is_list)
            lua_pushinteger(lua, place);
        else if (lua_rawgeti(lua, keys, place) == LUA_TSTRING)
            pack(lua, keys + 1, to, depth + 1);
        else
            refuse(lua, to, "a table for clients is a list, or has only strings for keys");
        lua_rawget(lua, table);
        pack(lua, keys + 1, to, depth + 1);
    }
    lua_pop(lua, 1);
}

// A string that is not UTF-8 would break clients that decode it.
static void pack_string(lua_State *lua, int index, tbx_writer *writer) {
    size_t size;
    const char *text = lua_tolstring(lua, index, &size);
    tbx_sandbox_charge(lua, tbx_min((int64_t)size, TBX_MAX_DATA) / 8);
    if (size <= writer->capacity && tbx_is_utf8(text, size))
        tbx_write_string(writer, text, size);
    else
        tbx_write_binary(writer, text, size);
}

static void pack_number(lua_State *lua, int index, const packer *to) {
    int is_whole;
    lua_Integer whole = lua_tointegerx(lua, index, &is_whole);
    if (is_whole)
        tbx_write_int(to->writer, whole);
    else if (isfinite(lua_tonumber(lua, index)))
        tbx_write_real(to->writer, lua_tonumber(lua, index));
    else
        refuse(lua, to, "a number for clients must be finite");
}

static void pack(lua_State *lua, int index, const packer *to, int depth) {
    uint32_t id;
    tbx_sandbox_charge(lua, 8);
    switch (lua_type(lua, index)) {
    case LUA_TNIL: tbx_write_nil(to->writer); break;
    case LUA_TBOOLEAN: tbx_write_bool(to->writer, lua_toboolean(lua, index)); break;
    case LUA_TSTRING: pack_string(lua, index, to->writer); break;
    case LUA_TTABLE: pack_table(lua, index, to, depth); break;
    case LUA_TNUMBER: pack_number(lua, index, to); break;
    default:
        if (!tbx_is_entity(lua, index, &id))
            refuse(lua, to,
                   lua_pushfstring(lua, "a %s cannot be sent to clients", luaL_typename(lua, index)));
        tbx_write_int(to->writer, id);
    }
}

void tbx_pack_value(lua_State *lua, int index, tbx_writer *writer) {
    pack(lua, lua_absindex(lua, index), &(packer){writer}, 0);
}

void tbx_pack_member(lua_State *lua, int index, tbx_writer *writer, const char *holder, const char *key) {
    pack(lua, lua_absindex(lua, index), &(packer){writer, holder, key}, 1);
}

const char *tbx_read_event_arguments(lua_State *lua, int name_at, tbx_writer *data) {
    const char *name = tbx_check_name(lua, name_at, "an event's name", TBX_MAX_NAME);
    if (!lua_isnoneornil(lua, name_at + 1)) tbx_pack_value(lua, name_at + 1, data);
    if (data->overflowed)
        tbx_raise(lua, "%s: past the limit of %d bytes of data for an event", name, TBX_MAX_DATA);
    // The event is queued for every client, so it is charged for far more than the work done here.
    tbx_sandbox_charge(lua, 200 + 4 * (int64_t)data->size);
    return name;
}

static void unpack(lua_State *lua, tbx_reader *reader, int depth);

static void unpack_table(lua_State *lua, tbx_reader *reader, tbx_msgpack_item head, int depth) {
    bool is_map = head.type == TBX_MSGPACK_MAP;
    if (depth == MAX_DEPTH_IN) {
        tbx_read_packed(reader, (size_t)head.whole * (is_map ? 2 : 1));
        lua_pushnil(lua);
        return;
    }
    luaL_checkstack(lua, 4, NULL);
    tbx_sandbox_charge(lua, 5);
    lua_newtable(lua);
    for (int64_t place = 1; place <= head.whole; place++) {
        if (is_map)
            unpack(lua, reader, depth + 1);
        else
            lua_pushinteger(lua, place);
        unpack(lua, reader, depth + 1);
        // The length of a list with holes is not the same in every process.
        if (!is_map && lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
            lua_pushboolean(lua, false);
        }
        if (!is_map || lua_type(lua, -2) == LUA_TSTRING)
            lua_rawset(lua, -3);
        else
            lua_pop(lua, 2);
    }
}

// A client's data must never raise an error, here or when a rule sends it on, so an invalid value becomes
// nil.
static void unpack(lua_State *lua, tbx_reader *reader, int depth) {
    tbx_msgpack_item item = tbx_read_item(reader);
    tbx_sandbox_charge(lua, 4);
    if (item.type == TBX_MSGPACK_BOOL)
        lua_pushboolean(lua, item.whole != 0);
    else if (item.type == TBX_MSGPACK_INT)
        lua_pushinteger(lua, item.whole);
    else if (item.type == TBX_MSGPACK_REAL && isfinite(item.real))
        lua_pushnumber(lua, item.real);
    else if (item.bytes.data)
        lua_pushlstring(lua, (const char *)item.bytes.data, item.bytes.size);
    else if (item.type >= TBX_MSGPACK_ARRAY)
        unpack_table(lua, reader, item, depth);
    else
        lua_pushnil(lua);
}

void tbx_push_packed(lua_State *lua, tbx_span packed) {
    tbx_reader reader = tbx_reader_of(packed);
    unpack(lua, &reader, 0);
}
