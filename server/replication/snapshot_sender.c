// Filling packets, within a client's byte budget.
#include "replication/snapshot_sender.h"

#include "wire/control.h"

enum { SPARE_UP_TO = 6000 };                   // bytes a second
enum { RARE_RATE = 5, REPEATS_A_SECOND = 20 }; // a repeat waits for a snapshot at the rare rate to be due
enum { SMALL_ENTRY = 64 };                     // bytes that leave room for any other
enum { PREFETCHED_HANDLES = 256 };
enum { MAX_PACKETS_A_SNAPSHOT = 16, ROUND_BYTES = 3 + sizeof(tbx_round_state) / 8 * 9 };

void tbx_snapshot_sender_reset(tbx_snapshot_sender *sender) {
    tbx_ack_state_reset(&sender->acks);
    sender->credit = sender->next_event = 0;
    sender->wanted_at = TBX_NO_TICK;
    sender->in_view.count = sender->exact_bodies.count = sender->first_packet.count = 0;
}

void tbx_snapshot_sender_free(tbx_snapshot_sender *sender) {
    tbx_ack_state_free(&sender->acks);
    tbx_event_queue_free(&sender->events);
    free(sender->in_view.items);
    free(sender->exact_bodies.items);
    free(sender->first_packet.items);
}

void tbx_snapshot_scratch_free(tbx_snapshot_scratch *scratch) {
    free(scratch->wanted.items);
    free(scratch->touched.items);
    free(scratch->marks.items);
    free(scratch->updates.items);
    free(scratch->ranked.items);
}

typedef struct {
    tbx_snapshot_sender *sender;
    tbx_replica *replica;
    const tbx_viewer *viewer;
    tbx_mandatory_updates mandatory;
    const tbx_update *next, *end, *spare_end; // optional updates follow `end`
    size_t spare_up_to;                       // the size of packet that it may fill
    size_t events_sent, events_waiting;
    bool keeps_packet;
} sending;

static tbx_span entry_of(const sending *out, const tbx_update *update) {
    if (update->entity->handle != TBX_PERSONAL_HANDLE)
        return tbx_replica_entry(out->replica, update->entity->handle, update->mask);
    const tbx_bytes *personal = &out->replica->entities.items[out->viewer->own].personal;
    return (tbx_span){personal->items, personal->count};
}

static bool add_entry(sending *out, const tbx_update *update, tbx_writer *entries, tbx_snapshot *packet) {
    tbx_span entry = entry_of(out, update);
    if (entry.size > entries->capacity - entries->size) return false;
    tbx_write_packed(entries, entry.data, entry.size);
    packet->entry_items += tbx_entry_items(update->mask);
    tbx_ack_state_note_entry(&out->sender->acks, update, packet->tick);
    return true;
}

// Takes the first event that fits `room`, and more up to `share`.
static void add_events(sending *out, size_t room, size_t share, tbx_snapshot *packet) {
    tbx_event_queue *queue = &out->sender->events;
    packet->first_event = queue->first + (int64_t)out->events_sent;
    while (out->events_sent + packet->event_count < out->events_waiting) {
        tbx_span run = tbx_event_queue_run(queue, out->events_sent, packet->event_count + 1);
        if (run.size > room || (packet->event_count > 0 && run.size > share)) break;
        packet->events = run;
        packet->event_count++;
    }
    out->events_sent += packet->event_count;
    queue->sent = tbx_max(queue->sent, queue->first + (int64_t)out->events_sent);
}

static void add_spare(sending *out, size_t most, tbx_writer *entries, tbx_snapshot *packet) {
    if (most > out->spare_up_to) most = out->spare_up_to;
    for (const tbx_update *spare = out->end;
         spare < out->spare_end && entries->size + packet->events.size + TBX_SNAPSHOT_HEAD_BYTES < most;
         spare++)
        add_entry(out, spare, entries, packet);
    out->spare_end = out->end;
}

static bool has_room_for_next(const sending *out, size_t room) {
    if (out->events_sent < out->events_waiting &&
        tbx_event_queue_run(&out->sender->events, out->events_sent, 1).size > room)
        return false;
    return out->next == out->end || entry_of(out, out->next).size <= room;
}

// Events take up to half of what is left, while there are entries too. Returns the bytes added.
static size_t add_what_fits(sending *out, tbx_writer *entries, tbx_snapshot *packet) {
    size_t start = entries->size, room = entries->capacity - start, credit = (size_t)out->sender->credit;
    size_t allowed = credit < room ? credit : room;
    // Large events and large entries take turns, where a packet cannot hold one of each.
    bool entry_first = out->next < out->end && out->sender->turn++ % 2 == 0;
    if (entry_first && add_entry(out, out->next, entries, packet)) out->next++;
    add_events(out, entries->capacity - entries->size, out->next < out->end ? allowed / 2 : allowed, packet);
    entries->capacity -= packet->events.size;
    while (out->next < out->end &&
           (entries->size == start || entries->size - start + packet->events.size < allowed) &&
           add_entry(out, out->next, entries, packet))
        out->next++;
    if (out->next == out->end) add_spare(out, start + allowed, entries, packet);
    return entries->size - start + packet->events.size;
}

// While they are due, the round and the client's own player are in every packet, so that each packet
// decodes by itself. If the player leaves no room for the next item, the player is sent alone and the rest
// without it. Returns whether another packet could take more.
static bool send_packet(sending *out, int64_t allowance, tbx_link *link) {
    tbx_snapshot_sender *sender = out->sender;
    const tbx_replica *replica = out->replica;
    tbx_snapshot packet = {.tick = replica->tick, .lead = out->viewer->lead};
    if (out->mandatory.round.mask) {
        packet.has_round = true;
        packet.round = replica->round;
        tbx_ack_state_note_entry(&sender->acks, &out->mandatory.round, packet.tick);
    }

    uint8_t entry_bytes[TBX_MAX_PACKET], packet_bytes[TBX_MAX_PACKET];
    tbx_writer entries = {entry_bytes,
                          TBX_MAX_PACKET - TBX_SNAPSHOT_HEAD_BYTES - (packet.has_round ? ROUND_BYTES : 0)};
    if (out->mandatory.own.mask) add_entry(out, &out->mandatory.own, &entries, &packet);
    bool alone = entries.size > SMALL_ENTRY && !has_room_for_next(out, entries.capacity - entries.size);
    if (alone) out->mandatory.own.mask = 0;
    size_t optional = sender->credit > 0 && !alone ? add_what_fits(out, &entries, &packet) : 0;
    packet.entries = tbx_written(&entries);
    sender->next_event = sender->events.first + (int64_t)out->events_sent;
    packet.sequence = tbx_ack_state_note_packet(&sender->acks, packet.tick, sender->next_event);

    tbx_writer writer = TBX_WRITER(packet_bytes);
    tbx_write_snapshot(&writer, &packet);
    link->send(link, TBX_CHANNEL_STREAM, tbx_written(&writer));
    if (out->keeps_packet) tbx_bytes_assign(&sender->first_packet, packet_bytes, writer.size);
    out->keeps_packet = false;
    // Mandatory data never uses up the whole budget, or the rest would wait for ever.
    sender->credit -= (int64_t)optional + tbx_min((int64_t)(writer.size - optional), allowance * 7 / 8);
    return optional > 0 || alone;
}

// A few events are repeated as changes are. Repeating many would fill every snapshot, so those are sent once.
// Both are sent again when the client is known to have missed one. Returns how many to skip.
static size_t events_on_their_way(tbx_snapshot_sender *sender, size_t waiting, int64_t tick,
                                  int64_t interval) {
    const tbx_event_queue *queue = &sender->events;
    if (waiting == 0) return 0;
    if (sender->acks.newest_acknowledged >= sender->rewound_at && sender->acks.next_event > queue->first) {
        sender->rewound_at = tick;
        return 0;
    }
    int64_t first = sender->next_event, repeated_after = tick - sender->copies * interval;
    if ((int64_t)tbx_event_queue_run(queue, 0, waiting).size <= sender->credit / 2)
        first = sender->rewound_at > repeated_after
                    ? 0
                    : tbx_min(first, tbx_ack_state_next_event_at(&sender->acks, repeated_after));
    return (size_t)tbx_max(first - queue->first, 0);
}

// If all updates fit, their order does not matter. Events may take the other half of the budget.
static bool all_fit(const sending *out, const tbx_snapshot_scratch *scratch) {
    int64_t room = tbx_min(out->sender->credit, TBX_MAX_PACKET - ROUND_BYTES - SMALL_ENTRY) / 2;
    for (size_t index = 0; room >= 0 && index < scratch->updates.count; index++) {
        const tbx_update *update = &scratch->updates.items[index];
        room = update->urgency < TBX_LEAST_NEEDED ? -1 : room - (int64_t)entry_of(out, update).size;
    }
    return room >= 0;
}

void tbx_snapshot_sender_prefetch(const tbx_snapshot_sender *sender) {
    const tbx_ack_state *acks = &sender->acks;
    tbx_prefetch(sender->in_view.items,
                 (size_t)tbx_min((int64_t)sender->in_view.count, PREFETCHED_HANDLES) * sizeof(uint32_t));
    tbx_prefetch(acks->dirty.items, 1);
    if (acks->packets.items) TBX_PREFETCH(acks->packets.items + acks->packets.count);
    if (acks->sent_entries.items) TBX_PREFETCH(acks->sent_entries.items + acks->sent_entries.count);
}

void tbx_send_snapshot(tbx_snapshot_sender *sender, tbx_replica *replica, const tbx_game *game,
                       const tbx_viewer *viewer, tbx_snapshot_scratch *scratch, tbx_link *link) {
    int64_t allowance = game->settings.bandwidth * tbx_snapshot_interval(game) / game->settings.tick_rate;
    sender->credit = tbx_min(sender->credit + allowance, tbx_max(allowance, TBX_MAX_PACKET));

    sending out = {sender, replica, viewer, .events_waiting = tbx_event_queue_waiting(&sender->events),
                   .keeps_packet = tbx_snapshots_are_rare(game)};
    sender->copies = tbx_copies_needed(&sender->acks.loss, link->is_reliable);
    out.events_sent =
        events_on_their_way(sender, out.events_waiting, replica->tick, tbx_snapshot_interval(game));
    out.mandatory = tbx_find_updates(sender, replica, game, viewer, scratch);
    if (!all_fit(&out, scratch)) tbx_rank_updates(replica, viewer, scratch);
    TBX_RESERVE(&scratch->updates, 1);
    out.next = out.end = scratch->updates.items;
    out.spare_end = out.next + scratch->updates.count;
    while (out.end < out.spare_end && out.end->urgency >= TBX_LEAST_NEEDED) out.end++;
    out.spare_up_to = (size_t)(SPARE_UP_TO * tbx_snapshot_interval(game) / game->settings.tick_rate);
    for (int packets = 1; send_packet(&out, allowance, link) && packets < MAX_PACKETS_A_SNAPSHOT; packets++)
        if (sender->credit <= 0 || (out.next == out.end && out.events_sent == out.events_waiting)) break;
}

bool tbx_snapshots_are_rare(const tbx_game *game) {
    return tbx_snapshot_interval(game) * RARE_RATE >= tbx_tick_rate(game);
}

void tbx_repeat_snapshot(const tbx_snapshot_sender *sender, const tbx_replica *replica,
                         const tbx_match *match, tbx_link *link) {
    int64_t rate = tbx_tick_rate(match->game), age = match->tick - 1 - replica->tick;
    bool is_due = age * RARE_RATE >= rate && age % tbx_max(rate / REPEATS_A_SECOND, 1) == 0;
    if (is_due && !link->is_reliable && sender->first_packet.count &&
        sender->acks.newest_acknowledged < replica->tick)
        link->send(link, TBX_CHANNEL_STREAM,
                   (tbx_span){sender->first_packet.items, sender->first_packet.count});
}
