// The match's queries: `area`, `blocked`, `ray`, `all`, `find`, `entity` and `spawn_points`.
#include "rules/binding.h"
#include "world/near_bodies.h"

#include <string.h>

static void push_referred(lua_State *lua, tbx_ref ref) {
    tbx_push_entity(lua, tbx_world_find(&tbx_match_of(lua)->world, ref));
}

static int push_found(lua_State *lua) {
    tbx_binding *binding = tbx_binding_of(lua);
    tbx_push_actors(lua, TBX_ACTORS(&binding->match->world.entities), &binding->found, push_referred);
    return 1;
}

static tbx_query read_query(lua_State *lua) {
    const tbx_match *match = tbx_match_of(lua);
    tbx_query query = {.filter = tbx_read_filter(lua)};
    if (tbx_push_field(lua, 2, "ignore")) query.filter.ignored = tbx_check_entity(lua, lua_gettop(lua))->id;
    if (tbx_push_field(lua, 2, "seen_by")) {
        const tbx_player *viewer = tbx_check_player(lua, lua_gettop(lua));
        query.viewer = tbx_player_entity(match, viewer);
        query.near_body_limit = tbx_near_body_limit(match->game);
        query.frame = tbx_history_rewind(&match->history, viewer->input.view_lag);
    }
    return query;
}

int tbx_lua_area(lua_State *lua) {
    static const char *const keys[] = {"x",      "y",    "cx",     "cy",          "w",      "h",
                                       "radius", "kind", "ignore", "ignore_team", "seen_by"};
    tbx_match *match = tbx_check_match(lua);
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_shape area = tbx_read_area(lua);
    tbx_query query = read_query(lua);
    size_t work = match->world.scene.work;
    tbx_query_area(&match->world, &query, &area, &tbx_binding_of(lua)->found);
    tbx_charge_world(lua, work);
    return push_found(lua);
}

int tbx_lua_blocked(lua_State *lua) {
    const tbx_match *match = tbx_check_match(lua);
    return tbx_answer_blocked(lua, TBX_ACTORS(&match->world.entities), 0);
}

int tbx_lua_ray(lua_State *lua) {
    static const char *const keys[] = {"x", "y", "dx", "dy", "kind", "ignore", "ignore_team", "seen_by"};
    tbx_match *match = tbx_check_match(lua);
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_vec from = tbx_read_point(lua, "x", "y"), way = tbx_read_point(lua, "dx", "dy");
    tbx_query query = read_query(lua);
    size_t work = match->world.scene.work;
    tbx_ray_hit hit = tbx_query_ray(&match->world, &query, from, tbx_add(from, way));
    tbx_charge_world(lua, work);
    if (!tbx_push_ray_hit(lua, from, &hit)) return 1;
    push_referred(lua, hit.entity);
    lua_setfield(lua, -2, "entity");
    return 1;
}

// Leaves in `found` the slots that may have the key.
static tbx_indices *look_up(lua_State *lua, tbx_lookup_key by, uint64_t key) {
    tbx_indices *found = &tbx_binding_of(lua)->found;
    found->count = 0;
    tbx_lookup_by_key(&tbx_match_of(lua)->world, by, key, found);
    tbx_sandbox_charge(lua, 5 + (int64_t)found->count / 2);
    return found;
}

int tbx_lua_all(lua_State *lua) {
    tbx_match *match = tbx_check_match(lua);
    bool every_kind = lua_isnoneornil(lua, 2);
    tbx_kind_set kinds = every_kind ? (tbx_kind_set){0} : tbx_check_kinds(lua, 2);
    tbx_indices *found = &tbx_binding_of(lua)->found;
    size_t kept = found->count = 0;
    for (unsigned kind = 0; kind < match->game->kinds.count; kind++)
        if (every_kind || tbx_kind_set_has(&kinds, kind))
            tbx_lookup_by_key(&match->world, TBX_KEY_KIND, kind, found);
    tbx_sandbox_charge(lua, 5 + (int64_t)found->count / 2);
    TBX_EACH (uint32_t, slot, found)
        if (tbx_is_alive(&match->world.entities.items[*slot])) found->items[kept++] = *slot;
    found->count = kept;
    return push_found(lua);
}

// Never returns a player, because a client could take a name such as "door".
int tbx_lua_find(lua_State *lua) {
    const tbx_world *world = &tbx_check_match(lua)->world;
    const char *name = luaL_checkstring(lua, 2);
    const tbx_entity *oldest = NULL;
    const tbx_indices *found = look_up(lua, TBX_KEY_NAME, tbx_name_key(name));
    TBX_EACH (uint32_t, slot, found) {
        const tbx_entity *entity = &world->entities.items[*slot];
        if (entity->player || entity->life == TBX_LIFE_REMOVED || strcmp(entity->name, name) != 0) continue;
        if (!oldest || entity->id < oldest->id) oldest = entity;
    }
    tbx_push_entity(lua, oldest);
    return 1;
}

// The id may come from a client, so an invalid one raises no error.
int tbx_lua_entity(lua_State *lua) {
    const tbx_world *world = &tbx_check_match(lua)->world;
    lua_Integer id = lua_type(lua, 2) == LUA_TNUMBER ? lua_tointeger(lua, 2) : 0;
    const tbx_entity *wanted = NULL;
    const tbx_indices *found = look_up(lua, TBX_KEY_ID, (uint64_t)id);
    TBX_EACH (uint32_t, slot, found) {
        const tbx_entity *entity = &world->entities.items[*slot];
        if (entity->id == id && entity->life != TBX_LIFE_REMOVED) wanted = entity;
    }
    tbx_push_entity(lua, wanted);
    return 1;
}

int tbx_lua_spawn_points(lua_State *lua) {
    const tbx_match *match = tbx_check_match(lua);
    lua_Integer count = 0;
    lua_newtable(lua);
    TBX_EACH (tbx_object, spawn, &match->level->spawns) {
        tbx_sandbox_charge(lua, 15);
        lua_createtable(lua, 0, 4);
        tbx_set_px(lua, "x", spawn->at.x);
        tbx_set_px(lua, "y", spawn->at.y);
        lua_pushstring(lua, spawn->name);
        lua_setfield(lua, -2, "name");
        lua_pushstring(lua, spawn->team ? match->game->teams.items[spawn->team - 1] : NULL);
        lua_setfield(lua, -2, "team");
        tbx_push_object_data(lua, spawn);
        lua_setfield(lua, -2, "data");
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}
