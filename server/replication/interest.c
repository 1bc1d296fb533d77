// What a client should be told of, and in which order.
#include "replication/snapshot_sender.h"

enum { URGENCIES = 256 };

// No wall hides what the client's own controller spawned, since the client predicts it.
static bool is_concealed(const tbx_viewer *viewer, uint32_t handle) {
    const tbx_entity *entity = &viewer->world->entities.items[handle - 1];
    tbx_subject subject = tbx_subject_of(entity);
    subject.is_scenery |= viewer->spawner && entity->spawner == viewer->spawner;
    return tbx_is_concealed(&viewer->viewpoint, &subject);
}

static void find_in_view(const tbx_replica *replica, const tbx_viewer *viewer, tbx_indices *found) {
    tbx_grid_query(&replica->grid, viewer->viewpoint.area, found);
    if (viewer->viewpoint.occluders || viewer->world->any_audience) {
        size_t kept = 0;
        TBX_EACH (uint32_t, handle, found)
            if (!is_concealed(viewer, *handle)) found->items[kept++] = *handle;
        found->count = kept;
    }
    TBX_PUSH(found, TBX_MATCH_HANDLE);
    TBX_PUSH(found, viewer->own);
}

// Compares what is in view with what was, so that only what came, went or changed touches the client's
// entries.
static void want_in_view(tbx_snapshot_sender *sender, const tbx_replica *replica, const tbx_viewer *viewer,
                         tbx_snapshot_scratch *scratch) {
    enum { NOT_IN_VIEW, WAS_IN_VIEW, IS_IN_VIEW };
    tbx_indices *before = &sender->in_view, *now = &scratch->wanted;
    if (before->count == 0)
        TBX_EACH (tbx_entity_ack, entity, &sender->acks.entities)
            if (entity->interest == TBX_WANTED) TBX_PUSH(before, entity->handle);
    find_in_view(replica, viewer, now);
    if (scratch->marks.count < replica->entities.count) TBX_RESIZE(&scratch->marks, replica->entities.count);

    uint8_t *marks = scratch->marks.items;
    const int64_t *changed_at = replica->changed_at.items, wanted_at = sender->wanted_at;
    TBX_EACH (uint32_t, handle, before) marks[*handle] = WAS_IN_VIEW;
    tbx_indices *touched = &scratch->touched;
    TBX_RESERVE(touched, before->count + now->count);
    size_t count = 0;
    TBX_EACH (uint32_t, handle, now) {
        touched->items[count] = *handle;
        count += (marks[*handle] == NOT_IN_VIEW) | (changed_at[*handle] > wanted_at);
        marks[*handle] = IS_IN_VIEW;
    }
    size_t wanted = count;
    TBX_EACH (uint32_t, handle, before) {
        touched->items[count] = *handle;
        count += marks[*handle] == WAS_IN_VIEW;
        marks[*handle] = NOT_IN_VIEW;
    }
    touched->count = count;
    tbx_ack_state_prefetch_entries(&sender->acks, touched);
    TBX_RESERVE(before, now->count);
    before->count = now->count;
    for (size_t index = 0; index < now->count; index++)
        marks[before->items[index] = now->items[index]] = NOT_IN_VIEW;
    for (size_t index = 0; index < count; index++)
        tbx_ack_state_mark_dirty(&sender->acks, touched->items[index], index < wanted, replica->tick);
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

static uint8_t urgency_of(const tbx_replica *replica, const tbx_update *update, const tbx_viewer *viewer) {
    const tbx_entity_ack *entity = update->entity;
    const tbx_replica_entity *replicated = &replica->entities.items[entity->handle];
    tbx_vec centre = viewer->viewpoint.centre;
    tbx_box near = tbx_box_grown((tbx_box){centre, centre}, tbx_xy(200 * TBX_PX, 200 * TBX_PX));
    tbx_box middling = tbx_box_grown(near, tbx_xy(600 * TBX_PX, 600 * TBX_PX));
    int doublings = (update->is_repeat ? 0 : 3) +
                    (is_predicted_body(entity) || is_own_spawn(replica, entity, viewer) ? 8 : 0) +
                    (replicated->predicted || replicated->is_player ? 2 : 0) +
                    tbx_overlap(&near, &replicated->box) + tbx_overlap(&middling, &replicated->box);
    return urgency_after(replica->tick - entity->sent_at, doublings);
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

typedef struct {
    tbx_ack_state *acks;
    const tbx_replica *replica;
    const tbx_viewer *viewer;
    tbx_snapshot_scratch *scratch;
    int64_t interval; // ticks between snapshots
    int copies;
    tbx_mandatory_updates mandatory;
} gathering;

// A client that misses a change to what it predicts goes wrong at once, so that has more copies, and no gaps.
static bool is_repeat_due(const gathering *self, const tbx_entity_ack *entity, bool is_predicted) {
    if (self->copies == TBX_UNTIL_ACKNOWLEDGED) return true;
    if (is_predicted) return entity->copies < self->copies * self->copies;
    return entity->copies < self->copies &&
           self->replica->tick - entity->sent_at >=
               tbx_gap_before_copy(self->copies - entity->copies) * self->interval;
}

// Those with the fewest copies come first.
static uint8_t spare_urgency(const tbx_entity_ack *entity) {
    return (uint8_t)tbx_max(TBX_LEAST_NEEDED - entity->copies, 0);
}

// Returns whether the client may still lack any part of the entity.
static bool gather(gathering *self, tbx_entity_ack *entity) {
    const tbx_replica *replica = self->replica;
    uint32_t handle = entity->handle;
    bool is_wanted = entity->interest == TBX_WANTED;
    if (entity->interest == TBX_LEFT || (is_wanted && replica->changed_at.items[handle] <= entity->base))
        return false;

    const tbx_replica_entity *replicated = &replica->entities.items[handle];
    bool is_own = handle == self->viewer->own && handle != TBX_MATCH_HANDLE;
    bool is_exact = entity->is_exact || is_own_spawn(replica, entity, self->viewer);
    tbx_sent_as sent_as = is_own ? TBX_SENT_AS_OWN : is_exact ? TBX_SENT_EXACTLY : TBX_SENT_AS_OTHER;
    tbx_update update = {entity, 0, TBX_LEAST_NEEDED};
    if (tbx_is_in_flight(self->acks, entity)) {
        if (is_wanted && replica->changed_at.items[handle] > entity->sent_at)
            update.mask = tbx_replica_changes(replica, handle, entity->sent_at, sent_as);
        update.is_repeat = update.mask == 0;
        // A client cannot read a partial entry for an entity that it lacks.
        update.is_partial =
            update.mask && self->copies == 1 && replicated->changed_at[TBX_GROUP_IDENTITY] <= entity->base;
    }
    if (update.is_repeat) {
        bool is_predicted = is_own || is_exact || is_predicted_body(entity) || replicated->predicted;
        if (!is_repeat_due(self, entity, is_predicted)) return true;
        // A game with a view is made for a crowd, and can afford few repeats.
        if (replica->is_filtered && !is_predicted) update.urgency = spare_urgency(entity);
    }
    if (is_wanted && !update.is_partial)
        update.mask = tbx_replica_changes(replica, handle, entity->base, sent_as);
    if (is_wanted && !update.mask) {
        entity->base = replica->tick; // what changed is not for this client
        return false;
    }
    if (is_own)
        self->mandatory.own = update;
    else
        TBX_PUSH(&self->scratch->updates, update);
    return true;
}

static void gather_dirty(gathering *self) {
    tbx_ack_state *acks = self->acks;
    size_t kept = 0;
    TBX_EACH (uint32_t, handle, &acks->dirty) {
        tbx_entity_ack *entity = tbx_ack_state_find(acks, *handle);
        entity->is_dirty = gather(self, entity);
        if (entity->is_dirty) acks->dirty.items[kept++] = *handle;
    }
    acks->dirty.count = kept;
}

// A part of the match is always sent whole. The mask is 0 if the part is not due.
static tbx_update update_of_part(const gathering *self, tbx_entity_ack *part, uint32_t mask,
                                 int64_t changed_at) {
    bool is_repeat = changed_at <= part->sent_at && tbx_is_in_flight(self->acks, part);
    if (changed_at <= part->base ||
        (is_repeat && !is_repeat_due(self, part, part->handle == TBX_ROUND_HANDLE)))
        return (tbx_update){0};
    uint8_t urgency = urgency_after(self->replica->tick - part->sent_at, mask == TBX_PERSONAL_MASK ? 12 : 2);
    return (tbx_update){part, mask, is_repeat ? spare_urgency(part) : urgency, is_repeat};
}

static void gather_part(gathering *self, tbx_entity_ack *part, uint32_t mask, int64_t changed_at) {
    tbx_update update = update_of_part(self, part, mask, changed_at);
    if (update.mask) TBX_PUSH(&self->scratch->updates, update);
}

static void gather_match_parts(gathering *self) {
    tbx_ack_state *acks = self->acks;
    const tbx_replica_entity *own = &self->replica->entities.items[self->viewer->own];
    const tbx_roster *roster = &self->replica->roster;
    self->mandatory.round = update_of_part(self, &acks->round, 1, self->replica->round_changed_at);
    if (own->personal.count == 0 && roster->places.count == 0) return;
    tbx_entity_ack *personal = tbx_ack_state_match_parts(acks, 1 + roster->places.count),
                   *rows = personal + 1;
    if (own->personal.count) gather_part(self, personal, TBX_PERSONAL_MASK, own->personal_changed_at);
    if (roster->changed_at <= acks->roster_base || roster->is_withheld) return;
    bool has_all = true;
    for (size_t place = 0; place < roster->places.count; place++) {
        if (roster->places.items[place].changed_at <= rows[place].base) continue;
        gather_part(self, &rows[place], TBX_ROSTER_MASK, roster->places.items[place].changed_at);
        has_all = false;
    }
    if (has_all) acks->roster_base = roster->changed_at;
}

tbx_mandatory_updates tbx_find_updates(tbx_snapshot_sender *sender, const tbx_replica *replica,
                                       const tbx_game *game, const tbx_viewer *viewer,
                                       tbx_snapshot_scratch *scratch) {
    gathering self = {&sender->acks, replica, viewer, scratch, tbx_snapshot_interval(game), sender->copies};
    scratch->updates.count = 0;
    if (replica->is_filtered)
        want_in_view(sender, replica, viewer, scratch);
    else
        want_all_seen(sender, replica, viewer);
    sender->wanted_at = replica->tick;
    if (viewer->predicts_bodies || sender->exact_bodies.count > 0)
        tbx_choose_exact_bodies(sender, replica, game, viewer, scratch);
    gather_dirty(&self);
    gather_match_parts(&self);
    return self.mandatory;
}

void tbx_rank_updates(const tbx_replica *replica, const tbx_viewer *viewer, tbx_snapshot_scratch *scratch) {
    TBX_EACH (tbx_update, update, &scratch->updates)
        if (update->entity->handle < TBX_ROUND_HANDLE && update->urgency == TBX_LEAST_NEEDED)
            update->urgency = urgency_of(replica, update, viewer);
    if (scratch->updates.count > 1) rank(scratch);
}
