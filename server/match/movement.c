// Moving a match's entities: respawns, and the scene step with what follows from it.
#include "match/steps.h"

#include "world/near_bodies.h"

static void respawn(tbx_match *match, int64_t clock, bool solids) {
    TBX_EACH (tbx_entity, entity, &match->world.entities) {
        if (entity->life != TBX_LIFE_DEAD || !entity->fields->solid == solids) continue;
        if (entity->respawn_at > clock)
            tbx_world_respawn_at(&match->world, entity, entity->respawn_at);
        else if (tbx_within_work_limit(match))
            tbx_spawn(match, entity);
    }
}

void tbx_respawn_due(tbx_match *match) {
    tbx_world *world = &match->world;
    // The clock has not yet counted this tick, so a path follower appears where this tick's step begins.
    int64_t clock = tbx_match_clock(match) + 1;
    if (world->first_respawn_at <= clock) {
        world->first_respawn_at = TBX_NEVER;
        if (world->scene.any_solid) respawn(match, clock, true);
        respawn(match, clock, false);
    }
    world->scene.clock = clock;
}

static void emit_bump(void *match, tbx_actor *actor, tbx_side side, tbx_actor *other) {
    tbx_emit(match, TBX_ON_BUMP, (tbx_entity *)actor, (tbx_entity *)other, side);
}

static void end_entity(void *context, tbx_actor *actor, tbx_step_result result) {
    tbx_match *match = context;
    tbx_entity *entity = (tbx_entity *)actor;
    if (result == TBX_STEP_CRUSHED) {
        tbx_kill(match, entity, NULL);
    } else {
        entity->despawning = true;
        match->world.first_expiry_at = 0;
    }
}

void tbx_push_with_solids(tbx_match *match, const tbx_solid_move *moves, size_t count) {
    tbx_world *world = &match->world;
    tbx_solids *solids = &world->scene.solids;
    tbx_solids_clear(solids);
    // Only these solids move. The others have done their pushing in the step.
    const tbx_solid_move *move = moves, *end = moves + count;
    TBX_EACH (tbx_entity, entity, &world->entities) {
        tbx_vec moved = tbx_xy(0, 0);
        for (; move < end && move->slot == tbx_world_ref(world, entity).slot; move++)
            moved = tbx_add(moved, move->moved);
        if (!tbx_is_alive(entity) || !entity->fields->solid) continue;
        tbx_scene_add_solid(&world->scene, &entity->actor, tbx_world_ref(world, entity).slot, moved);
        if (!tbx_is_zero(moved) && !entity->mover) tbx_world_note_rule_move(world, entity, moved);
    }
    tbx_solids_finish(solids);
    tbx_scene_push_movers(&world->scene, TBX_ACTORS(&world->entities),
                          &(tbx_step_listener){.end = end_entity, .context = match});
    world->scene.solids_stale = true;
    world->lookup.has_grid = false;
}

static void compensate(void *context) {
    tbx_match *match = context;
    tbx_compensate(&match->compensation, &match->world, &match->history, tbx_near_body_limit(match->game));
}

void tbx_step_world(tbx_match *match) {
    tbx_world *world = &match->world;
    tbx_world_forget_rule_moves(world);
    world->lookup.has_grid = false;
    const tbx_step_listener listener = {emit_bump, end_entity, tbx_react_to_contact, match,
                                        world->any_compensated ? compensate : NULL};
    if (!tbx_scene_step(&world->scene, TBX_ACTORS(&world->entities), &world->contacts, &listener) &&
        tbx_within_work_limit(match))
        tbx_match_fail(match, "too many things in one place: past the limit of a million contacts a tick");
}
