// `shared` and `private`: values on an entity or the match that are sent to clients. They are stored already
// packed, so nothing has to scan them for changes. A value that is a table also stays in Lua, as itself, and
// is packed again at the end of a tick in which it changed.
#include "rules/binding.h"
#include "wire/control.h"

#include <string.h>

static const char CLASS[] = "shared values";

// Whose values they are. With no entity, the match's.
typedef struct {
    tbx_entity *entity;
    bool is_private;
} holder;

typedef struct {
    tbx_ref owner;
    bool is_private;
} handle;

// The items of a holder's record in `value_tables`: its entity's id, the fingerprint of its tables as they
// were last packed, and those tables by key.
enum { RECORD_ID = 1, RECORD_FINGERPRINT, RECORD_TABLES };

static void push_handle(lua_State *lua, holder of) {
    tbx_sandbox_charge(lua, 5);
    *(handle *)lua_newuserdatauv(lua, sizeof(handle), 0) =
        (handle){tbx_world_ref(&tbx_match_of(lua)->world, of.entity), of.is_private};
    luaL_setmetatable(lua, CLASS);
}

static holder check_holder(lua_State *lua) {
    const handle *given = luaL_checkudata(lua, 1, CLASS);
    tbx_entity *entity = tbx_world_find(&tbx_match_of(lua)->world, given->owner);
    if (given->owner.id && !entity)
        tbx_raise(lua, "stale handle: entity %u no longer exists", given->owner.id);
    return (holder){entity, given->is_private};
}

static tbx_bytes *values_of(lua_State *lua, holder of) {
    if (!of.entity) return &tbx_match_of(lua)->values;
    return of.is_private ? &of.entity->player->private_values : &of.entity->values;
}

static tbx_span packed_of(lua_State *lua, holder of) {
    return (tbx_span){values_of(lua, of)->items, values_of(lua, of)->count};
}

static const char *name_of(holder of) {
    return of.is_private ? "private" : "shared";
}

static size_t room_of(holder of) {
    return of.is_private ? TBX_MAX_PRIVATE_DATA : of.entity ? TBX_MAX_ENTITY_DATA : TBX_MAX_DATA;
}

static lua_Integer place_of(lua_State *lua, holder of) {
    return of.entity ? 2 * (1 + (of.entity - tbx_match_of(lua)->world.entities.items)) + of.is_private : 0;
}

// Pops the holder's tables by key, or nil for none.
static void set_tables(lua_State *lua, holder of) {
    tbx_binding *binding = tbx_binding_of(lua);
    bool any = lua_istable(lua, -1);
    binding->rules.has_value_tables |= any;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->value_tables);
    if (any) {
        tbx_sandbox_charge(lua, 10);
        lua_createtable(lua, RECORD_TABLES, 0);
        lua_pushinteger(lua, of.entity ? of.entity->id : 0);
        lua_rawseti(lua, -2, RECORD_ID);
        lua_pushvalue(lua, -3);
        lua_rawseti(lua, -2, RECORD_TABLES);
    } else {
        lua_pushnil(lua);
    }
    lua_rawseti(lua, -2, place_of(lua, of));
    lua_pop(lua, 2);
}

// Pushes the holder's tables by key, or nil. Returns whether it has any.
static bool push_tables(lua_State *lua, holder of) {
    int top = lua_gettop(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->value_tables);
    bool found = lua_rawgeti(lua, -1, place_of(lua, of)) == LUA_TTABLE && lua_rawgeti(lua, -1, RECORD_ID) &&
                 lua_tointeger(lua, -1) == (of.entity ? of.entity->id : 0);
    if (found)
        lua_rawgeti(lua, -2, RECORD_TABLES);
    else
        lua_pushnil(lua);
    lua_replace(lua, top + 1);
    lua_settop(lua, top + 1);
    return found;
}

// Keeps the value under its key if it is a table, and forgets the table that was there.
static void keep_table(lua_State *lua, holder of, const char *key, int value) {
    bool is_table = lua_istable(lua, value);
    if (!push_tables(lua, of) && is_table) {
        lua_newtable(lua);
        lua_replace(lua, -2);
    }
    if (lua_istable(lua, -1)) {
        if (is_table)
            lua_pushvalue(lua, value);
        else
            lua_pushnil(lua);
        lua_setfield(lua, -2, key);
    }
    if (is_table)
        set_tables(lua, of); // which also forgets the fingerprint
    else
        lua_pop(lua, 1);
}

// The packed pairs before and after a key. Pairs are sorted by key, so that the same values always give the
// same bytes.
typedef struct {
    size_t others;
    tbx_span before, value, after;
} split;

static split split_at(lua_State *lua, tbx_span packed, const char *key) {
    tbx_reader reader = tbx_reader_of(packed);
    split parts = {.others = tbx_read_map(&reader)};
    tbx_sandbox_charge(lua, 5 + 2 * (int64_t)parts.others);
    if (tbx_binding_of(lua)->rules.has_value_tables) tbx_sandbox_charge(lua, (int64_t)packed.size / 8);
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
    holder of = check_holder(lua);
    const char *key = luaL_checkstring(lua, 2);
    if (push_tables(lua, of) && lua_getfield(lua, -1, key) == LUA_TTABLE)
        tbx_sandbox_charge(lua, 7);
    else
        tbx_push_packed(lua, split_at(lua, packed_of(lua, of), key).value);
    return 1;
}

static const char *check_key(lua_State *lua, holder of, int index) {
    return tbx_check_name(lua, index, of.is_private ? "a private value's key" : "a shared value's key",
                          TBX_MAX_NAME);
}

static void write_pair(lua_State *lua, holder of, const char *key, int value, tbx_writer *writer) {
    tbx_write_text(writer, key);
    tbx_pack_member(lua, value, writer, name_of(of), key);
}

static void check_room(lua_State *lua, holder of, const char *key, const tbx_writer *writer) {
    if (writer->overflowed)
        tbx_raise(lua, "%s.%s: past the limit of %zu bytes of %s values", name_of(of), key, writer->capacity,
                  name_of(of));
}

static void store(lua_State *lua, holder of, tbx_span packed) {
    tbx_bytes *values = values_of(lua, of);
    tbx_match_of(lua)->has_secrets |= of.is_private;
    if (values->count == packed.size &&
        (!packed.size || memcmp(values->items, packed.data, packed.size) == 0))
        return;
    tbx_bytes_assign(values, packed.data, packed.size);
    if (of.entity && !of.is_private) of.entity->revision++;
}

// Pushes a new table of the holder's values.
static void push_copy(lua_State *lua, holder of) {
    tbx_reader reader = tbx_reader_of(packed_of(lua, of));
    push_tables(lua, of);
    int tables = lua_gettop(lua);
    lua_newtable(lua);
    size_t count = tbx_read_map(&reader);
    tbx_sandbox_charge(lua, count ? 9 : 4);
    for (; count > 0; count--) {
        tbx_push_packed(lua, tbx_read_packed(&reader, 1));
        tbx_span value = tbx_read_packed(&reader, 1);
        lua_pushvalue(lua, -1);
        if (!lua_istable(lua, tables) || lua_rawget(lua, tables) != LUA_TTABLE) {
            lua_pop(lua, 1);
            tbx_push_packed(lua, value);
        }
        lua_rawset(lua, tables + 1);
    }
    lua_replace(lua, tables);
}

// Pushes those of the values that are tables, by key, or nil for none.
static void pack_all(lua_State *lua, holder of, int table, tbx_writer *writer) {
    tbx_check_table(lua, table, name_of(of));
    lua_pushnil(lua);
    int tables = lua_gettop(lua);
    lua_Integer count = tbx_sandbox_push_keys(lua, table);
    if (count > 0) tbx_write_map(writer, (size_t)count);
    for (lua_Integer place = 1; place <= count; place++, lua_settop(lua, tables + 1)) {
        lua_rawgeti(lua, -1, place);
        const char *key = check_key(lua, of, -1);
        lua_pushvalue(lua, -1);
        bool is_table = lua_rawget(lua, table) == LUA_TTABLE;
        write_pair(lua, of, key, -1, writer);
        check_room(lua, of, key, writer);
        if (is_table && lua_isnil(lua, tables)) {
            lua_newtable(lua);
            lua_replace(lua, tables);
        }
        if (is_table) lua_rawset(lua, tables);
    }
    lua_pop(lua, 1);
}

static void set_all(lua_State *lua, holder of, int table) {
    uint8_t buffer[TBX_MAX_PRIVATE_DATA];
    tbx_writer writer = {buffer, room_of(of)};
    pack_all(lua, of, table, &writer);
    set_tables(lua, of);
    store(lua, of, tbx_written(&writer));
}

static int set(lua_State *lua) {
    holder of = check_holder(lua);
    const char *key = check_key(lua, of, 2);
    split parts = split_at(lua, packed_of(lua, of), key);
    bool adds = !lua_isnil(lua, 3);

    uint8_t buffer[TBX_MAX_PRIVATE_DATA];
    tbx_writer writer = {buffer, room_of(of)};
    if (parts.others > 0 || adds) tbx_write_map(&writer, parts.others + adds);
    if (parts.before.size) tbx_write_packed(&writer, parts.before.data, parts.before.size);
    if (adds) write_pair(lua, of, key, 3, &writer);
    if (parts.after.size) tbx_write_packed(&writer, parts.after.data, parts.after.size);
    if (writer.overflowed && push_tables(lua, of)) { // a table may have shrunk since it was packed
        push_copy(lua, of);
        lua_pushvalue(lua, 3);
        lua_setfield(lua, -2, key);
        set_all(lua, of, lua_gettop(lua));
        return 0;
    }
    check_room(lua, of, key, &writer);
    keep_table(lua, of, key, 3);
    store(lua, of, tbx_written(&writer));
    return 0;
}

// Iterates over a copy, with the sandbox's own `next`.
static int iterate(lua_State *lua) {
    holder of = check_holder(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, "next");
    push_copy(lua, of);
    return 2;
}

void tbx_push_shared(lua_State *lua, tbx_entity *entity) {
    push_handle(lua, (holder){entity});
}

void tbx_set_shared(lua_State *lua, tbx_entity *entity, int table) {
    set_all(lua, (holder){entity}, table);
}

void tbx_push_private(lua_State *lua, tbx_entity *entity) {
    if (entity->player)
        push_handle(lua, (holder){entity, true});
    else
        lua_pushnil(lua);
}

void tbx_set_private(lua_State *lua, tbx_entity *entity, int table) {
    if (!entity->player) tbx_raise(lua, "only a player has `private` values");
    set_all(lua, (holder){entity, true}, table);
}

void tbx_pack_shared(lua_State *lua, int table, tbx_writer *writer) {
    pack_all(lua, (holder){0}, table, writer);
}

void tbx_adopt_shared(lua_State *lua, tbx_entity *entity, tbx_span packed, int tables) {
    lua_pushvalue(lua, tables);
    set_tables(lua, (holder){entity});
    if (packed.size) tbx_bytes_assign(&entity->values, packed.data, packed.size);
}

void tbx_push_player_values(lua_State *lua, tbx_entity *entity) {
    bool has_tables = push_tables(lua, (holder){entity});
    lua_pop(lua, 1);
    if (!has_tables && entity->player->private_values.count == 0) {
        lua_pushlstring(lua, (const char *)entity->values.items, entity->values.count);
        return;
    }
    lua_createtable(lua, 2, 0);
    for (int is_private = 0; is_private < 2; is_private++) {
        push_copy(lua, (holder){entity, is_private});
        lua_rawseti(lua, -2, 1 + is_private);
    }
}

void tbx_set_player_values(lua_State *lua, tbx_entity *entity) {
    int values = lua_gettop(lua);
    for (int is_private = 0; is_private < 2; is_private++, lua_settop(lua, values)) {
        holder of = {entity, is_private};
        tbx_span packed = {0};
        if (lua_istable(lua, values)) {
            lua_rawgeti(lua, values, 1 + is_private);
            if (!is_private || tbx_match_of(lua)->has_secrets) set_all(lua, of, values + 1);
        } else if (values_of(lua, of)->count > 0 || !is_private) {
            if (!is_private) packed.data = (const uint8_t *)lua_tolstring(lua, values, &packed.size);
            lua_pushnil(lua);
            set_tables(lua, of);
            store(lua, of, packed);
        }
    }
    lua_pop(lua, 1);
}

// Packs the holder's values again if its tables have changed. Its record is on top of the stack.
static void refresh(lua_State *lua, holder of) {
    int record = lua_gettop(lua);
    uint64_t fingerprint;
    lua_rawgeti(lua, record, RECORD_TABLES);
    bool is_small = tbx_fingerprint(lua, -1, &fingerprint);
    if (is_small && lua_rawgeti(lua, record, RECORD_FINGERPRINT) == LUA_TNUMBER &&
        lua_tointeger(lua, -1) == (lua_Integer)fingerprint)
        return;
    uint8_t buffer[TBX_MAX_PRIVATE_DATA];
    tbx_writer writer = {buffer, room_of(of)};
    push_copy(lua, of);
    pack_all(lua, of, lua_gettop(lua), &writer);
    store(lua, of, tbx_written(&writer));
    lua_pushinteger(lua, (lua_Integer)fingerprint);
    lua_rawseti(lua, record, RECORD_FINGERPRINT);
}

void tbx_pack_value_tables(lua_State *lua, void *unused) {
    (void)unused;
    enum { RECORDS = 1, PLACES };
    tbx_binding *binding = tbx_binding_of(lua);
    lua_settop(lua, 0);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->value_tables);
    lua_Integer count = tbx_sandbox_push_keys(lua, RECORDS);
    for (lua_Integer index = 1; index <= count; index++, lua_settop(lua, PLACES)) {
        lua_rawgeti(lua, PLACES, index);
        lua_Integer place = lua_tointeger(lua, -1);
        holder of = {place ? &binding->match->world.entities.items[place / 2 - 1] : NULL, place % 2};
        if ((size_t)place / 2 <= binding->match->world.entities.count && push_tables(lua, of)) {
            lua_rawgeti(lua, RECORDS, place);
            refresh(lua, of);
        } else { // its entity has gone
            lua_pushnil(lua);
            lua_rawseti(lua, RECORDS, place);
        }
    }
}

void tbx_open_shared(lua_State *lua) {
    static const luaL_Reg metamethods[] = {
        {"__index", get}, {"__newindex", set}, {"__pairs", iterate}, {NULL, NULL}};
    lua_newtable(lua);
    tbx_define_class(lua, CLASS, metamethods);
    lua_getglobal(lua, "next");
    lua_setfield(lua, LUA_REGISTRYINDEX, "next");
    lua_newtable(lua);
    tbx_binding_of(lua)->value_tables = luaL_ref(lua, LUA_REGISTRYINDEX);
}

// Only a player has private values.
static bool may_hold(lua_State *lua, tbx_ref owner, bool is_private) {
    const tbx_world *world = &tbx_match_of(lua)->world;
    const tbx_entity *entity = tbx_world_find(world, owner);
    return owner.id <= world->last_id && (!is_private || (entity ? entity->player != NULL : owner.id != 0));
}

static int archive_handle(tbx_archive *archive, void *bytes, lua_State *lua) {
    handle *self = bytes;
    tbx_archive_ref(archive, &self->owner);
    TBX_ARCHIVE_FLAG(archive, self->is_private);
    tbx_archive_check(archive, may_hold(lua, self->owner, self->is_private));
    return 0;
}

const tbx_image_class tbx_values_class = {CLASS, sizeof(handle), archive_handle, ""};

// The record is on top of the stack.
static void archive_record(lua_State *lua, tbx_image *image, lua_Integer place) {
    tbx_archive *archive = tbx_image_archive(image);
    for (int item = RECORD_ID; item <= RECORD_TABLES; item++) {
        lua_rawgeti(lua, -1, item);
        tbx_image_value(lua, image, item == RECORD_TABLES ? 't' : '*');
        tbx_ref owner = {(uint32_t)(place / 2 - 1), (uint32_t)lua_tointeger(lua, -1)};
        if (item == RECORD_ID && place)
            tbx_archive_check(archive, place > 1 && owner.id && may_hold(lua, owner, place % 2));
        lua_rawseti(lua, -2, item);
    }
}

// Each record follows its place plus one. A 0 ends them.
void tbx_archive_value_tables(lua_State *lua, tbx_image *image) {
    enum { MAX_PLACE = 2 * TBX_MAX_ENTITIES + 2 };
    tbx_archive *archive = tbx_image_archive(image);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->value_tables);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        archive_record(lua, image, tbx_archive_int(archive, lua_tointeger(lua, -2) + 1, 1, MAX_PLACE) - 1);
    for (int64_t after; (after = tbx_archive_int(archive, 0, 0, MAX_PLACE));
         lua_rawseti(lua, -2, after - 1)) {
        lua_createtable(lua, RECORD_TABLES, 0);
        archive_record(lua, image, after - 1);
    }
    lua_pop(lua, 1);
}
