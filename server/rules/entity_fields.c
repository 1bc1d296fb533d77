// An entity's fields, as a script reads and sets them.
#include "rules/binding.h"

#include <string.h>

void tbx_get_field(lua_State *lua, const tbx_entity *entity, int field) {
    tbx_value_push(lua, &tbx_field_table[field], entity->fields->values[field], tbx_rate_of(lua));
}

// A new size must fit where the entity is, and a new speed must not move it along its path.
static void prepare_change(lua_State *lua, tbx_entity *entity, tbx_fields *changed) {
    const tbx_match *match = tbx_match_of(lua);
    const tbx_fields *fields = entity->fields;
    if (tbx_match_version(match) < 2) return;
    if (changed->w != fields->w || changed->h != fields->h || changed->radius != fields->radius)
        tbx_note_placing(lua, entity);
    tbx_path_keep_place(&match->game->paths, fields, changed, tbx_match_clock(match));
}

void tbx_change_fields(lua_State *lua, tbx_entity *entity, const tbx_fields *fields) {
    if (!tbx_has_size(fields)) tbx_raise(lua, "expected w and h, or a radius, above zero");
    tbx_sandbox_charge(lua, 5);
    // Skip a write that changes nothing. Rules often set a field every tick, and each change resends all of
    // the entity's fields.
    if (tbx_same_fields(fields, entity->fields)) return;
    tbx_fields changed = *fields;
    prepare_change(lua, entity, &changed);
    tbx_world_copy_fields(&tbx_match_of(lua)->world, entity, &changed);
}

void tbx_restart_timer(tbx_match *match, tbx_entity *entity, int changed_field) {
    int64_t ticks = entity->fields->values[changed_field],
            due = ticks == TBX_NONE ? TBX_NEVER : tbx_match_clock(match) + ticks;
    if (changed_field == TBX_FIELD_lifetime) tbx_world_expire_at(&match->world, entity, due);
    if (changed_field == TBX_FIELD_respawn && entity->life == TBX_LIFE_DEAD)
        tbx_world_respawn_at(&match->world, entity, due);
}

#define GETTER(name, ...)                                        \
    static void get_##name(lua_State *lua, tbx_entity *entity) { \
        __VA_ARGS__;                                             \
    }
#define SETTER(name, ...)                                                   \
    static void set_##name(lua_State *lua, tbx_entity *entity, int value) { \
        __VA_ARGS__;                                                        \
    }

static void set_position(lua_State *lua, tbx_entity *entity, tbx_axis axis, tbx_fixed place) {
    tbx_note_placing(lua, entity);
    entity->body.at.on[axis] = place;
    tbx_world_disturb(&tbx_match_of(lua)->world, entity);
}

static void set_velocity(tbx_entity *entity, tbx_axis axis, tbx_fixed step_velocity) {
    entity->step_velocity.on[axis] += step_velocity - entity->body.velocity.on[axis];
    entity->body.velocity.on[axis] = step_velocity;
    entity->mover |= step_velocity != 0;
}

static void set_health(lua_State *lua, tbx_entity *entity, int value) {
    static const tbx_field_def row = {"health", TBX_UNIT_WHOLE, 0, -1e9, 1e9};
    int64_t health = tbx_check_number(lua, value, row.name, &row);
    if (health <= 0)
        tbx_kill(tbx_match_of(lua), entity, NULL);
    else if (tbx_is_alive(entity))
        entity->health = health;
}

static void set_max_health(lua_State *lua, tbx_entity *entity, int value) {
    tbx_fields fields = *entity->fields;
    bool unhurt = entity->health == fields.health;
    fields.health = tbx_check_number(lua, value, "max_health", &tbx_field_table[TBX_FIELD_health]);
    tbx_change_fields(lua, entity, &fields);
    if (unhurt || entity->health > fields.health) entity->health = fields.health;
}

static void get_safe_for(lua_State *lua, tbx_entity *entity) {
    int64_t ticks = tbx_max(entity->safe_until - tbx_match_clock(tbx_match_of(lua)), 0);
    lua_pushnumber(lua, tbx_unit_out(TBX_UNIT_TIME, ticks, tbx_rate_of(lua)));
}

static void set_safe_for(lua_State *lua, tbx_entity *entity, int value) {
    entity->safe_until = tbx_match_clock(tbx_match_of(lua)) +
                         tbx_check_number(lua, value, "safe_for", &tbx_field_table[TBX_FIELD_invulnerable]);
}

static void set_kind(lua_State *lua, tbx_entity *entity, int value) {
    tbx_match *match = tbx_match_of(lua);
    uint16_t index = tbx_check_kind(lua, value);
    const tbx_kind *kind = &match->game->kinds.items[index];
    if (!tbx_has_size(&kind->fields)) tbx_raise(lua, "the kind \"%s\" has no size", kind->name);
    if (index == TBX_KIND_SPAWN || (index == TBX_KIND_PLAYER && !entity->player))
        tbx_raise(lua, "it cannot become a %s", kind->name);
    tbx_merge_kind_data(lua, entity, index);
    tbx_world_set_kind(&match->world, entity, index);
    const tbx_fields *shared = entity->player ? &kind->as_player : &kind->fields;
    tbx_fields changed = *shared;
    prepare_change(lua, entity, &changed);
    if (changed.path_phase)
        tbx_world_copy_fields(&match->world, entity, &changed);
    else
        tbx_world_share_fields(&match->world, entity, shared);
    tbx_restart_timer(match, entity, TBX_FIELD_lifetime);
    if (tbx_is_alive(entity)) entity->health = entity->fields->health;
}

static void set_name(lua_State *lua, tbx_entity *entity, int value) {
    const char *name = entity->player              ? tbx_check_name(lua, value, "name", TBX_MAX_NAME)
                       : lua_toboolean(lua, value) ? tbx_check_name(lua, value, "name", TBX_MAX_LABEL)
                                                   : NULL;
    tbx_world_set_name(&tbx_match_of(lua)->world, entity, name);
}

static void push_kinds(lua_State *lua, const tbx_kind_set *set) {
    const tbx_game *game = tbx_match_of(lua)->game;
    tbx_sandbox_charge(lua, 10 + 2 * (int64_t)game->kinds.count);
    lua_newtable(lua);
    for (unsigned kind = 0, count = 0; kind < game->kinds.count; kind++) {
        if (!tbx_kind_set_has(set, kind)) continue;
        lua_pushstring(lua, game->kinds.items[kind].name);
        lua_rawseti(lua, -2, ++count);
    }
}

static void set_detects(lua_State *lua, tbx_entity *entity, int value) {
    tbx_fields fields = *entity->fields;
    fields.detects = tbx_check_kinds(lua, value);
    tbx_change_fields(lua, entity, &fields);
}

static void set_pushes(lua_State *lua, tbx_entity *entity, int value) {
    tbx_fields fields = *entity->fields;
    fields.pushes = tbx_check_kinds(lua, value);
    tbx_change_fields(lua, entity, &fields);
}

// Always a table, whatever the client sent, so that `player.options.class` is safe.
static void get_options(lua_State *lua, tbx_entity *entity) {
    tbx_push_packed(lua, entity->player
                             ? (tbx_span){entity->player->options.items, entity->player->options.count}
                             : (tbx_span){0});
    if (!lua_istable(lua, -1)) lua_newtable(lua);
}

static void get_tiled_id(lua_State *lua, tbx_entity *entity) {
    if (tbx_tiled_id(entity))
        lua_pushinteger(lua, tbx_tiled_id(entity));
    else
        lua_pushnil(lua);
}

// clang-format off
GETTER(x,          tbx_push_px(lua, entity->body.at.x))
GETTER(y,          tbx_push_px(lua, entity->body.at.y))
GETTER(cx,         tbx_push_px(lua, tbx_box_centre(tbx_entity_box(entity)).x))
GETTER(cy,         tbx_push_px(lua, tbx_box_centre(tbx_entity_box(entity)).y))
GETTER(home_x,     tbx_push_px(lua, entity->home.x))
GETTER(home_y,     tbx_push_px(lua, entity->home.y))
GETTER(vx,         tbx_push_speed(lua, entity->body.velocity.x))
GETTER(vy,         tbx_push_speed(lua, entity->body.velocity.y))
GETTER(angle,      lua_pushnumber(lua, tbx_actor_angle(&entity->actor)))
GETTER(kind,       lua_pushstring(lua, tbx_match_of(lua)->game->kinds.items[entity->kind].name))
GETTER(name,       lua_pushstring(lua, entity->name))
GETTER(team,       lua_pushstring(lua, entity->team ? tbx_match_of(lua)->game->teams.items[entity->team - 1] : NULL))
GETTER(owner,      tbx_push_entity(lua, tbx_world_find(&tbx_match_of(lua)->world, entity->owner)))
GETTER(score,      lua_pushinteger(lua, entity->score))
GETTER(health,     lua_pushinteger(lua, entity->health))
GETTER(max_health, lua_pushinteger(lua, entity->fields->health))
GETTER(alive,      lua_pushboolean(lua, tbx_is_alive(entity)))
GETTER(grounded,   lua_pushboolean(lua, entity->body.grounded))
GETTER(is_player,  lua_pushboolean(lua, entity->player != NULL))
GETTER(is_bot,     lua_pushboolean(lua, entity->player && entity->player->is_bot))
GETTER(away,       lua_pushboolean(lua, entity->player && entity->player->away))
GETTER(move_x,     tbx_push_stick(lua, tbx_actor_input(&entity->actor)->move_x, tbx_actor_input(&entity->actor)->move_y, TBX_X))
GETTER(move_y,     tbx_push_stick(lua, tbx_actor_input(&entity->actor)->move_x, tbx_actor_input(&entity->actor)->move_y, TBX_Y))
GETTER(aim_x,      tbx_push_stick(lua, tbx_actor_input(&entity->actor)->aim_x, tbx_actor_input(&entity->actor)->aim_y, TBX_X))
GETTER(aim_y,      tbx_push_stick(lua, tbx_actor_input(&entity->actor)->aim_x, tbx_actor_input(&entity->actor)->aim_y, TBX_Y))
GETTER(detects,    push_kinds(lua, &entity->fields->detects))
GETTER(pushes,     push_kinds(lua, &entity->fields->pushes))
GETTER(facing_x,   tbx_push_facing(lua, &entity->actor, TBX_X))
GETTER(facing_y,   tbx_push_facing(lua, &entity->actor, TBX_Y))

SETTER(x,      set_position(lua, entity, TBX_X, tbx_check_coordinate(lua, value, "x")))
SETTER(y,      set_position(lua, entity, TBX_Y, tbx_check_coordinate(lua, value, "y")))
SETTER(cx,     set_position(lua, entity, TBX_X, tbx_check_coordinate(lua, value, "cx") - entity->fields->w / 2))
SETTER(cy,     set_position(lua, entity, TBX_Y, tbx_check_coordinate(lua, value, "cy") - entity->fields->h / 2))
SETTER(home_x, entity->home.x = tbx_check_coordinate(lua, value, "home_x"))
SETTER(home_y, entity->home.y = tbx_check_coordinate(lua, value, "home_y"))
SETTER(vx,     set_velocity(entity, TBX_X, tbx_check_speed(lua, value, "vx")))
SETTER(vy,     set_velocity(entity, TBX_Y, tbx_check_speed(lua, value, "vy")))
SETTER(angle,  tbx_entity_set_angle(entity, tbx_check_angle(lua, value)))
SETTER(team,   tbx_set_team(tbx_match_of(lua), entity, tbx_check_team(lua, value)))
SETTER(owner,  entity->owner = tbx_world_ref(&tbx_match_of(lua)->world, tbx_optional_entity(lua, value)))
SETTER(score,  entity->score = tbx_check_score(lua, value))

#define READ(name) {#name, get_##name, NULL}
#define WRITE(name) {#name, get_##name, set_##name}
const tbx_property tbx_entity_properties[] = {
    WRITE(x), WRITE(y), WRITE(cx), WRITE(cy), WRITE(home_x), WRITE(home_y), WRITE(vx), WRITE(vy),
    WRITE(kind), WRITE(name), WRITE(team), WRITE(owner), WRITE(score), WRITE(health), WRITE(max_health),
    WRITE(safe_for), WRITE(detects), WRITE(pushes), WRITE(angle),
    READ(alive), READ(grounded), READ(tiled_id), READ(facing_x), READ(facing_y),
    READ(is_player), READ(is_bot), READ(away), READ(options), READ(move_x), READ(move_y), READ(aim_x), READ(aim_y),
    {"data", tbx_push_entity_data, tbx_set_entity_data}, {"shared", tbx_push_shared, tbx_set_shared},
    {"state", tbx_push_entity_state, tbx_set_entity_state},
    {"account", tbx_push_account, NULL}, {"saved", tbx_push_saved, tbx_set_saved},
    {"private", tbx_push_private, tbx_set_private}, {"view", tbx_push_view, tbx_set_view},
    {"visible_to", tbx_push_visible_to, tbx_set_visible_to},
    {NULL, NULL, NULL},
};
// clang-format on
