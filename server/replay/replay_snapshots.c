#include "replay/replay_snapshots.h"

#include "wire/control.h"

#include <string.h>

enum { ITEM_BYTES = 8192 }; // of entries in a snapshot, and as many of events

typedef struct {
    tbx_snapshot_output output;
    tbx_snapshot snapshot;
    tbx_writer entries;
} filling;

static void write_snapshot(filling *next) {
    uint8_t bytes[3 * ITEM_BYTES];
    tbx_writer writer = TBX_WRITER(bytes);
    next->snapshot.entries = tbx_written(&next->entries);
    tbx_write_snapshot(&writer, &next->snapshot);
    next->output.take(next->output.context, tbx_written(&writer));
    next->snapshot = (tbx_snapshot){.tick = next->snapshot.tick};
    tbx_writer_rewind(&next->entries, 0);
}

static void add_entry(filling *next, const tbx_replica *replica, uint32_t handle, uint32_t mask) {
    if (next->entries.size > ITEM_BYTES - TBX_MAX_PACKET) write_snapshot(next);
    tbx_write_entry(&next->entries, handle, mask, &replica->entities.items[handle].record, replica->tick);
    next->snapshot.entry_items += tbx_entry_items(mask);
}

static void add_entries(filling *next, tbx_replay_snapshots *snapshots, const tbx_replica *replica,
                        int64_t base) {
    if (replica->changed_at.items[TBX_MATCH_HANDLE] > base)
        add_entry(next, replica, TBX_MATCH_HANDLE, TBX_BIT(TBX_GROUP_VALUES));
    TBX_RESIZE(&snapshots->shown, replica->entities.count);
    for (uint32_t handle = 1; handle < replica->extent; handle++) {
        bool seen = replica->entities.items[handle].is_public, was_shown = snapshots->shown.items[handle];
        if (seen == was_shown && replica->changed_at.items[handle] <= base) continue;
        uint32_t mask =
            seen ? tbx_replica_changes(replica, handle, was_shown ? base : TBX_NO_TICK, TBX_SENT_AS_OTHER)
                 : 0;
        if (mask || seen != was_shown) add_entry(next, replica, handle, mask);
        snapshots->shown.items[handle] = seen;
    }
}

static void add_roster(filling *next, const tbx_roster *roster, int64_t base) {
    TBX_EACH (const tbx_roster_place, place, &roster->places) {
        if (place->changed_at <= base) continue;
        if (next->entries.size > ITEM_BYTES - TBX_MAX_PACKET) write_snapshot(next);
        tbx_write_roster_entry(&next->entries, &place->row);
        next->snapshot.entry_items += tbx_entry_items(TBX_ROSTER_MASK);
    }
}

static void add_events(filling *next, tbx_span events) {
    for (tbx_reader reader = tbx_reader_of(events); reader.rest.size > 0;) {
        if (next->snapshot.events.size > ITEM_BYTES - TBX_MAX_PACKET) write_snapshot(next);
        tbx_span event = tbx_read_packed(&reader, 1);
        if (next->snapshot.event_count++ == 0) next->snapshot.events.data = event.data;
        next->snapshot.events.size += event.size;
    }
}

static void write_since(tbx_replay_snapshots *snapshots, int64_t base, const tbx_replica *replica,
                        const tbx_round_state *round, tbx_span events, tbx_snapshot_output output) {
    uint8_t entries[ITEM_BYTES];
    filling next = {output, {.tick = replica->tick, .round = *round}, TBX_WRITER(entries)};
    next.snapshot.has_round = base == TBX_NO_TICK || memcmp(&snapshots->round, round, sizeof *round) != 0;
    add_entries(&next, snapshots, replica, base);
    add_roster(&next, &replica->roster, base);
    add_events(&next, events);
    write_snapshot(&next);
    snapshots->round = *round;
    snapshots->tick = replica->tick;
}

void tbx_replay_snapshots_keyframe(tbx_replay_snapshots *snapshots, const tbx_replica *replica,
                                   const tbx_round_state *round, tbx_snapshot_output output) {
    snapshots->shown.count = 0;
    write_since(snapshots, TBX_NO_TICK, replica, round, (tbx_span){0}, output);
}

void tbx_replay_snapshots_delta(tbx_replay_snapshots *snapshots, const tbx_replica *replica,
                                const tbx_round_state *round, tbx_snapshot_output output) {
    write_since(snapshots, snapshots->tick, replica, round,
                (tbx_span){snapshots->events.items, snapshots->events.count}, output);
    snapshots->events.count = 0;
}

void tbx_replay_snapshots_free(tbx_replay_snapshots *snapshots) {
    free(snapshots->shown.items);
    free(snapshots->events.items);
}
