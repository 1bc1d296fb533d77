// The session's entries in a match's file.
#include "session/room.h"

void tbx_archive_room(tbx_archive *archive, tbx_room *room) {
    TBX_ARCHIVE_TEXT(archive, room->round_id);
    int64_t *numbers[] = {&room->pending.named_round, &room->pending.started_at_ms, &room->waits_until,
                          &room->seats_taken,         &room->waits.pause_debt,      &room->waits.least_debt,
                          &room->waits.ends_at};
    for (size_t index = 0; index < TBX_COUNT(numbers); index++)
        TBX_ARCHIVE(archive, *numbers[index], 0, TBX_ARCHIVE_LIMIT);
    TBX_ARCHIVE_FLAG(archive, room->waits.paused_by_player);
    TBX_ARCHIVE_FLAG(archive, room->is_held);
}

void tbx_archive_seat(tbx_archive *archive, tbx_seat *seat, tbx_seat_links *links) {
    seat->is_spectator = !TBX_ARCHIVE(archive, links->player, 0, UINT32_MAX);
    TBX_ARCHIVE_TEXT(archive, seat->name);
    TBX_ARCHIVE_TEXT(archive, seat->account);
    tbx_archive_block(archive, seat->resume_key, sizeof seat->resume_key);
    tbx_archive_ref(archive, &seat->followed);
    if (!TBX_ARCHIVE(archive, links->has_lease, 0, !seat->is_spectator)) return;
    TBX_ARCHIVE_TEXT(archive, links->key.game);
    TBX_ARCHIVE_TEXT(archive, links->seat.text);
    TBX_ARCHIVE_TEXT(archive, links->loaded.text);
    TBX_ARCHIVE(archive, links->saved_changes, 0, TBX_ARCHIVE_LIMIT);
}

// Returns whether the bytes are whole events. Each goes into `queue`, unless that is NULL.
static bool split_events(tbx_span packed, tbx_event_queue *queue) {
    tbx_reader reader = {packed};
    while (reader.rest.size > 0 && !reader.failed) {
        tbx_span event = tbx_read_packed(&reader, 1);
        reader.failed |= event.size > TBX_MAX_PACKET * 3 / 4;
        if (queue && !reader.failed) tbx_event_queue_add(queue, event, SIZE_MAX);
    }
    return !reader.failed;
}

void tbx_archive_seats_events(tbx_archive *archive, tbx_seat *seat) {
    tbx_event_queue *queue = &seat->snapshots.events;
    TBX_ARCHIVE(archive, queue->first, 0, TBX_ARCHIVE_LIMIT);
    tbx_span packed =
        tbx_archive_span(archive, tbx_event_queue_run(queue, 0, queue->ends.count - queue->done), SIZE_MAX);
    if (tbx_is_reading(archive)) tbx_archive_check(archive, split_events(packed, queue));
}

void tbx_archive_recording(tbx_archive *archive, tbx_room *room) {
    tbx_recording *recording = room->recording;
    tbx_replay_snapshots *snapshots = &recording->snapshots;
    TBX_ARCHIVE(archive, recording->round, 0, TBX_ARCHIVE_LIMIT);
    TBX_ARCHIVE(archive, recording->first_tick, -1, room->match->tick);
    TBX_ARCHIVE(archive, recording->keyframe_at, -1, room->match->tick);
    TBX_ARCHIVE(archive, recording->state, 0, TBX_STATE_COUNT - 1);
    TBX_ARCHIVE_FLAG(archive, recording->is_marked_secret);
    TBX_ARCHIVE_COUNT(archive, &snapshots->shown, TBX_MAX_ENTITIES + 1);
    TBX_EACH (bool, is_shown, &snapshots->shown) TBX_ARCHIVE_FLAG(archive, *is_shown);
    tbx_archive_bytes(archive, &snapshots->events, SIZE_MAX);
    if (!tbx_is_reading(archive)) return;
    if (!tbx_archive_check(archive,
                           split_events((tbx_span){snapshots->events.items, snapshots->events.count}, NULL)))
        snapshots->events.count = 0;
    recording->is_open = recording->has_view = recording->setup_sender.done = true;
    recording->hashed_tick = room->match->tick - 1;
    snapshots->tick = TBX_NO_TICK; // so that its next snapshot has everything
}
