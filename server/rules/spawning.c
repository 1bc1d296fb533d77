// `match:spawn`. Everything is checked before the entity is made, so a caught error leaves nothing behind.
#include "rules/binding.h"

enum { TABLE = TBX_SPAWN_TABLE };

// The copy is shallow, unlike that of a kind's data, so the script keeps its references to nested tables.
static void take_data(lua_State *lua, tbx_entity *entity, int given) {
    tbx_push_entity_data(lua, entity);
    int data = lua_gettop(lua);
    for (lua_Integer count = tbx_sandbox_push_keys(lua, given), place = 1; place <= count; place++) {
        lua_rawgeti(lua, data + 1, place);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, given);
        lua_rawset(lua, data);
    }
}

int tbx_lua_spawn(lua_State *lua) {
    static const char *const own_keys[] = {"owner", "team", "name", "data", "shared", "visible_to"};
    tbx_match *match = tbx_check_match(lua);
    tbx_new_actor spawned = {tbx_check_spawned_kind(lua)};
    spawned.fields = match->game->kinds.items[spawned.kind].fields;
    tbx_read_spawn(lua, own_keys, TBX_COUNT(own_keys), &spawned);

    tbx_push_field(lua, TABLE, "owner");
    const tbx_entity *owner = tbx_optional_entity(lua, -1);
    tbx_ref owner_ref = tbx_world_ref(&match->world, owner);
    uint8_t team = owner ? owner->team : 0;
    if (tbx_push_field(lua, TABLE, "team")) team = tbx_check_team(lua, -1);
    const char *name =
        tbx_push_field(lua, TABLE, "name") ? tbx_check_name(lua, -1, "name", TBX_MAX_LABEL) : NULL;
    if (tbx_push_field(lua, TABLE, "data")) tbx_check_table(lua, -1, "data");
    uint8_t buffer[TBX_MAX_ENTITY_DATA];
    tbx_writer shared = TBX_WRITER(buffer);
    if (tbx_push_field(lua, TABLE, "shared")) tbx_pack_shared(lua, lua_gettop(lua), &shared);
    int shared_tables = lua_gettop(lua);
    tbx_listed_audience audience;
    tbx_push_field(lua, TABLE, "visible_to");
    tbx_check_audience(lua, lua_gettop(lua), "visible_to", &audience);
    tbx_sandbox_charge(lua, 50);

    size_t work = match->world.scene.work;
    tbx_entity *entity = tbx_spawn_new(match, &spawned, owner_ref, team);
    if (!entity) tbx_raise(lua, "past the limit of %d entities", TBX_MAX_ENTITIES);
    tbx_world_set_name(&match->world, entity, name);
    tbx_give_audience(match, entity, &audience);
    tbx_adopt_shared(lua, entity, (tbx_span){buffer, shared.size}, shared_tables);
    tbx_charge_world(lua, work);
    if (tbx_push_field(lua, TABLE, "data")) take_data(lua, entity, lua_gettop(lua));
    tbx_push_entity(lua, entity);
    return 1;
}
