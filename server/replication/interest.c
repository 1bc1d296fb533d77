// What a client should be told of, and in which order.
#include "replication/snapshot_sender.h"

enum { URGENCIES = 256 };

static void mark(uint64_t *marks, uint32_t handle) {
    marks[handle / 64] |= UINT64_C(1) << handle % 64;
}

// No wall hides what the client's own controller spawned, since the client predicts it.
static bool is_concealed(const tbx_viewer *viewer, uint32_t handle) {
    const tbx_entity *entity = &viewer->world->entities.items[handle - 1];
    tbx_subject subject = tbx_subject_of(entity);
    subject.is_scenery |= viewer->spawner && entity->spawner == viewer->spawner;
    return tbx_is_concealed(&viewer->viewpoint, &subject);
}

// Puts handles in order by marking them in a bit set, which is several times quicker than sorting a view's
// worth.
static void want_in_view(tbx_snapshot_sender *sender, const tbx_replica *replica, const tbx_viewer *viewer,
                         tbx_snapshot_scratch *scratch) {
    tbx_indices *wanted = &scratch->wanted;
    tbx_grid_query(&replica->grid, viewer->viewpoint.area, wanted);

    scratch->marks.count = 0;
    TBX_RESIZE(&scratch->marks, replica->in_use / 64 + 1);
    uint64_t *marks = scratch->marks.items;
    bool may_conceal = viewer->viewpoint.occluders || viewer->world->any_audience;
    TBX_EACH (uint32_t, handle, wanted)
        if (!may_conceal || !is_concealed(viewer, *handle)) mark(marks, *handle);
    mark(marks, TBX_MATCH_HANDLE);
    mark(marks, viewer->own);
    wanted->count = 0;
    for (uint32_t word = 0; word < scratch->marks.count; word++)
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1)
            TBX_PUSH(wanted, word * 64 + __builtin_ctzll(bits));
    tbx_ack_state_set_interest(&sender->acks, wanted, replica->tick, &scratch->entities);
}

// Checks only the entities that changed, unless this sender has missed an update of the replica.
static void want_all_seen(tbx_snapshot_sender *sender, const tbx_replica *replica, const tbx_viewer *viewer) {
    bool missed = sender->wanted_at == TBX_NO_TICK || sender->wanted_at != replica->previous_tick;
    size_t count = missed ? replica->entities.count : replica->changed.count;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t handle = missed ? index : replica->changed.items[index];
        bool wanted =
            handle == TBX_MATCH_HANDLE || handle == viewer->own || replica->entities.items[handle].seen;
        tbx_ack_state_mark_dirty(&sender->acks, handle, wanted, replica->tick);
    }
    sender->wanted_at = replica->tick;
}

static bool is_repeat(const tbx_replica *replica, const tbx_entity_ack *entity) {
    return entity->sent_at >= tbx_max(replica->changed_at.items[entity->handle], entity->since);
}

static bool is_own_spawn(const tbx_replica *replica, const tbx_entity_ack *entity, const tbx_viewer *viewer) {
    return viewer->spawner && replica->entities.items[entity->handle].spawner == viewer->spawner;
}

// Bodies are predicted together, so one that is out of date spoils the rest.
static bool is_predicted_body(const tbx_entity_ack *entity) {
    return entity->is_exact || (entity->was_exact && entity->base == TBX_NO_TICK);
}

// Urgency is an entry's waiting time multiplied by its importance, on a logarithmic scale. Every wait grows,
// so nothing starves.
static uint8_t urgency_after(int64_t waited, int doublings) {
    // Four steps a doubling.
    uint64_t weighed = (uint64_t)tbx_clamp(waited, 1, INT32_MAX) << (doublings + 2);
    int steps = 0;
    for (; weighed >= 8; weighed >>= 1) steps += 4;
    return (uint8_t)(TBX_LEAST_NEEDED + steps + (int)weighed - 4);
}

static uint8_t urgency_of(const tbx_replica *replica, const tbx_entity_ack *entity,
                          const tbx_viewer *viewer) {
    const tbx_replica_entity *replicated = &replica->entities.items[entity->handle];
    tbx_vec centre = viewer->viewpoint.centre;
    tbx_box near = tbx_box_grown((tbx_box){centre, centre}, tbx_xy(200 * TBX_PX, 200 * TBX_PX));
    tbx_box middling = tbx_box_grown(near, tbx_xy(600 * TBX_PX, 600 * TBX_PX));
    int doublings = (is_repeat(replica, entity) ? 0 : 3) +
                    (is_predicted_body(entity) || is_own_spawn(replica, entity, viewer) ? 8 : 0) +
                    (replicated->predicted || replicated->is_player ? 2 : 0) +
                    tbx_overlap(&near, &replicated->box) + tbx_overlap(&middling, &replicated->box);
    return urgency_after(replica->tick - entity->sent_at, doublings);
}

// Repeating an entry that is still in flight only guards against loss, and multiplies the bytes by the round
// trip. A game with a view is made for a crowd and cannot afford that, so there repeats use only spare bytes,
// newest first.
static uint8_t urgency_in_view(const tbx_snapshot_sender *sender, const tbx_replica *replica,
                               const tbx_entity_ack *entity, const tbx_viewer *viewer) {
    bool on_its_way = is_repeat(replica, entity) && entity->sent_at > sender->acks.newest_acknowledged;
    if (!on_its_way || is_predicted_body(entity) || is_own_spawn(replica, entity, viewer) ||
        replica->entities.items[entity->handle].predicted)
        return urgency_of(replica, entity, viewer);
    int64_t age = replica->tick - tbx_max(replica->changed_at.items[entity->handle], entity->since);
    return (uint8_t)tbx_max(TBX_LEAST_NEEDED - 1 - age, 0);
}

// This is a counting sort for speed: a client may lack a whole world, and it is ranked at every tick until
// the client has it.
static void rank(tbx_snapshot_scratch *scratch) {
    size_t starts[URGENCIES + 1] = {0};
    TBX_EACH (tbx_update, update, &scratch->updates) starts[URGENCIES - update->urgency]++;
    for (int step = 0; step < URGENCIES; step++) starts[step + 1] += starts[step];
    TBX_RESERVE(&scratch->ranked, scratch->updates.count);
    TBX_EACH (tbx_update, update, &scratch->updates)
        scratch->ranked.items[starts[URGENCIES - 1 - update->urgency]++] = *update;
    for (size_t index = 0; index < scratch->updates.count; index++)
        scratch->updates.items[index] = scratch->ranked.items[index];
}

// Returns whether the client lacks any part of the entity.
static bool gather(tbx_entity_ack *entity, const tbx_replica *replica, const tbx_viewer *viewer,
                   tbx_snapshot_scratch *scratch, tbx_update *own) {
    tbx_update update = {entity, 0, TBX_LEAST_NEEDED};
    bool is_own = entity->handle == viewer->own && viewer->own != TBX_MATCH_HANDLE;
    if (entity->interest == TBX_LEFT) return false;
    if (entity->interest == TBX_WANTED) {
        if (replica->changed_at.items[entity->handle] <= entity->base) return false;
        bool is_exact = entity->is_exact || is_own_spawn(replica, entity, viewer);
        tbx_sent_as sent_as = is_own ? TBX_SENT_AS_OWN : is_exact ? TBX_SENT_EXACTLY : TBX_SENT_AS_OTHER;
        if (!(update.mask = tbx_replica_changes(replica, entity->handle, entity->base, sent_as)))
            return false;
    }
    if (is_own)
        *own = update;
    else
        TBX_PUSH(&scratch->updates, update);
    return true;
}

static void gather_dirty(tbx_ack_state *acks, const tbx_replica *replica, const tbx_viewer *viewer,
                         tbx_snapshot_scratch *scratch, tbx_update *own) {
    size_t kept = 0;
    TBX_EACH (uint32_t, handle, &acks->dirty) {
        tbx_entity_ack *entity = &acks->entities.items[*handle];
        entity->is_dirty = gather(entity, replica, viewer, scratch, own);
        if (entity->is_dirty) acks->dirty.items[kept++] = *handle;
    }
    acks->dirty.count = kept;
}

// A part that is on its way is repeated only with spare bytes.
static void gather_part(tbx_entity_ack *part, uint32_t mask, int64_t changed_at, const tbx_ack_state *acks,
                        int64_t tick, tbx_snapshot_scratch *scratch) {
    bool on_its_way = part->sent_at >= changed_at && part->sent_at > acks->newest_acknowledged;
    uint8_t urgency = urgency_after(tick - part->sent_at, mask == TBX_PERSONAL_MASK ? 12 : 2);
    TBX_PUSH(&scratch->updates, (tbx_update){part, mask, on_its_way ? TBX_LEAST_NEEDED - 1 : urgency});
}

static void gather_match_parts(tbx_ack_state *acks, const tbx_replica *replica, const tbx_viewer *viewer,
                               tbx_snapshot_scratch *scratch) {
    const tbx_replica_entity *own = &replica->entities.items[viewer->own];
    const tbx_roster *roster = &replica->roster;
    if (own->personal.count == 0 && roster->places.count == 0) return;
    tbx_entity_ack *personal = tbx_ack_state_match_parts(acks, 1 + roster->places.count),
                   *rows = personal + 1;
    if (own->personal.count && own->personal_changed_at > personal->base)
        gather_part(personal, TBX_PERSONAL_MASK, own->personal_changed_at, acks, replica->tick, scratch);
    if (roster->changed_at <= acks->roster_base || roster->is_withheld) return;
    size_t before = scratch->updates.count;
    for (size_t place = 0; place < roster->places.count; place++) {
        int64_t changed_at = roster->places.items[place].changed_at;
        if (changed_at > rows[place].base)
            gather_part(&rows[place], TBX_ROSTER_MASK, changed_at, acks, replica->tick, scratch);
    }
    if (scratch->updates.count == before) acks->roster_base = roster->changed_at;
}

void tbx_find_updates(tbx_snapshot_sender *sender, const tbx_replica *replica, const tbx_game *game,
                      const tbx_viewer *viewer, tbx_snapshot_scratch *scratch, tbx_update *own) {
    *own = (tbx_update){0};
    scratch->updates.count = 0;
    if (replica->is_filtered)
        want_in_view(sender, replica, viewer, scratch);
    else
        want_all_seen(sender, replica, viewer);
    if (viewer->predicts_bodies || sender->exact_bodies.count > 0)
        tbx_choose_exact_bodies(sender, replica, game, viewer, scratch);
    if (replica->is_filtered) {
        TBX_EACH (tbx_entity_ack, entity, &sender->acks.entities)
            gather(entity, replica, viewer, scratch, own);
    } else {
        gather_dirty(&sender->acks, replica, viewer, scratch, own);
    }
    gather_match_parts(&sender->acks, replica, viewer, scratch);
}

void tbx_rank_updates(const tbx_snapshot_sender *sender, const tbx_replica *replica, const tbx_viewer *viewer,
                      tbx_snapshot_scratch *scratch) {
    TBX_EACH (tbx_update, update, &scratch->updates)
        if (update->entity->handle < TBX_PERSONAL_HANDLE)
            update->urgency = replica->is_filtered ? urgency_in_view(sender, replica, update->entity, viewer)
                                                   : urgency_of(replica, update->entity, viewer);
    if (scratch->updates.count > 1) rank(scratch);
}
