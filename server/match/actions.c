#include "match/actions.h"

#include "motion/steer.h"
#include "motion/wide.h"

static void keep_subject(tbx_events *events, const tbx_entity *entity) {
    tbx_subject subject = entity ? tbx_subject_of(entity) : (tbx_subject){0};
    subject.audience = tbx_audience_copy(subject.audience, 0);
    TBX_PUSH(&events->subjects, subject);
}

void tbx_note_subjects(tbx_match *match, tbx_event *event, const tbx_entity *entity,
                       const tbx_entity *other) {
    if (event->type >= TBX_ON_CONTACT || !entity || !tbx_match_conceals(match)) return;
    event->subjects = (uint32_t)match->events.subjects.count + 1;
    keep_subject(&match->events, entity);
    keep_subject(&match->events, other);
}

tbx_event *tbx_emit(tbx_match *match, tbx_event_type type, const tbx_entity *entity, const tbx_entity *other,
                    int64_t value) {
    TBX_PUSH(&match->events.list,
             (tbx_event){.tick = match->tick,
                         .type = type,
                         .entity = tbx_world_ref(&match->world, entity),
                         .other = tbx_world_ref(&match->world, other),
                         .value = value,
                         .at = entity ? tbx_box_centre(tbx_entity_box(entity)) : tbx_xy(0, 0),
                         .entity_seen = entity && tbx_is_seen(entity),
                         .other_seen = other && tbx_is_seen(other)});
    tbx_event *event = &match->events.list.items[match->events.list.count - 1];
    tbx_note_subjects(match, event, entity, other);
    return event;
}

// Returns whether the entity is still alive.
static bool settle(tbx_match *match, tbx_entity *entity) {
    tbx_step_result result = tbx_world_settle(&match->world, entity);
    if (result == TBX_STEP_CRUSHED) tbx_kill(match, entity, NULL);
    if (result == TBX_STEP_DESPAWNED) tbx_despawn(match, entity);
    return result == TBX_STEP_ALIVE;
}

void tbx_spawn(tbx_match *match, tbx_entity *entity) {
    tbx_world_revive(&match->world, entity);
    if (settle(match, entity) && match->rules && match->rules->reads_spawns)
        tbx_emit(match, TBX_ON_SPAWN, entity, NULL, 0);
}

tbx_entity *tbx_spawn_new(tbx_match *match, const tbx_new_actor *spawned, tbx_ref owner, uint8_t team) {
    tbx_world *world = &match->world;
    tbx_entity *entity = tbx_world_add(world, spawned->kind, &match->game->kinds.items[spawned->kind].fields);
    if (!entity) return NULL;
    if (spawned->own_fields) tbx_world_copy_fields(world, entity, &spawned->fields);
    entity->home = spawned->at;
    entity->home_velocity = tbx_xy(spawned->fields.vx, spawned->fields.vy);
    entity->owner = owner;
    entity->team = team;
    tbx_spawn(match, entity);
    tbx_entity_set_angle(entity, spawned->state[0]);
    for (size_t place = 1; place <= tbx_state_count(entity->fields->state); place++)
        entity->state[place] = spawned->state[place];
    return entity;
}

static void retire(tbx_match *match, tbx_entity *entity) {
    int64_t respawn = entity->fields->respawn;
    tbx_world_set_life(&match->world, entity,
                       respawn != TBX_NONE || entity->player ? TBX_LIFE_DEAD : TBX_LIFE_REMOVED);
    if (respawn != TBX_NONE) tbx_world_respawn_at(&match->world, entity, tbx_match_clock(match) + respawn);
    if (entity->player) entity->body = (tbx_body){.at = entity->body.at, .held = entity->body.held};
}

void tbx_despawn(tbx_match *match, tbx_entity *entity) {
    if (entity->player)
        tbx_kill(match, entity, NULL);
    else if (tbx_is_alive(entity))
        retire(match, entity);
}

void tbx_kill(tbx_match *match, tbx_entity *victim, const tbx_entity *cause) {
    if (!tbx_is_alive(victim)) return;
    victim->health = 0;
    retire(match, victim);
    tbx_emit(match, TBX_ON_DEATH, victim, cause, 0);
}

// Pushes away from where the cause began the tick, since a fast cause may have ended the tick on the far
// side.
static void knock_back(tbx_match *match, tbx_entity *victim, const tbx_entity *cause) {
    tbx_vec away = tbx_sub(tbx_sub(tbx_box_centre(tbx_entity_box(victim)), victim->moved),
                           tbx_sub(tbx_box_centre(tbx_entity_box(cause)), cause->moved));
    if (tbx_is_zero(away)) away.y = -1;
    tbx_push(match, victim, tbx_scale(away, cause->fields->knockback, tbx_length(away)));
}

bool tbx_hurt(tbx_match *match, tbx_entity *victim, const tbx_entity *cause, int64_t damage) {
    if (!tbx_is_alive(victim) || tbx_match_clock(match) < victim->safe_until) return false;
    victim->health = tbx_max(victim->health - damage, 0);
    victim->safe_until = tbx_match_clock(match) + victim->fields->invulnerable;
    tbx_emit(match, TBX_ON_HIT, victim, cause, damage);
    if (victim->health == 0)
        tbx_kill(match, victim, cause);
    else if (cause && cause->fields->knockback)
        knock_back(match, victim, cause);
    return true;
}

void tbx_place(tbx_match *match, tbx_entity *entity, tbx_vec to) {
    tbx_world_disturb(&match->world, entity);
    entity->body.at = to;
    entity->body.grounded = false;
    if (tbx_is_alive(entity)) settle(match, entity);
    tbx_world_disturb(&match->world, entity);
}

void tbx_teleport(tbx_match *match, tbx_entity *entity, tbx_vec to) {
    entity->moved = tbx_xy(0, 0);
    entity->teleports++;
    tbx_place(match, entity, to);
}

void tbx_push(tbx_match *match, tbx_entity *entity, tbx_vec impulse) {
    // Following a way overwrites the velocity, as input does.
    tbx_fields steered = {.control = TBX_CONTROL_TOP_DOWN, .impulse_time = entity->fields->impulse_time};
    tbx_apply_impulse(&entity->body, entity->navigator ? &steered : entity->fields, impulse,
                      match->world.scene.max_speed);
    entity->mover = true;
}

static void add_points(int64_t *score, int64_t points) {
    *score = tbx_clamp(*score + points, -TBX_MAX_SCORE, TBX_MAX_SCORE);
}

void tbx_award(tbx_match *match, tbx_entity *entity, int64_t points) {
    int64_t scoring = match->game->settings.round.scoring;
    add_points(&entity->score, points);
    if (scoring == TBX_SCORING_TEAM && entity->team)
        add_points(&match->round.team_scores[entity->team - 1], points);
    if (scoring == TBX_SCORING_SHARED && entity->player) add_points(&match->round.score, points);
}
