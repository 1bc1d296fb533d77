// Stepping the world's entities: respawns, then solids, then everything that they can stop.
#include "match/steps.h"

void tbx_respawn_due(tbx_match *match) {
    // The clock has yet to count this tick, so a path's follower appears where this tick's step begins.
    int64_t clock = tbx_match_clock(match) + 1;
    for (int solids = 1; solids >= 0; solids--)
        TBX_EACH (tbx_entity, entity, &match->world.entities)
            if (entity->life == TBX_LIFE_DEAD && entity->respawn_at <= clock &&
                !entity->traits->solid == !solids && tbx_within_work_limit(match))
                tbx_spawn(match, entity);
    match->world.scene.clock = clock;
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

static void step(tbx_match *match, tbx_entity *entity) {
    tbx_motion motion =
        tbx_step(&entity->body, entity->traits, tbx_entity_input(entity), &match->world.scene);
    entity->moved = motion.moved;
    entity->pace = motion.pace;
    entity->warps += motion.warped;
    entity->doomed = motion.fate == TBX_FATE_DESPAWNED;
    emit_bumps(match, entity, &motion);
    entity->stopped = motion.stopped;
    if (motion.fate == TBX_FATE_CRUSHED) tbx_kill(match, entity, NULL);
}

void tbx_move_solids(tbx_match *match) {
    TBX_EACH (tbx_entity, entity, &match->world.entities) {
        if (!entity->mover || !tbx_is_alive(entity) || !entity->traits->solid) continue;
        tbx_vec start = entity->body.at;
        step(match, entity);
        match->world.solids_stale |= !tbx_same(start, entity->body.at);
    }
    tbx_world_refresh_solids(&match->world, true);
}

void tbx_move_movers(tbx_match *match) {
    TBX_EACH (tbx_entity, entity, &match->world.entities) {
        if (!entity->mover || !tbx_is_alive(entity) || entity->traits->solid) continue;
        step(match, entity);
        if (match->world.scene.work > TBX_MAX_WORK) break;
    }
}
