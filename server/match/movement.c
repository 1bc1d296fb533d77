// Stepping the world's entities: respawns, then solids, then everything that they can stop.
#include "match/steps.h"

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
    // The clock has yet to count this tick, so a path's follower appears where this tick's step begins.
    int64_t clock = tbx_match_clock(match) + 1;
    if (world->first_respawn_at <= clock) {
        world->first_respawn_at = TBX_NEVER;
        if (world->any_solid) respawn(match, clock, true);
        respawn(match, clock, false);
    }
    world->scene.clock = clock;
}

static void emit_bumps(tbx_match *match, const tbx_entity *entity, const tbx_motion *motion) {
    unsigned fresh = motion->stopped & ~entity->stopped;
    for (int side = 0; fresh >> side; side++) {
        if (!(fresh >> side & 1)) continue;
        const tbx_solid *solid = motion->stopper[side / 2];
        tbx_emit(match, TBX_ON_BUMP, entity,
                 solid && solid->id ? &match->world.entities.items[solid->slot] : NULL, side);
    }
}

static inline void step(tbx_match *match, tbx_entity *entity) {
    tbx_motion motion =
        tbx_step(&entity->body, entity->fields, tbx_entity_input(entity), &match->world.scene);
    entity->moved = motion.moved;
    entity->step_velocity = motion.step_velocity;
    entity->teleports += motion.teleported;
    entity->despawning = motion.result == TBX_STEP_DESPAWNED;
    if (entity->despawning) match->world.first_expiry_at = 0;
    emit_bumps(match, entity, &motion);
    entity->stopped = motion.stopped;
    if (motion.result == TBX_STEP_CRUSHED) tbx_kill(match, entity, NULL);
}

static void step_solids(tbx_match *match) {
    TBX_EACH (tbx_entity, entity, &match->world.entities) {
        if (!entity->mover || !tbx_is_alive(entity) || !entity->fields->solid) continue;
        tbx_vec start = entity->body.at;
        step(match, entity);
        match->world.solids_stale |= !tbx_same(start, entity->body.at);
    }
}

void tbx_move_solids(tbx_match *match) {
    if (match->world.any_solid) step_solids(match);
    tbx_world_refresh_solids(&match->world, true);
}

void tbx_move_movers(tbx_match *match) {
    const tbx_world *world = &match->world;
    for (size_t slot = 0; slot < world->entities.count; slot++) {
        tbx_entity *entity = &world->entities.items[slot];
        if (!entity->mover || !tbx_is_alive(entity) || entity->fields->solid) continue;
        if (slot + TBX_LOOK_AHEAD < world->entities.count) {
            const char *ahead = (const char *)(entity + TBX_LOOK_AHEAD);
            for (size_t offset = 0; offset < sizeof *entity; offset += TBX_CACHE_LINE)
                TBX_PREFETCH(ahead + offset);
            TBX_PREFETCH(
                tbx_occupancy_word(&world->scene.walls->occupancy, entity[TBX_LOOK_AHEAD / 3].body.at));
        }
        step(match, entity);
        if (world->scene.work > TBX_MAX_WORK) break;
    }
}
