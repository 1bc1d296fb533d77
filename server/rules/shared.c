// `shared`: values on an entity or the match that clients are told. They are kept as clients get them,
// packed, so nothing has to look for changes.
#include "rules/binding.h"
#include "wire/control.h"

#include <string.h>

static const char CLASS[] = "shared values";

void tbx_push_shared(lua_State *lua, tbx_entity *entity) {
    *(tbx_ref *)lua_newuserdatauv(lua, sizeof(tbx_ref), 0) = tbx_world_ref(&tbx_match_of(lua)->world, entity);
    luaL_setmetatable(lua, CLASS);
}

static tbx_entity *owner_of(lua_State *lua) {
    const tbx_ref *ref = luaL_checkudata(lua, 1, CLASS);
    tbx_entity *entity = tbx_world_find(&tbx_match_of(lua)->world, *ref);
    if (ref->id && !entity) tbx_raise(lua, "stale handle: entity %u no longer exists", ref->id);
    return entity;
}

static tbx_bytes *values_of(lua_State *lua) {
    tbx_entity *entity = owner_of(lua);
    tbx_bytes *values = entity ? &entity->values : &tbx_match_of(lua)->values;
    tbx_sandbox_charge(lua, 5 + (int64_t)values->count / 4);
    return values;
}

static tbx_span span_of(const tbx_bytes *values) {
    return (tbx_span){values->items, values->count};
}

static int get(lua_State *lua) {
    tbx_push_packed(lua, tbx_find_value(span_of(values_of(lua)), luaL_checkstring(lua, 2)));
    return 1;
}

static int set(lua_State *lua) {
    tbx_entity *entity = owner_of(lua);
    tbx_bytes *values = values_of(lua);
    const char *key = tbx_check_name(lua, 2, "a shared value's key", TBX_MAX_NAME);
    // A change inside a table would go unnoticed.
    if (lua_istable(lua, 3))
        tbx_raise(lua, "shared.%s: expected a number, a string, a boolean or an entity, found a table", key);

    uint8_t buffer[TBX_MAX_DATA];
    tbx_writer writer = {buffer, entity ? TBX_MAX_ENTITY_DATA : TBX_MAX_DATA};
    tbx_reader reader = tbx_reader_of(span_of(values));
    size_t old_pairs = tbx_read_map(&reader),
           pairs = old_pairs + !lua_isnil(lua, 3) - (tbx_find_value(span_of(values), key).size > 0);
    if (pairs > 0) tbx_write_map(&writer, pairs);
    // In the order of their keys, so that the same values always give the same bytes.
    bool placed = lua_isnil(lua, 3);
    for (size_t pair = 0; pair <= old_pairs; pair++) {
        char other[TBX_MAX_NAME + 1];
        tbx_span_copy(other, sizeof other, tbx_read_string(&reader));
        tbx_span value = tbx_read_packed(&reader, 1);
        int order = pair == old_pairs ? -1 : strcmp(key, other);
        if (!placed && order <= 0) {
            tbx_write_text(&writer, key);
            tbx_pack_value(lua, 3, &writer);
            placed = true;
        }
        if (pair == old_pairs || order == 0) continue;
        tbx_write_text(&writer, other);
        tbx_write_packed(&writer, value.data, value.size);
    }
    if (writer.overflowed)
        tbx_raise(lua, "shared.%s: past the limit of %zu bytes of shared values", key, writer.capacity);
    tbx_bytes_assign(values, buffer, writer.size);
    if (entity) entity->revision++;
    return 0;
}

// Goes over a copy, with the sandbox's own `next`.
static int iterate(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "next");
    tbx_push_packed(lua, span_of(values_of(lua)));
    if (lua_istable(lua, -1)) return 2;
    lua_pop(lua, 1);
    lua_newtable(lua);
    return 2;
}

void tbx_open_shared(lua_State *lua) {
    static const luaL_Reg metamethods[] = {
        {"__index", get}, {"__newindex", set}, {"__pairs", iterate}, {NULL, NULL}};
    tbx_define_class(lua, CLASS, metamethods, NULL, NULL);
    lua_getglobal(lua, "next");
    lua_setfield(lua, LUA_REGISTRYINDEX, "next");
}
