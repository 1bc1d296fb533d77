#include "replication/ack_state.h"

#include "base/prefetch.h"

enum { MAX_SENT_PACKETS = 2048, DROP_AT_ONCE = 8, FEW = 64 };

void tbx_ack_state_reset(tbx_ack_state *acks) {
    acks->entities.count = acks->occupied = acks->dirty.count = acks->packets.count =
        acks->sent_entries.count = 0;
    acks->match_parts.count = 0;
    acks->round = (tbx_entity_ack){TBX_ROUND_HANDLE, TBX_WANTED, .base = TBX_NO_TICK, TBX_NO_TICK};
    acks->newest_acknowledged = acks->roster_base = TBX_NO_TICK;
    acks->first_sequence = acks->next_event = acks->acknowledged = 0;
}

void tbx_ack_state_free(tbx_ack_state *acks) {
    free(acks->entities.items);
    free(acks->match_parts.items);
    free(acks->dirty.items);
    free(acks->packets.items);
    free(acks->sent_entries.items);
}

// A handle starts at its own number, so a client that has the whole world has a plain array with no
// collisions.
static tbx_entity_ack *place_of(const tbx_entity_acks *table, uint32_t handle) {
    size_t mask = table->count - 1, step = (handle * UINT32_C(0x9e3779b9)) >> 12 | 1;
    for (size_t index = handle;; index += step) {
        tbx_entity_ack *entity = &table->items[index & mask];
        if (entity->handle == handle || entity->interest == TBX_VACANT) return entity;
    }
}

static bool is_worth_keeping(const tbx_entity_ack *entity) {
    return entity->interest == TBX_WANTED || entity->interest == TBX_LEAVING || entity->is_dirty;
}

// Entities that have left stay in the table until it fills. It may fill further while nothing collides.
static void make_room(tbx_ack_state *acks, uint32_t handle) {
    size_t eighths = handle < acks->entities.count ? 7 : 4;
    if (8 * (acks->occupied + 1) <= eighths * acks->entities.count) return;
    tbx_entity_acks old = acks->entities;
    size_t size = 16;
    acks->occupied = 0;
    TBX_EACH (tbx_entity_ack, entity, &old) acks->occupied += is_worth_keeping(entity);
    while (4 * size < 9 * acks->occupied) size *= 2;
    acks->entities = (tbx_entity_acks){0};
    TBX_RESIZE(&acks->entities, size);
    TBX_EACH (tbx_entity_ack, entity, &old)
        if (is_worth_keeping(entity)) *place_of(&acks->entities, entity->handle) = *entity;
    free(old.items);
}

void tbx_ack_state_mark_dirty(tbx_ack_state *acks, uint32_t handle, bool wanted, int64_t tick) {
    tbx_entity_ack *entity = tbx_ack_state_find(acks, handle);
    if (!wanted && (!entity || entity->interest == TBX_LEFT)) return;
    if (!entity) {
        make_room(acks, handle);
        acks->occupied++;
        entity = place_of(&acks->entities, handle);
    }
    if (!entity->is_dirty) TBX_PUSH(&acks->dirty, handle);
    if ((entity->interest == TBX_WANTED) != wanted)
        *entity =
            (tbx_entity_ack){handle, wanted ? TBX_WANTED : TBX_LEAVING, .since = tick, TBX_NO_TICK, tick - 1};
    entity->is_dirty = true;
}

void tbx_ack_state_note_entry(tbx_ack_state *acks, const tbx_update *update, int64_t tick) {
    tbx_entity_ack *entity = update->entity;
    // Only the first packet of a snapshot has a partial entry's span.
    bool is_first = entity->sent_at != tick;
    if (update->is_partial && !is_first) return;
    TBX_PUSH(&acks->sent_entries,
             (tbx_sent_entry){entity->handle, update->is_partial ? (uint32_t)(tick - entity->sent_at) : 0});
    if (!update->is_repeat)
        entity->copies = 1;
    else if (is_first && entity->copies < TBX_UNTIL_ACKNOWLEDGED - 1)
        entity->copies++;
    entity->sent_at = tick;
}

static void drop_packets(tbx_ack_state *acks, size_t count) {
    size_t handles = acks->packets.items[count - 1].end;
    int32_t lost = 0;
    for (size_t index = 0; index < count; index++) lost += !acks->packets.items[index].acknowledged;
    acks->lost += lost;
    tbx_loss_estimate_add(&acks->loss, (int32_t)count, lost);
    TBX_ERASE(&acks->packets, 0, count);
    TBX_ERASE(&acks->sent_entries, 0, handles);
    TBX_EACH (tbx_sent_packet, packet, &acks->packets) packet->end -= handles;
    acks->first_sequence += (int64_t)count;
}

int64_t tbx_ack_state_note_packet(tbx_ack_state *acks, int64_t tick, int64_t next_event) {
    if (acks->packets.count == MAX_SENT_PACKETS) drop_packets(acks, MAX_SENT_PACKETS / 4);
    acks->sent++;
    TBX_PUSH(&acks->packets, (tbx_sent_packet){tick, next_event, acks->sent_entries.count, false});
    return acks->first_sequence + (int64_t)acks->packets.count - 1;
}

int64_t tbx_ack_state_next_event_at(const tbx_ack_state *acks, int64_t tick) {
    for (size_t index = acks->packets.count; index-- > 0;)
        if (acks->packets.items[index].tick <= tick) return acks->packets.items[index].next_event;
    return 0;
}

tbx_entity_ack *tbx_ack_state_match_parts(tbx_ack_state *acks, size_t count) {
    while (acks->match_parts.count < count)
        TBX_PUSH(&acks->match_parts, (tbx_entity_ack){TBX_PERSONAL_HANDLE + (uint32_t)acks->match_parts.count,
                                                      TBX_WANTED, .base = TBX_NO_TICK, TBX_NO_TICK});
    return acks->match_parts.items;
}

tbx_entity_ack *tbx_ack_state_find(const tbx_ack_state *acks, uint32_t handle) {
    if (handle >= TBX_PERSONAL_HANDLE) return &acks->match_parts.items[handle - TBX_PERSONAL_HANDLE];
    tbx_entity_ack *entity = acks->entities.count ? place_of(&acks->entities, handle) : NULL;
    return entity && entity->interest != TBX_VACANT ? entity : NULL;
}

static void mark_acknowledged(tbx_ack_state *acks, tbx_sent_packet *packet) {
    packet->acknowledged = true;
    acks->acknowledged++;
    if (packet->tick > acks->newest_acknowledged) {
        acks->newest_acknowledged = packet->tick;
        acks->next_event = packet->next_event;
    }
    for (size_t index = packet == acks->packets.items ? 0 : packet[-1].end; index < packet->end; index++) {
        tbx_sent_entry entry = acks->sent_entries.items[index];
        tbx_entity_ack *entity =
            entry.handle == TBX_ROUND_HANDLE ? &acks->round : tbx_ack_state_find(acks, entry.handle);
        if (!entity || packet->tick < entity->since) continue;
        if (entity->interest != TBX_WANTED)
            entity->interest = TBX_LEFT;
        else if (entry.span && packet->tick - entry.span > entity->base)
            entity->copies = 0; // the entry that this one relied on was lost
        else
            entity->base = tbx_max(entity->base, packet->tick);
    }
}

void tbx_ack_state_acknowledge(tbx_ack_state *acks, int64_t short_sequence, uint32_t bits) {
    int64_t count = (int64_t)acks->packets.count;
    int64_t newest = tbx_lengthen(short_sequence, acks->first_sequence + count) - acks->first_sequence;
    if (bits == 0 || newest < 0 || newest >= count) return;
    // Oldest first, because a partial entry counts only after the one before it.
    for (int64_t age = tbx_min(newest, 31); age >= 0; age--)
        if (bits >> age & 1 && !acks->packets.items[newest - age].acknowledged)
            mark_acknowledged(acks, &acks->packets.items[newest - age]);
    // A client acknowledges nothing older than its newest tick, so older packets are now either acknowledged
    // or lost.
    size_t settled = 0;
    if (newest >= DROP_AT_ONCE)
        while (acks->packets.items[settled].tick < acks->packets.items[newest].tick) settled++;
    if (settled > 0) drop_packets(acks, settled);
}

void tbx_ack_state_prefetch(const tbx_ack_state *acks) {
    size_t packets = acks->packets.count < (size_t)2 * DROP_AT_ONCE ? acks->packets.count + 1 : 0;
    tbx_prefetch(acks->packets.items, packets * sizeof(tbx_sent_packet));
    tbx_prefetch(acks->sent_entries.items,
                 (acks->sent_entries.count < FEW ? acks->sent_entries.count + 1 : 0) *
                     sizeof(tbx_sent_entry));
    tbx_prefetch(acks->dirty.items, 1);
}

void tbx_ack_state_prefetch_entries(const tbx_ack_state *acks, const tbx_indices *handles) {
    for (size_t index = 0; acks->entities.count && handles->count < FEW && index < handles->count; index++)
        TBX_PREFETCH(&acks->entities.items[handles->items[index] & (acks->entities.count - 1)]);
}
