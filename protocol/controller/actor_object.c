// A controller's `self`, its `state`, and the entities that its queries find.
#include "controller/runtime.h"

#include "motion/bodies.h"
#include "motion/steer.h"

#include <math.h>

static const char STATE_CLASS[] = "state";

// A member's number is a field's, or one of these after the fields. They hide fields of the same name.
// clang-format off
#define PROPERTIES(ROW)                                                                                     \
    ROW(x) ROW(y) ROW(cx) ROW(cy) ROW(h) ROW(vx) ROW(vy) ROW(angle) ROW(state) ROW(grounded) ROW(facing_x)  \
    ROW(facing_y) ROW(kind) ROW(team) ROW(health) ROW(max_health) ROW(air_jumps_left) ROW(dashing) ROW(impulse)
// clang-format on
#define PROPERTY_NUMBER(name) PROPERTY_##name,
#define PROPERTY_NAME(name) #name,
enum { BEFORE_PROPERTIES = TBX_FIELD_COUNT - 1, PROPERTIES(PROPERTY_NUMBER) MEMBER_COUNT };
static const char *const property_names[] = {PROPERTIES(PROPERTY_NAME)};

static const char *name_of(int member) {
    return member < TBX_FIELD_COUNT ? tbx_field_table[member].name : property_names[member - TBX_FIELD_COUNT];
}

// No handle outlasts its call, and no actor comes or goes during one.
static tbx_actor *actor_of(const tbx_controllers *self, const tbx_ref *handle) {
    return tbx_actor_at(self->actors, handle->slot);
}

void tbx_push_actor(lua_State *lua, tbx_ref ref) {
    if (!ref.id) {
        lua_pushnil(lua);
        return;
    }
    tbx_sandbox_charge(lua, 8);
    *(tbx_ref *)lua_newuserdatauv(lua, sizeof ref, 0) = ref;
    luaL_setmetatable(lua, TBX_ENTITY_CLASS);
}

// Too high a speed is capped, as the step caps it, so that a ship that never stops thrusting ends no match.
static tbx_fixed check_velocity(lua_State *lua, int index, const char *what) {
    double speed = tbx_check_finite(lua, index, what);
    speed = fabs(speed) > TBX_MAX_SPEED_PX ? copysign(TBX_MAX_SPEED_PX, speed) : speed;
    return tbx_unit_in(TBX_UNIT_SPEED, speed, tbx_rate_of(lua));
}

static int impulse(lua_State *lua) {
    const tbx_controllers *self = tbx_controllers_of(lua);
    tbx_actor *actor = actor_of(self, luaL_checkudata(lua, 1, TBX_ENTITY_CLASS));
    tbx_fixed x = check_velocity(lua, 2, "x"), y = check_velocity(lua, 3, "y");
    if (actor != self->actor && !tbx_is_body(actor->fields))
        tbx_raise(lua, "a controller can push only itself and bodies, and a %s has no mass",
                  self->game.vocabulary.kinds->items[actor->kind]);
    tbx_sandbox_charge(lua, 5);
    tbx_apply_impulse(&actor->body, actor->fields, tbx_xy(x, y), self->script.scene->max_speed);
    return 0;
}

// A new height takes effect after the call, but reads back at once.
static tbx_box box_of(const tbx_controllers *self, const tbx_actor *actor) {
    tbx_box box = tbx_actor_box(actor);
    if (actor == self->actor) box.min.y = box.max.y - self->height;
    return box;
}

static bool is_clear(tbx_controllers *self, tbx_box room) {
    tbx_find_known(self, room);
    const tbx_actor *actor = self->actor;
    if (actor->fields->on_wall != TBX_PASS &&
        tbx_scene_is_blocked(self->script.scene, &(tbx_shape){room}, actor->id))
        return false;
    TBX_EACH (uint32_t, slot, &self->found) {
        const tbx_actor *other = tbx_actor_at(self->actors, *slot);
        tbx_box box = box_of(self, other);
        if (other != actor && tbx_is_body(actor->fields) && tbx_is_body(other->fields) &&
            tbx_push_each_other(actor, other) && tbx_overlap(&room, &box))
            return false;
    }
    return true;
}

static bool has_headroom(lua_State *lua, tbx_controllers *self, tbx_box room) {
    tbx_index_known(self);
    size_t work = self->script.scene->work;
    bool clear = is_clear(self, room);
    tbx_charge_world(lua, work);
    return clear;
}

static void set_height(lua_State *lua, tbx_controllers *self) {
    const tbx_fields *fields = self->actor->fields;
    tbx_fixed height = tbx_check_number(lua, 3, "h", &tbx_field_table[TBX_FIELD_h]);
    if (fields->radius || height == 0)
        tbx_raise(lua, "h: expected a height above zero, for a kind that is a box");
    tbx_box room = tbx_actor_box(self->actor);
    room.min.y = room.max.y - height;
    room.max.y = self->actor->body.at.y;
    tbx_sandbox_charge(lua, height > fields->h ? 40 : 5);
    if (height <= fields->h || has_headroom(lua, self, room)) self->height = height;
}

// Returns the number of the member that the key at stack index 2 names.
static int look_up(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNUMBER) return (int)lua_tointeger(lua, -1);
    const char *names[MEMBER_COUNT];
    for (int member = 0; member < MEMBER_COUNT; member++) names[member] = name_of(member);
    return tbx_check_among(lua, 2, "field", names, MEMBER_COUNT);
}

static int get(lua_State *lua) {
    const tbx_controllers *self = tbx_controllers_of(lua);
    const tbx_actor *actor = actor_of(self, lua_touserdata(lua, 1));
    const tbx_vocabulary *words = &self->game.vocabulary;
    const tbx_body *body = &actor->body;
    int member = look_up(lua);
    switch (member) {
    case PROPERTY_x: tbx_push_px(lua, body->at.x); break;
    case PROPERTY_y: tbx_push_px(lua, box_of(self, actor).min.y); break;
    case PROPERTY_cx: tbx_push_px(lua, tbx_box_centre(box_of(self, actor)).x); break;
    case PROPERTY_cy: tbx_push_px(lua, tbx_box_centre(box_of(self, actor)).y); break;
    case PROPERTY_h: tbx_push_px(lua, actor == self->actor ? self->height : actor->fields->h); break;
    case PROPERTY_vx: tbx_push_speed(lua, body->velocity.x); break;
    case PROPERTY_vy: tbx_push_speed(lua, body->velocity.y); break;
    case PROPERTY_angle: lua_pushnumber(lua, tbx_actor_angle(actor)); break;
    case PROPERTY_grounded: lua_pushboolean(lua, body->grounded); break;
    case PROPERTY_facing_x: tbx_push_facing(lua, actor, TBX_X); break;
    case PROPERTY_facing_y: tbx_push_facing(lua, actor, TBX_Y); break;
    case PROPERTY_kind: lua_pushstring(lua, words->kinds->items[actor->kind]); break;
    case PROPERTY_team: lua_pushstring(lua, actor->team ? words->teams->items[actor->team - 1] : NULL); break;
    case PROPERTY_health: lua_pushinteger(lua, actor->health); break;
    case PROPERTY_max_health: lua_pushinteger(lua, actor->fields->health); break;
    case PROPERTY_air_jumps_left:
        lua_pushinteger(lua, actor->fields->air_jumps - body->air_jumps_used);
        break;
    case PROPERTY_dashing: lua_pushboolean(lua, body->dash_ticks > 0); break;
    case PROPERTY_impulse: lua_pushcfunction(lua, impulse); break;
    case PROPERTY_state:
        if (actor != self->actor) tbx_raise(lua, "a controller can read only its own `state`");
        lua_rawgeti(lua, LUA_REGISTRYINDEX, self->state);
        break;
    default: tbx_value_push(lua, &tbx_field_table[member], actor->fields->values[member], words->tick_rate);
    }
    return 1;
}

static int set(lua_State *lua) {
    tbx_controllers *self = tbx_controllers_of(lua);
    tbx_actor *actor = actor_of(self, lua_touserdata(lua, 1));
    int member = look_up(lua);
    if (actor != self->actor) tbx_raise(lua, "a controller can change another entity only by `impulse`");
    switch (member) {
    case PROPERTY_vx: actor->body.velocity.x = check_velocity(lua, 3, "vx"); break;
    case PROPERTY_vy: actor->body.velocity.y = check_velocity(lua, 3, "vy"); break;
    case PROPERTY_angle: actor->state[0] = tbx_check_angle(lua, 3); break;
    case PROPERTY_h: set_height(lua, self); break;
    case PROPERTY_state: tbx_set_state_values(lua, actor->fields->state, actor->state, 3); break;
    case PROPERTY_air_jumps_left:
        actor->body.air_jumps_used =
            actor->fields->air_jumps -
            tbx_check_number(lua, 3, name_of(member), &tbx_field_table[TBX_FIELD_air_jumps]);
        break;
    default:
        tbx_raise(lua, "a controller cannot set `%s`: only vx, vy, angle, h, air_jumps_left and state",
                  name_of(member));
    }
    return 0;
}

static int order(lua_State *lua) {
    lua_pushinteger(lua, ((const tbx_ref *)luaL_checkudata(lua, 1, TBX_ENTITY_CLASS))->id);
    return 1;
}

static int equal(lua_State *lua) {
    uint32_t a, b;
    lua_pushboolean(lua, tbx_is_entity(lua, 1, &a) && tbx_is_entity(lua, 2, &b) && a == b);
    return 1;
}

static int get_state(lua_State *lua) {
    const tbx_actor *actor = tbx_controllers_of(lua)->actor;
    tbx_push_state_value(lua, actor->fields->state, actor->state, 2);
    return 1;
}

static int set_state(lua_State *lua) {
    tbx_actor *actor = tbx_controllers_of(lua)->actor;
    tbx_set_state_value(lua, actor->fields->state, actor->state, 2, 3);
    return 0;
}

static int walk_state(lua_State *lua) {
    const tbx_actor *actor = tbx_controllers_of(lua)->actor;
    lua_getglobal(lua, "pairs");
    tbx_push_state_copy(lua, actor->fields->state, actor->state);
    lua_call(lua, 1, 3);
    return 3;
}

void tbx_open_actors(lua_State *lua) {
    static const luaL_Reg metamethods[] = {
        {"__index", get}, {"__newindex", set}, {"__eq", equal}, {"__order", order}, {NULL, NULL}};
    static const luaL_Reg state_metamethods[] = {
        {"__index", get_state}, {"__newindex", set_state}, {"__pairs", walk_state}, {NULL, NULL}};
    lua_newtable(lua);
    for (int member = 0; member < MEMBER_COUNT; member++) {
        lua_pushinteger(lua, member);
        lua_setfield(lua, -2, name_of(member));
    }
    tbx_define_class(lua, TBX_ENTITY_CLASS, metamethods);
    lua_pushnil(lua);
    tbx_define_class(lua, STATE_CLASS, state_metamethods);

    lua_newuserdatauv(lua, sizeof(tbx_ref), 0);
    luaL_setmetatable(lua, TBX_ENTITY_CLASS);
    lua_newuserdatauv(lua, 0, 0);
    luaL_setmetatable(lua, STATE_CLASS);
}
