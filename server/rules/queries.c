// The match's queries: `area`, `blocked`, `ray`, `all`, `find`, `entity` and `spawn_points`.
#include "motion/wide.h"
#include "rules/binding.h"
#include "world/near_bodies.h"

#include <string.h>

static int by_value(const void *a, const void *b) {
    return TBX_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

// Pushes the entities found, oldest first. Slot order would not do, because slots are reused.
static int push_found(lua_State *lua) {
    const tbx_binding *binding = tbx_binding_of(lua);
    const tbx_entity *entities = binding->match->world.entities.items;
    size_t count = binding->found.count;
    tbx_sandbox_charge(lua, 5 * (int64_t)count);
    uint64_t *keys = lua_newuserdatauv(lua, count * sizeof *keys, 0);
    for (size_t index = 0; index < count; index++)
        keys[index] = (uint64_t)entities[binding->found.items[index]].id << 32 | binding->found.items[index];
    qsort(keys, count, sizeof *keys, by_value);
    lua_createtable(lua, (int)count, 0);
    for (size_t index = 0; index < count; index++) {
        tbx_push_entity(lua, &entities[(uint32_t)keys[index]]);
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    return 1;
}

static tbx_fixed coordinate(lua_State *lua, const char *name) {
    tbx_push_field(lua, 2, name);
    return tbx_check_coordinate(lua, -1, name);
}

static tbx_vec point(lua_State *lua, const char *x_name, const char *y_name) {
    tbx_fixed x = coordinate(lua, x_name);
    return tbx_xy(x, coordinate(lua, y_name));
}

static tbx_query read_query(lua_State *lua) {
    const tbx_match *match = tbx_match_of(lua);
    tbx_query query = {.every_kind = !tbx_push_field(lua, 2, "kind")};
    if (!query.every_kind) query.kinds = tbx_check_kinds(lua, -1);
    if (tbx_push_field(lua, 2, "ignore")) query.ignored = tbx_check_entity(lua, lua_gettop(lua))->id;
    if (tbx_push_field(lua, 2, "ignore_team")) query.ignored_team = tbx_check_team(lua, -1);
    if (tbx_push_field(lua, 2, "seen_by")) {
        const tbx_player *viewer = tbx_check_player(lua, lua_gettop(lua));
        query.viewer = tbx_player_entity(match, viewer);
        query.near_body_limit = tbx_near_body_limit(match->game);
        query.frame = tbx_history_rewind(&match->history, viewer->input.view_lag);
    }
    return query;
}

static tbx_shape read_area(lua_State *lua) {
    tbx_vec at = point(lua, "x", "y");
    if (!tbx_push_field(lua, 2, "radius"))
        return (tbx_shape){tbx_box_swept((tbx_box){at, at}, point(lua, "w", "h"))};
    tbx_fixed radius = tbx_check_number(lua, -1, "radius", &tbx_field_table[TBX_FIELD_radius]);
    if (tbx_push_field(lua, 2, "w") || tbx_push_field(lua, 2, "h"))
        tbx_raise(lua, "expected w and h, or radius, but not both");
    return (tbx_shape){tbx_box_grown((tbx_box){at, at}, tbx_xy(radius, radius)), .round = true};
}

int tbx_lua_area(lua_State *lua) {
    static const char *const keys[] = {"x",    "y",      "w",           "h",      "radius",
                                       "kind", "ignore", "ignore_team", "seen_by"};
    tbx_match *match = tbx_check_match(lua);
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_shape area = read_area(lua);
    tbx_query query = read_query(lua);
    size_t work = match->world.scene.work;
    tbx_query_area(&match->world, &query, &area, &tbx_binding_of(lua)->found);
    tbx_charge_world(lua, work);
    return push_found(lua);
}

int tbx_lua_blocked(lua_State *lua) {
    static const char *const keys[] = {"x", "y", "w", "h", "radius"};
    tbx_match *match = tbx_check_match(lua);
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_shape area = read_area(lua);
    size_t work = match->world.scene.work;
    lua_pushboolean(lua, tbx_query_blocked(&match->world, &area));
    tbx_charge_world(lua, work);
    return 1;
}

static void set_px(lua_State *lua, const char *name, tbx_fixed length) {
    tbx_push_px(lua, length);
    lua_setfield(lua, -2, name);
}

int tbx_lua_ray(lua_State *lua) {
    static const char *const keys[] = {"x", "y", "dx", "dy", "kind", "ignore", "ignore_team", "seen_by"};
    tbx_match *match = tbx_check_match(lua);
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_vec from = point(lua, "x", "y"), way = point(lua, "dx", "dy");
    tbx_query query = read_query(lua);
    size_t work = match->world.scene.work;
    tbx_ray_hit hit = tbx_query_ray(&match->world, &query, from, tbx_add(from, way));
    tbx_charge_world(lua, work);
    if (!hit.hit) {
        lua_pushnil(lua);
        return 1;
    }
    lua_createtable(lua, 0, 4);
    set_px(lua, "x", hit.at.x);
    set_px(lua, "y", hit.at.y);
    set_px(lua, "distance", tbx_length(tbx_sub(hit.at, from)));
    tbx_push_entity(lua, tbx_world_find(&match->world, hit.entity));
    lua_setfield(lua, -2, "entity");
    return 1;
}

static void charge_scan(lua_State *lua, const tbx_world *world) {
    tbx_sandbox_charge(lua, 5 + (int64_t)world->entities.count / 2);
}

int tbx_lua_all(lua_State *lua) {
    const tbx_world *world = &tbx_check_match(lua)->world;
    bool every_kind = lua_isnoneornil(lua, 2);
    tbx_kind_set kinds = every_kind ? (tbx_kind_set){0} : tbx_check_kinds(lua, 2);
    tbx_indices *found = &tbx_binding_of(lua)->found;
    charge_scan(lua, world);
    found->count = 0;
    TBX_EACH (tbx_entity, entity, &world->entities)
        if (tbx_is_alive(entity) && (every_kind || tbx_kind_set_has(&kinds, entity->kind)))
            TBX_PUSH(found, tbx_world_ref(world, entity).slot);
    return push_found(lua);
}

// Never returns a player, because a client could take a name such as "door".
int tbx_lua_find(lua_State *lua) {
    const tbx_world *world = &tbx_check_match(lua)->world;
    const char *name = luaL_checkstring(lua, 2);
    const tbx_entity *oldest = NULL;
    charge_scan(lua, world);
    TBX_EACH (tbx_entity, entity, &world->entities) {
        if (!entity->name || entity->player || entity->life == TBX_LIFE_REMOVED ||
            strcmp(entity->name, name) != 0)
            continue;
        if (!oldest || entity->id < oldest->id) oldest = entity;
    }
    tbx_push_entity(lua, oldest);
    return 1;
}

// The id may come from a client, so an invalid one raises no error.
int tbx_lua_entity(lua_State *lua) {
    const tbx_world *world = &tbx_check_match(lua)->world;
    lua_Integer id = lua_type(lua, 2) == LUA_TNUMBER ? lua_tointeger(lua, 2) : 0;
    const tbx_entity *found = NULL;
    charge_scan(lua, world);
    TBX_EACH (tbx_entity, entity, &world->entities)
        if (id && entity->id == id && entity->life != TBX_LIFE_REMOVED) found = entity;
    tbx_push_entity(lua, found);
    return 1;
}

int tbx_lua_spawn_points(lua_State *lua) {
    const tbx_match *match = tbx_check_match(lua);
    lua_Integer count = 0;
    lua_newtable(lua);
    TBX_EACH (tbx_object, spawn, &match->level->spawns) {
        tbx_sandbox_charge(lua, 15);
        lua_createtable(lua, 0, 4);
        set_px(lua, "x", spawn->at.x);
        set_px(lua, "y", spawn->at.y);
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
