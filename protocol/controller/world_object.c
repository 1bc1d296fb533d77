// A controller's `world`: its queries, spawns and events.
#include "controller/runtime.h"

#include <stdio.h>

static const char CLASS[] = "world";

enum { SPAWN_COST = 400, INDEX_WORK = 4 };

static tbx_controllers *check_world(lua_State *lua) {
    if (lua_type(lua, 1) != LUA_TUSERDATA) tbx_raise(lua, "call it with a colon, as in world:area { ... }");
    return tbx_controllers_of(lua);
}

// Whether a client has it exactly, at least while it is near.
static bool is_known(const tbx_actor *actor) {
    const tbx_fields *fields = actor->fields;
    return actor->life == TBX_LIFE_ALIVE && (tbx_is_body(fields) || tbx_is_predicted(fields)) &&
           tbx_is_sent(fields);
}

// Nothing moves while controllers run, so one index serves them all. No call is charged for it, or the first
// would cost more on the server, which has more actors.
void tbx_index_known(tbx_controllers *self) {
    if (self->known_is_fresh) return;
    self->known_is_fresh = true;
    tbx_scene_refresh_solids(self->script.scene, self->actors, false);
    tbx_grid_clear(&self->known);
    for (uint32_t slot = 0; slot < self->actors.count; slot++) {
        const tbx_actor *actor = tbx_actor_at(self->actors, slot);
        if (is_known(actor)) tbx_grid_add(&self->known, tbx_actor_box(actor), slot);
    }
    tbx_grid_finish(&self->known);
    self->script.scene->work += INDEX_WORK * self->actors.count;
}

void tbx_find_known(tbx_controllers *self, tbx_box area) {
    tbx_index_known(self);
    self->script.scene->work += tbx_grid_query(&self->known, area, &self->found);
}

static tbx_shape shape_at(const tbx_controllers *self, uint32_t slot) {
    const tbx_actor *actor = tbx_actor_at(self->actors, slot);
    return tbx_shape_of(&actor->body, actor->fields, tbx_xy(0, 0));
}

static tbx_filter read_filter(lua_State *lua, const tbx_controllers *self) {
    tbx_filter filter = tbx_read_filter(lua);
    filter.asker = self->actor->id;
    if (tbx_push_field(lua, 2, "ignore") && !tbx_is_entity(lua, lua_gettop(lua), &filter.ignored))
        tbx_raise(lua, "ignore: expected an entity");
    return filter;
}

static int area(lua_State *lua) {
    static const char *const keys[] = {"x", "y",      "cx",   "cy",     "w",
                                       "h", "radius", "kind", "ignore", "ignore_team"};
    tbx_controllers *self = check_world(lua);
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_shape wanted = tbx_read_area(lua);
    tbx_filter filter = read_filter(lua, self);
    tbx_index_known(self);
    size_t work = self->script.scene->work, kept = 0;
    tbx_find_known(self, wanted.box);
    TBX_EACH (uint32_t, slot, &self->found) {
        if (!tbx_filter_accepts(&filter, tbx_actor_at(self->actors, *slot))) continue;
        tbx_shape shape = shape_at(self, *slot);
        self->script.scene->work += TBX_SHAPE_WORK;
        if (tbx_shapes_meet(&wanted, &shape)) self->found.items[kept++] = *slot;
    }
    self->found.count = kept;
    tbx_charge_world(lua, work);
    tbx_push_actors(lua, self->actors, &self->found, tbx_push_actor);
    return 1;
}

static int blocked(lua_State *lua) {
    tbx_controllers *self = check_world(lua);
    tbx_scene_refresh_solids(self->script.scene, self->actors, false);
    return tbx_answer_blocked(lua, self->actors, self->actor->id);
}

static int ray(lua_State *lua) {
    static const char *const keys[] = {"x", "y", "dx", "dy", "kind", "ignore", "ignore_team"};
    tbx_controllers *self = check_world(lua);
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_vec from = tbx_read_point(lua, "x", "y"), way = tbx_read_point(lua, "dx", "dy");
    tbx_filter filter = read_filter(lua, self);
    tbx_index_known(self);
    size_t work = self->script.scene->work;
    tbx_ray cast = tbx_ray_begin(self->script.scene, from, tbx_add(from, way), &filter);
    tbx_find_known(self, cast.reach);
    TBX_EACH (uint32_t, slot, &self->found) {
        const tbx_actor *actor = tbx_actor_at(self->actors, *slot);
        tbx_shape shape = shape_at(self, *slot);
        if (!actor->fields->solid && tbx_filter_accepts(&filter, actor))
            tbx_ray_offer(&cast, &shape, (tbx_ref){*slot, actor->id});
    }
    tbx_ray_hit hit = tbx_ray_end(&cast);
    tbx_charge_world(lua, work);
    if (!tbx_push_ray_hit(lua, from, &hit)) return 1;
    tbx_push_actor(lua, hit.entity);
    lua_setfield(lua, -2, "entity");
    return 1;
}

static int spawn(lua_State *lua) {
    tbx_controllers *self = check_world(lua);
    tbx_controller_spawn request = {self->self_handle->slot, {tbx_check_spawned_kind(lua)}};
    request.actor.fields = *self->game.kinds[request.actor.kind];
    tbx_read_spawn(lua, NULL, 0, &request.actor);
    tbx_sandbox_charge(lua, SPAWN_COST);
    TBX_PUSH(&self->effects.spawns, request);
    return 0;
}

static int emit(lua_State *lua) {
    tbx_controllers *self = check_world(lua);
    tbx_controller_event event = {self->self_handle->slot};
    tbx_writer data = TBX_WRITER(event.data);
    snprintf(event.name, sizeof event.name, "%s", tbx_read_event_arguments(lua, 2, &data));
    event.size = data.size;
    TBX_PUSH(&self->effects.events, event);
    return 0;
}

static const char *const names[] = {"area", "blocked", "ray", "spawn", "emit", "dt"};

static int get(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL)
        tbx_check_among(lua, 2, "part of `world`", names, TBX_COUNT(names));
    return 1;
}

static int set(lua_State *lua) {
    tbx_raise(lua, "a controller cannot change `world`: its only memory is `self.state`");
}

void tbx_open_world(lua_State *lua) {
    static const luaL_Reg methods[] = {{"area", area},   {"blocked", blocked}, {"ray", ray},
                                       {"spawn", spawn}, {"emit", emit},       {NULL, NULL}};
    static const luaL_Reg metamethods[] = {{"__index", get}, {"__newindex", set}, {NULL, NULL}};
    luaL_newlib(lua, methods);
    lua_pushnumber(lua, 1.0 / tbx_rate_of(lua));
    lua_setfield(lua, -2, "dt");
    tbx_define_class(lua, CLASS, metamethods);
    lua_newuserdatauv(lua, 0, 0);
    luaL_setmetatable(lua, CLASS);
}
