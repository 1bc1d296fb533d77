// A hash of a table's contents, which shows whether it has changed for a fraction of the cost of packing it.
#include "rules/binding.h"

#include <string.h>

// Both are past what can be packed for a client.
enum { MAX_DEPTH = 32, MAX_BYTES = 2 * TBX_MAX_PRIVATE_DATA };

static uint64_t hash_text(const char *text, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, text + at, size - at < sizeof word ? size - at : sizeof word);
        hash = tbx_hash(hash, word);
    }
    return hash;
}

// `room` counts down by no more than the packed size. Pairs are summed, since their order is not fixed.
static uint64_t hash_value(lua_State *lua, int index, int depth, int64_t *room) {
    int type = lua_type(lua, index);
    uint64_t hash = (uint64_t)lua_toboolean(lua, index);
    uint32_t id;
    if (type == LUA_TSTRING) {
        size_t size;
        const char *text = lua_tolstring(lua, index, &size);
        *room -= (int64_t)size / 8;
        if (*room >= 0) hash = hash_text(text, size);
    } else if (lua_isinteger(lua, index)) {
        hash = tbx_hash(0, (uint64_t)lua_tointeger(lua, index));
    } else if (type == LUA_TNUMBER) {
        memcpy(&hash, &(double){lua_tonumber(lua, index)}, sizeof hash);
    } else if (type == LUA_TTABLE) {
        luaL_checkstack(lua, 4, NULL);
        if (depth == MAX_DEPTH) *room = -1;
        int top = lua_gettop(lua);
        for (lua_pushnil(lua); *room >= 0 && tbx_sandbox_next(lua, index); lua_pop(lua, 1), --*room) {
            uint64_t key = hash_value(lua, top + 1, depth + 1, room);
            hash += tbx_hash(tbx_hash(0, key), hash_value(lua, top + 2, depth + 1, room));
        }
        lua_settop(lua, top);
    } else if (type == LUA_TUSERDATA && tbx_is_entity(lua, index, &id)) {
        hash = (uint64_t)id << 1;
    }
    return tbx_hash(tbx_hash(0, (uint64_t)type), hash);
}

bool tbx_fingerprint(lua_State *lua, int index, uint64_t *fingerprint) {
    int64_t room = MAX_BYTES;
    *fingerprint = hash_value(lua, lua_absindex(lua, index), 0, &room);
    tbx_sandbox_charge(lua, 10 + 2 * (MAX_BYTES - tbx_max(room, 0)));
    return room >= 0;
}
