// `after` and `every`. A running timer is in the list of the tick at which it is due, and in its entity's
// list. The lists are circular and doubly linked, so a timer that stops leaves them at once and can be
// collected.
#include "rules/binding.h"

#include <math.h>

static const char CLASS[] = "timer";

// A timer's user values. Each list has two: the next timer, and then the previous one.
enum { CALL = 1, DUE_LINKS = 2, ENTITY_LINKS = 4, PREVIOUS = 1 };

typedef struct {
    lua_Integer number; // orders timers that are used as table keys
    double interval;    // in ticks, with its fraction; 0 for once
    int64_t start, due; // by the round's clock; `due` is 0 once it has stopped
    int64_t turn;       // which call is due, from 1
    tbx_ref entity;     // the timer ends with this entity, if one is set
} timer;

// One table holds the first timer of every list: under a tick, or under this key for an entity's slot.
static lua_Integer key_of_slot(uint32_t slot) {
    return -1 - (lua_Integer)slot;
}

// Pushes nil and returns false if the list is empty.
static bool push_first(lua_State *lua, lua_Integer key) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->timers);
    bool found = lua_rawgeti(lua, -1, key) != LUA_TNIL;
    lua_remove(lua, -2);
    return found;
}

static void pop_as_first(lua_State *lua, lua_Integer key) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->timers);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, key);
    lua_pop(lua, 1);
}

static void join(lua_State *lua, int links, int earlier, int later) {
    lua_pushvalue(lua, later);
    lua_setiuservalue(lua, earlier, links);
    lua_pushvalue(lua, earlier);
    lua_setiuservalue(lua, later, links + PREVIOUS);
}

static void append(lua_State *lua, int handle, int links, lua_Integer key) {
    int first = lua_gettop(lua) + 1, last = first + 1;
    if (push_first(lua, key)) {
        lua_getiuservalue(lua, first, links + PREVIOUS);
        join(lua, links, last, handle);
        join(lua, links, handle, first);
    } else {
        join(lua, links, handle, handle);
        lua_pushvalue(lua, handle);
        pop_as_first(lua, key);
    }
    lua_settop(lua, first - 1);
}

static void take_out(lua_State *lua, int handle, int links, lua_Integer key) {
    int next = lua_gettop(lua) + 1, previous = next + 1, first = next + 2;
    lua_getiuservalue(lua, handle, links);
    lua_getiuservalue(lua, handle, links + PREVIOUS);
    join(lua, links, previous, next);
    join(lua, links, handle, handle); // so that a handle that the script keeps holds no other timer
    push_first(lua, key);
    if (lua_rawequal(lua, first, handle)) {
        if (lua_rawequal(lua, next, handle))
            lua_pushnil(lua);
        else
            lua_pushvalue(lua, next);
        pop_as_first(lua, key);
    }
    lua_settop(lua, next - 1);
}

static void stop(lua_State *lua, int handle) {
    timer *self = lua_touserdata(lua, handle);
    if (!self->due) return;
    take_out(lua, handle, DUE_LINKS, self->due);
    if (self->entity.id) take_out(lua, handle, ENTITY_LINKS, key_of_slot(self->entity.slot));
    self->due = 0;
    lua_pushnil(lua);
    lua_setiuservalue(lua, handle, CALL);
}

static void stop_list(lua_State *lua, lua_Integer key) {
    for (; push_first(lua, key); lua_pop(lua, 1)) stop(lua, lua_gettop(lua));
    lua_pop(lua, 1);
}

// Each call is timed from the start, so that rounding to ticks does not add up.
static void schedule(lua_State *lua, int handle, double interval) {
    timer *self = lua_touserdata(lua, handle);
    self->due = tbx_max(self->start + tbx_round((double)++self->turn * interval),
                        tbx_match_clock(tbx_match_of(lua)) + 1);
    append(lua, handle, DUE_LINKS, self->due);
    tbx_sandbox_charge(lua, 15);
}

// Stops the timers of the slot's earlier entity, if it had any.
static void set_owner(lua_State *lua, uint32_t slot, uint32_t id) {
    tbx_indices *owners = &tbx_binding_of(lua)->timer_owners;
    if (owners->count <= slot) TBX_RESIZE(owners, (size_t)slot + 1);
    if (owners->items[slot] != id) stop_list(lua, key_of_slot(slot));
    owners->items[slot] = id;
}

static double check_interval(lua_State *lua) {
    static const tbx_field_def row = {"seconds", TBX_UNIT_TIME, 0, 0, 1e6};
    const tbx_match *match = tbx_match_of(lua);
    double whole = (double)tbx_check_number(lua, 2, row.name, &row);
    return fmax(tbx_match_version(match) < 2 ? whole : lua_tonumber(lua, 2) * tbx_tick_rate(match->game), 1);
}

static int start(lua_State *lua, const tbx_entity *entity, bool repeats) {
    tbx_binding *binding = tbx_binding_of(lua);
    double interval = check_interval(lua);
    luaL_checktype(lua, 3, LUA_TFUNCTION);
    timer *self = lua_newuserdatauv(lua, sizeof *self, (entity ? ENTITY_LINKS : DUE_LINKS) + PREVIOUS);
    *self = (timer){++binding->timers_made, repeats ? interval : 0, tbx_match_clock(binding->match),
                    .entity = tbx_world_ref(&binding->match->world, entity)};
    int handle = lua_gettop(lua);
    luaL_setmetatable(lua, CLASS);
    lua_pushvalue(lua, 3);
    lua_setiuservalue(lua, handle, CALL);
    if (entity) {
        set_owner(lua, self->entity.slot, self->entity.id);
        append(lua, handle, ENTITY_LINKS, key_of_slot(self->entity.slot));
    }
    schedule(lua, handle, interval);
    return 1;
}

int tbx_lua_after(lua_State *lua) {
    tbx_check_match(lua);
    return start(lua, NULL, false);
}

int tbx_lua_every(lua_State *lua) {
    tbx_check_match(lua);
    return start(lua, NULL, true);
}

int tbx_lua_entity_after(lua_State *lua) {
    return start(lua, tbx_check_entity(lua, 1), false);
}

int tbx_lua_entity_every(lua_State *lua) {
    return start(lua, tbx_check_entity(lua, 1), true);
}

static void fire(lua_State *lua, int handle) {
    const tbx_binding *binding = tbx_binding_of(lua);
    const timer *self = lua_touserdata(lua, handle);
    const tbx_entity *entity = tbx_world_find(&binding->match->world, self->entity);
    bool orphaned = self->entity.id && (!entity || entity->life == TBX_LIFE_REMOVED);
    lua_getiuservalue(lua, handle, CALL);
    if (orphaned || self->interval == 0) {
        stop(lua, handle);
    } else {
        take_out(lua, handle, DUE_LINKS, self->due);
        schedule(lua, handle, self->interval);
    }
    if (orphaned) return;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->handle);
    if (entity) tbx_push_entity(lua, entity);
    tbx_call_rule(lua, entity ? 2 : 1, 0);
}

static void stop_orphans(lua_State *lua) {
    tbx_binding *binding = tbx_binding_of(lua);
    const tbx_world *world = &binding->match->world;
    size_t deleted =
        world->last_id - (world->entities.count - world->free_slots.count - world->player_slots.count);
    if (deleted == binding->entities_deleted) return;
    binding->entities_deleted = deleted;
    for (uint32_t slot = 0; slot < binding->timer_owners.count; slot++) {
        tbx_ref owner = {slot, binding->timer_owners.items[slot]};
        if (owner.id && !tbx_world_find(world, owner)) set_owner(lua, slot, 0);
    }
}

void tbx_run_timers(lua_State *lua) {
    int top = lua_gettop(lua);
    stop_orphans(lua);
    for (; push_first(lua, tbx_match_clock(tbx_match_of(lua))); lua_settop(lua, top)) fire(lua, top + 1);
    lua_settop(lua, top);
}

void tbx_clear_timers(lua_State *lua) {
    tbx_binding *binding = tbx_binding_of(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->timers);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) stop_list(lua, lua_tointeger(lua, -2));
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, binding->timers);
    binding->timer_owners.count = 0;
}

static int cancel(lua_State *lua) {
    luaL_checkudata(lua, 1, CLASS);
    stop(lua, 1);
    return 0;
}

static int order(lua_State *lua) {
    lua_pushinteger(lua, ((const timer *)luaL_checkudata(lua, 1, CLASS))->number);
    return 1;
}

static int get(lua_State *lua) {
    lua_rawget(lua, lua_upvalueindex(1));
    return 1;
}

void tbx_open_timers(lua_State *lua) {
    static const luaL_Reg metamethods[] = {{"__index", get}, {"__order", order}, {NULL, NULL}},
                          methods[] = {{"cancel", cancel}, {NULL, NULL}};
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    tbx_define_class(lua, CLASS, metamethods);
    lua_newtable(lua);
    tbx_binding_of(lua)->timers = luaL_ref(lua, LUA_REGISTRYINDEX);
}

// A timer is read as stopped. tbx_archive_timers then starts those that were running.
static int archive_timer(tbx_archive *archive, void *bytes, lua_State *lua) {
    (void)lua;
    timer *self = bytes;
    TBX_ARCHIVE(archive, self->number, 0, TBX_ARCHIVE_LIMIT);
    self->interval = tbx_archive_real(archive, self->interval);
    tbx_archive_check(archive, self->interval >= 0 && self->interval <= 1e9);
    TBX_ARCHIVE(archive, self->start, 0, TBX_ARCHIVE_LIMIT);
    TBX_ARCHIVE(archive, self->turn, 0, INT32_MAX);
    tbx_archive_ref(archive, &self->entity);
    return (self->entity.id ? ENTITY_LINKS : DUE_LINKS) + PREVIOUS;
}

const tbx_image_class tbx_timer_class = {CLASS, sizeof(timer), archive_timer, "F"};

static void write_timers(lua_State *lua, tbx_image *image) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->timers);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        lua_Integer due = lua_tointeger(lua, -2);
        const void *first = lua_touserdata(lua, -1);
        if (due < 0) continue;
        do {
            tbx_archive_int(tbx_image_archive(image), due, 1, INT64_MAX);
            tbx_image_value(lua, image, '*');
            lua_getiuservalue(lua, -1, DUE_LINKS);
            lua_replace(lua, -2);
        } while (lua_touserdata(lua, -1) != first);
    }
    lua_pop(lua, 1);
    tbx_archive_int(tbx_image_archive(image), 0, 0, 0);
}

static void read_timers(lua_State *lua, tbx_image *image) {
    int handle = lua_gettop(lua) + 1;
    for (int64_t due; (due = tbx_archive_int(tbx_image_archive(image), 0, 0, INT64_MAX)); lua_pop(lua, 1)) {
        lua_pushnil(lua);
        tbx_image_value(lua, image, '*');
        timer *self = luaL_testudata(lua, handle, CLASS);
        if (!self || self->due) tbx_raise(lua, "its timers do not fit the game");
        if (self->entity.id) {
            set_owner(lua, self->entity.slot, self->entity.id);
            append(lua, handle, ENTITY_LINKS, key_of_slot(self->entity.slot));
        }
        append(lua, handle, DUE_LINKS, self->due = due);
    }
    tbx_binding_of(lua)->entities_deleted = SIZE_MAX; // so that the next tick looks for orphans
}

// Each running timer is its tick and its handle, in the order in which that tick's will fire. A 0 ends them.
void tbx_archive_timers(lua_State *lua, tbx_image *image) {
    (tbx_is_reading(tbx_image_archive(image)) ? read_timers : write_timers)(lua, image);
}
