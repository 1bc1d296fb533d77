// `shared`: values on an entity or the match that are sent to clients. They are stored already packed, so
// nothing has to scan them for changes.
#include "rules/binding.h"
#include "wire/control.h"

#include <string.h>

static const char CLASS[] = "shared values";

void tbx_push_shared(lua_State *lua, tbx_entity *entity) {
    tbx_sandbox_charge(lua, 5);
    *(tbx_ref *)lua_newuserdatauv(lua, sizeof(tbx_ref), 0) = tbx_world_ref(&tbx_match_of(lua)->world, entity);
    luaL_setmetatable(lua, CLASS);
}

static tbx_entity *owner_of(lua_State *lua) {
    const tbx_ref *ref = luaL_checkudata(lua, 1, CLASS);
    tbx_entity *entity = tbx_world_find(&tbx_match_of(lua)->world, *ref);
    if (ref->id && !entity) tbx_raise(lua, "stale handle: entity %u no longer exists", ref->id);
    return entity;
}

static tbx_bytes *values_of(lua_State *lua, tbx_entity *entity) {
    return entity ? &entity->values : &tbx_match_of(lua)->values;
}

static tbx_span span_of(const tbx_bytes *values) {
    return (tbx_span){values->items, values->count};
}

// The packed pairs before and after a key. Pairs are sorted by key, so that the same values always give the
// same bytes.
typedef struct {
    size_t others;
    tbx_span before, value, after;
} split;

static split split_at(lua_State *lua, const tbx_bytes *values, const char *key) {
    tbx_reader reader = tbx_reader_of(span_of(values));
    split parts = {.others = tbx_read_map(&reader)};
    tbx_sandbox_charge(lua, 5 + 2 * (int64_t)parts.others);
    parts.before = parts.after = reader.rest;
    for (; reader.rest.size > 0; parts.after = reader.rest) {
        char other[TBX_MAX_NAME + 1];
        tbx_span_copy(other, sizeof other, tbx_read_string(&reader));
        tbx_span value = tbx_read_packed(&reader, 1);
        int order = strcmp(key, other);
        if (order < 0) break;
        if (order > 0) continue;
        parts.before.size -= parts.after.size;
        return (split){parts.others - 1, parts.before, value, reader.rest};
    }
    parts.before.size -= parts.after.size;
    return parts;
}

static int get(lua_State *lua) {
    const tbx_bytes *values = values_of(lua, owner_of(lua));
    tbx_push_packed(lua, split_at(lua, values, luaL_checkstring(lua, 2)).value);
    return 1;
}

static const char *check_key(lua_State *lua, int index) {
    return tbx_check_name(lua, index, "a shared value's key", TBX_MAX_NAME);
}

static void write_pair(lua_State *lua, const char *key, int value, tbx_writer *writer) {
    // Tables are refused, because a change inside one would go unnoticed.
    if (lua_istable(lua, value))
        tbx_raise(lua, "shared.%s: expected a number, a string, a boolean or an entity, found a table", key);
    tbx_write_text(writer, key);
    tbx_pack_value(lua, value, writer);
}

static void check_room(lua_State *lua, const char *key, const tbx_writer *writer) {
    if (writer->overflowed)
        tbx_raise(lua, "shared.%s: past the limit of %zu bytes of shared values", key, writer->capacity);
}

static size_t room_on(const tbx_entity *entity) {
    return entity ? TBX_MAX_ENTITY_DATA : TBX_MAX_DATA;
}

static void store(lua_State *lua, tbx_entity *entity, const tbx_writer *packed) {
    tbx_bytes *values = values_of(lua, entity);
    if (values->count == packed->size &&
        (!packed->size || memcmp(values->items, packed->data, packed->size) == 0))
        return;
    tbx_bytes_assign(values, packed->data, packed->size);
    if (entity) entity->revision++;
}

static int set(lua_State *lua) {
    tbx_entity *entity = owner_of(lua);
    const char *key = check_key(lua, 2);
    split parts = split_at(lua, values_of(lua, entity), key);
    bool adds = !lua_isnil(lua, 3);

    uint8_t buffer[TBX_MAX_DATA];
    tbx_writer writer = {buffer, room_on(entity)};
    if (parts.others > 0 || adds) tbx_write_map(&writer, parts.others + adds);
    if (parts.before.size) tbx_write_packed(&writer, parts.before.data, parts.before.size);
    if (adds) write_pair(lua, key, 3, &writer);
    if (parts.after.size) tbx_write_packed(&writer, parts.after.data, parts.after.size);
    check_room(lua, key, &writer);
    store(lua, entity, &writer);
    return 0;
}

void tbx_pack_shared(lua_State *lua, int table, tbx_writer *writer) {
    tbx_check_table(lua, table, "shared");
    lua_Integer count = tbx_sandbox_push_keys(lua, table);
    if (count > 0) tbx_write_map(writer, (size_t)count);
    for (lua_Integer place = 1; place <= count; place++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, -1, place);
        const char *key = check_key(lua, -1);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        write_pair(lua, key, -1, writer);
        check_room(lua, key, writer);
    }
    lua_pop(lua, 1);
}

void tbx_set_shared(lua_State *lua, tbx_entity *entity, int table) {
    uint8_t buffer[TBX_MAX_DATA];
    tbx_writer writer = {buffer, room_on(entity)};
    tbx_pack_shared(lua, table, &writer);
    store(lua, entity, &writer);
}

// Iterates over a copy, with the sandbox's own `next`.
static int iterate(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "next");
    tbx_push_packed(lua, span_of(values_of(lua, owner_of(lua))));
    if (lua_istable(lua, -1)) return 2;
    lua_pop(lua, 1);
    lua_newtable(lua);
    return 2;
}

void tbx_open_shared(lua_State *lua) {
    static const luaL_Reg metamethods[] = {
        {"__index", get}, {"__newindex", set}, {"__pairs", iterate}, {NULL, NULL}};
    lua_newtable(lua);
    tbx_define_class(lua, CLASS, metamethods);
    lua_getglobal(lua, "next");
    lua_setfield(lua, LUA_REGISTRYINDEX, "next");
}
