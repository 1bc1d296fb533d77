// `match:spawn`. Everything is checked before the entity is made, so a caught error leaves nothing behind.
#include "rules/binding.h"

#include <string.h>

typedef struct {
    tbx_traits traits;
    bool own_traits, has_team;
    unsigned placed; // a bit an axis
    tbx_vec at;
    tbx_ref owner;
    uint8_t team;
    const char *name;
} order;

static void read_key(lua_State *lua, const char *key, int value, order *wanted) {
    int field = tbx_find_trait(key);
    if (field >= 0) {
        tbx_set_trait(lua, &wanted->traits, field, value);
        wanted->own_traits |= field != TBX_TRAIT_vx && field != TBX_TRAIT_vy;
    } else if (strcmp(key, "x") == 0 || strcmp(key, "y") == 0) {
        wanted->at.on[key[0] == 'y'] = tbx_check_coordinate(lua, value, key);
        wanted->placed |= 1U << (key[0] == 'y');
    } else if (strcmp(key, "owner") == 0) {
        const tbx_entity *owner = tbx_optional_entity(lua, value);
        wanted->owner = tbx_world_ref(&tbx_match_of(lua)->world, owner);
        if (owner && !wanted->has_team) wanted->team = owner->team;
    } else if (strcmp(key, "team") == 0) {
        wanted->team = tbx_check_team(lua, value);
        wanted->has_team = true;
    } else if (strcmp(key, "detects") == 0) {
        wanted->traits.detects = tbx_check_kinds(lua, value);
        wanted->own_traits = true;
    } else if (strcmp(key, "name") == 0) {
        wanted->name = tbx_check_name(lua, value, key, TBX_MAX_LABEL);
    } else if (strcmp(key, "data") != 0) {
        tbx_raise_unknown(lua, "key", key, tbx_nearest_entity_field(key, NULL));
    } else if (!lua_istable(lua, value)) {
        tbx_raise(lua, "data: expected a table");
    }
}

static void read_order(lua_State *lua, int table, order *wanted) {
    luaL_checktype(lua, table, LUA_TTABLE);
    lua_Integer count = tbx_sandbox_push_keys(lua, table);
    int keys = lua_gettop(lua);
    for (lua_Integer place = 1; place <= count; place++, lua_settop(lua, keys)) {
        if (lua_rawgeti(lua, keys, place) != LUA_TSTRING)
            tbx_raise(lua, "expected fields by name, such as { x = 0, y = 0 }");
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        read_key(lua, lua_tostring(lua, keys + 1), keys + 2, wanted);
    }
    lua_pop(lua, 1);
    if (wanted->placed != 3 && !wanted->traits.path) tbx_raise(lua, "expected x and y");
    if (!tbx_has_size(&wanted->traits)) tbx_raise(lua, "expected w and h, or a radius, here or in its kind");
}

// The script's own tables stay its own, so these are not copied in depth as a kind's are.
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
    tbx_match *match = tbx_check_match(lua);
    uint16_t kind = tbx_check_kind(lua, 2);
    if (kind == TBX_KIND_PLAYER || kind == TBX_KIND_SPAWN)
        tbx_raise(lua, "a %s cannot be spawned", lua_tostring(lua, 2));
    const tbx_traits *usual = &match->game->kinds.items[kind].traits;
    order wanted = {.traits = *usual};
    read_order(lua, 3, &wanted);
    tbx_sandbox_charge(lua, 30);

    tbx_entity *entity = tbx_world_add(&match->world, kind, usual);
    if (!entity) tbx_raise(lua, "past the limit of %d entities", TBX_MAX_ENTITIES);
    if (wanted.own_traits) tbx_world_copy_traits(&match->world, entity, &wanted.traits);
    entity->home = wanted.at;
    entity->home_velocity = tbx_xy(wanted.traits.vx, wanted.traits.vy);
    entity->owner = wanted.owner;
    entity->team = wanted.team;
    entity->name = wanted.name ? tbx_clone_text(wanted.name) : NULL;
    size_t work = match->world.scene.work;
    tbx_spawn(match, entity);
    tbx_charge_world(lua, work);
    if (tbx_push_field(lua, 3, "data")) take_data(lua, entity, lua_gettop(lua));
    tbx_push_entity(lua, entity);
    return 1;
}
