// Chooses the bodies that a client is sent exactly, so that it can predict them.
#include "replication/snapshot_sender.h"
#include "world/near_bodies.h"

// The search widens only while it has too few candidates, so a dense crowd costs little.
static void find_candidates(const tbx_replica *replica, const tbx_near_bodies *nearest, tbx_indices *found) {
    tbx_box player = tbx_entity_box(nearest->player);
    for (tbx_fixed reach = TBX_NEAR_BODY_REACH / 8; reach <= TBX_NEAR_BODY_REACH; reach *= 2) {
        tbx_grid_query(&replica->body_grid, tbx_box_grown(player, tbx_xy(reach, reach)), found);
        if (found->count > nearest->limit) return;
    }
}

static size_t choose(const tbx_snapshot_sender *sender, const tbx_replica *replica, const tbx_game *game,
                     const tbx_viewer *viewer, tbx_indices *scratch, uint32_t *chosen) {
    const tbx_entity *entities = viewer->world->entities.items;
    tbx_near_bodies nearest = {&entities[viewer->own - 1], tbx_near_body_limit(game)};
    size_t total = replica->bodies.count - tbx_is_predicted_nearby(nearest.player), count = 0;
    if (total > nearest.limit) find_candidates(replica, &nearest, scratch);
    const tbx_indices *candidates = total > nearest.limit ? scratch : &replica->bodies;
    TBX_EACH (const uint32_t, handle, candidates) tbx_near_bodies_offer(&nearest, &entities[*handle - 1]);
    for (size_t rank = 0; rank < nearest.count; rank++) {
        uint32_t handle = tbx_handle_of(tbx_world_ref(viewer->world, nearest.items[rank].entity));
        const tbx_entity_ack *entity = tbx_ack_state_find(&sender->acks, handle);
        if (entity && entity->interest == TBX_WANTED &&
            tbx_is_near_body(&nearest, rank, total, entity->is_exact ? TBX_NEAR_TO_GO_ON : TBX_NEAR_TO_START))
            chosen[count++] = handle;
    }
    return count;
}

// The client lacks the course at the new precision, so the entity's next entry is a full one.
static void set_exact(tbx_ack_state *acks, const tbx_replica *replica, uint32_t handle, bool exact) {
    tbx_entity_ack *entity = tbx_ack_state_find(acks, handle);
    if (!entity || entity->interest != TBX_WANTED || entity->is_exact == exact) return;
    entity->is_exact = exact;
    entity->was_exact = !exact;
    entity->since = replica->tick;
    entity->base = TBX_NO_TICK;
    entity->copies = 0;
    tbx_ack_state_mark_dirty(acks, handle, true, replica->tick);
}

void tbx_choose_exact_bodies(tbx_snapshot_sender *sender, const tbx_replica *replica, const tbx_game *game,
                             const tbx_viewer *viewer, tbx_snapshot_scratch *scratch) {
    uint32_t chosen[TBX_MAX_NEAR_BODIES];
    size_t count =
        viewer->predicts_bodies ? choose(sender, replica, game, viewer, &scratch->wanted, chosen) : 0;
    TBX_EACH (uint32_t, handle, &sender->exact_bodies) {
        bool stays = false;
        for (size_t index = 0; index < count; index++) stays |= chosen[index] == *handle;
        if (!stays) set_exact(&sender->acks, replica, *handle, false);
    }
    sender->exact_bodies.count = 0;
    for (size_t index = 0; index < count; index++) {
        set_exact(&sender->acks, replica, chosen[index], true);
        TBX_PUSH(&sender->exact_bodies, chosen[index]);
    }
}
