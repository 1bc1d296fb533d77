#include "world/world.h"

#include "motion/placement.h"

#include "world/slots.h"
#include <string.h>

static void release(tbx_entity *entity) {
    if (entity->owns_fields) free((tbx_fields *)entity->fields);
    free(entity->name);
    free(entity->state);
    free(entity->values.items);
    free(entity->visible_to);
    tbx_entity_stop_navigating(entity);
    *entity = (tbx_entity){.is_displaced = entity->is_displaced};
}

void tbx_world_free(tbx_world *world) {
    TBX_EACH (tbx_entity, entity, &world->entities) release(entity);
    free(world->entities.items);
    free(world->free_slots.items);
    free(world->player_slots.items);
    tbx_lookup_free(&world->lookup);
    free(world->rule_moves.items);
    free(world->earlier_rule_moves.items);
    tbx_scene_free(&world->scene);
    tbx_contacts_free(&world->contacts);
}

tbx_entity *tbx_world_add(tbx_world *world, uint16_t kind, const tbx_fields *fields) {
    tbx_entity *entity = world->last_id == UINT32_MAX ? NULL : tbx_take_slot(world, kind == TBX_KIND_PLAYER);
    if (!entity) return NULL;
    *entity = (tbx_entity){.id = ++world->last_id,
                           .life = TBX_LIFE_DEAD,
                           .respawn_at = TBX_NEVER,
                           .is_displaced = entity->is_displaced};
    tbx_world_set_kind(world, entity, kind);
    tbx_world_share_fields(world, entity, fields);
    return entity;
}

void tbx_world_set_kind(tbx_world *world, tbx_entity *entity, uint16_t kind) {
    entity->kind = kind;
    tbx_lookup_update_keys(world, tbx_world_ref(world, entity).slot);
}

void tbx_world_set_name(tbx_world *world, tbx_entity *entity, const char *name) {
    if (name && entity->name ? strcmp(name, entity->name) == 0 : name == entity->name) return;
    free(entity->name);
    entity->name = name ? tbx_clone_text(name) : NULL;
    entity->revision++;
    tbx_lookup_update_keys(world, tbx_world_ref(world, entity).slot);
}

void tbx_entity_stop_navigating(tbx_entity *entity) {
    if (entity->navigator) free(entity->navigator->way.items);
    free(entity->navigator);
    entity->navigator = NULL;
}

void tbx_world_disturb(tbx_world *world, tbx_entity *entity) {
    const tbx_fields *fields = entity->fields;
    world->scene.solids_stale |= fields->solid != TBX_SOLID_NO;
    entity->body.rest_ticks = 0;
    if (fields->solid || fields->mass) tbx_scene_disturb(&world->scene, tbx_entity_box(entity));
    // The history is at most a second long.
    if (entity->id <= world->last_recorded_id)
        entity->placed_until = world->scene.clock + world->scene.tick_rate + 2;
    if (!world->lookup.has_grid || entity->is_displaced) return;
    entity->is_displaced = true;
    TBX_PUSH(&world->lookup.displaced, tbx_world_ref(world, entity).slot);
}

void tbx_world_set_audience(tbx_world *world, tbx_entity *entity, tbx_audience *audience) {
    free(entity->visible_to);
    entity->visible_to = audience;
    world->any_audience |= audience != NULL;
}

void tbx_world_set_life(tbx_world *world, tbx_entity *entity, tbx_life life) {
    entity->life = life;
    entity->despawning = false;
    entity->moved = entity->step_velocity = tbx_xy(0, 0);
    entity->respawn_at = TBX_NEVER;
    world->any_removed |= life == TBX_LIFE_REMOVED;
    tbx_world_disturb(world, entity);
}

void tbx_entity_set_angle(tbx_entity *entity, double angle) {
    if (!entity->state && angle != 0) entity->state = tbx_alloc(1, sizeof *entity->state);
    if (entity->state) entity->state[0] = angle;
}

// Gives it the starting state of these fields' kind, and keeps its angle.
static void replace_state(tbx_entity *entity, const tbx_fields *fields) {
    double angle = tbx_actor_angle(&entity->actor);
    free(entity->state);
    entity->state = tbx_alloc(1 + tbx_state_count(fields->state), sizeof *entity->state);
    entity->state[0] = angle;
    tbx_state_restart(fields->state, entity->state);
}

void tbx_world_revive(tbx_world *world, tbx_entity *entity) {
    const tbx_fields *fields = entity->fields;
    tbx_world_set_life(world, entity, TBX_LIFE_ALIVE);
    entity->body =
        (tbx_body){.at = entity->home, .velocity = entity->home_velocity, .held = entity->body.held};
    entity->step_velocity = entity->home_velocity;
    entity->mover = tbx_is_driven(fields) || !tbx_is_zero(entity->home_velocity) || entity->player;
    entity->health = fields->health;
    if (entity->state) tbx_start_state(fields, entity->state);
    entity->stopped = 0;
    entity->safe_until = entity->bounced_at = 0;
    tbx_world_expire_at(world, entity,
                        fields->lifetime == TBX_NONE ? TBX_NEVER : world->scene.clock + fields->lifetime);
    entity->teleports++;
    entity->fresh = world->contacts.any_fresh = true;
    if (fields->path) tbx_settle(&entity->body, fields, &world->scene);
    tbx_world_disturb(world, entity);
}

static bool can_be_misplaced(const tbx_entity *entity) {
    return entity->mover && !entity->fields->solid && !entity->fields->path;
}

tbx_step_result tbx_world_settle(tbx_world *world, tbx_entity *entity) {
    if (!can_be_misplaced(entity)) return TBX_STEP_ALIVE;
    tbx_world_refresh_solids(world);
    return tbx_settle(&entity->body, entity->fields, &world->scene);
}

bool tbx_world_refit(tbx_world *world, tbx_entity *entity, tbx_box before) {
    if (!can_be_misplaced(entity)) return true;
    tbx_world_refresh_solids(world);
    return tbx_refit(&entity->body, entity->fields, &world->scene, before);
}

static void adopt(tbx_world *world, tbx_entity *entity, const tbx_fields *fields, bool owned) {
    world->scene.any_body |= fields->mass != 0;
    if (entity->fields) tbx_world_disturb(world, entity);
    bool needs_state = !entity->state && (fields->controller || fields->angle != 0);
    if (needs_state || fields->state != (entity->fields ? entity->fields->state : NULL))
        replace_state(entity, fields);
    if (entity->owns_fields) free((tbx_fields *)entity->fields);
    entity->runs_controller = fields->controller;
    world->any_compensated |= fields->compensated != 0;
    entity->fields = fields;
    entity->owns_fields = owned;
    bool collider = memcmp(&fields->detects, &(tbx_kind_set){0}, sizeof fields->detects) != 0;
    world->contacts.colliders_changed |= collider || entity->collider;
    world->scene.any_solid |= fields->solid != TBX_SOLID_NO;
    entity->collider = collider;
    entity->mover |= tbx_is_driven(fields);
    entity->revision++;
    tbx_world_disturb(world, entity);
}

void tbx_world_share_fields(tbx_world *world, tbx_entity *entity, const tbx_fields *fields) {
    adopt(world, entity, fields, false);
}

void tbx_world_copy_fields(tbx_world *world, tbx_entity *entity, const tbx_fields *fields) {
    adopt(world, entity, tbx_clone(fields, sizeof *fields), true);
}

static int by_solid(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_rule_move *)a)->solid.id, ((const tbx_rule_move *)b)->solid.id);
}

void tbx_world_note_rule_move(tbx_world *world, tbx_entity *solid, tbx_vec moved) {
    const tbx_rule_moves *earlier = &world->earlier_rule_moves;
    tbx_rule_move move = {tbx_world_ref(world, solid), moved};
    const tbx_rule_move *last =
        earlier->count ? bsearch(&move, earlier->items, earlier->count, sizeof move, by_solid) : NULL;
    // The list needs a bound, because outside play no step clears it.
    if (world->rule_moves.count == TBX_MAX_ENTITIES) return;
    solid->step_velocity = last && tbx_longer_side(tbx_sub(last->moved, moved)) <= tbx_longer_side(moved) / 2
                               ? moved
                               : tbx_xy(0, 0);
    TBX_PUSH(&world->rule_moves, move);
}

void tbx_world_forget_rule_moves(tbx_world *world) {
    tbx_rule_moves latest = world->rule_moves;
    world->rule_moves = world->earlier_rule_moves;
    world->rule_moves.count = 0;
    world->earlier_rule_moves = latest;
    TBX_SORT(&world->earlier_rule_moves, by_solid);
    TBX_EACH (tbx_rule_move, move, &latest) {
        tbx_entity *solid = tbx_world_find(world, move->solid);
        if (solid && !solid->mover) solid->step_velocity = tbx_xy(0, 0);
    }
}

void tbx_world_sweep(tbx_world *world) {
    if (!world->any_removed) return;
    world->any_removed = false;
    // From the top, so that the lowest slots, which have the shortest handles, are reused first.
    for (size_t slot = world->entities.count; slot-- > 0;) {
        if (world->entities.items[slot].life != TBX_LIFE_REMOVED) continue;
        world->contacts.colliders_changed |= world->entities.items[slot].collider;
        release(&world->entities.items[slot]);
        tbx_lookup_update_keys(world, (uint32_t)slot);
        TBX_PUSH(&world->free_slots, (uint32_t)slot);
    }
    tbx_trim_slots(world);
}
