// Sends a room's snapshots to its seats.
#include "session/room.h"

#include "world/near_bodies.h"

enum { PREFETCH_LEVELS = 3 };

// With many clients, a seat has left the cache since its last snapshot. Each level follows one more pointer.
static void prefetch_seat(const tbx_seat *seat, int level) {
    if (level == 0) {
        tbx_prefetch(seat, offsetof(tbx_seat, late_reported));
    } else if (level == 1) {
        tbx_prefetch(seat->connection, sizeof(tbx_connection));
        tbx_prefetch(seat->player, 1);
        tbx_snapshot_sender_prefetch(&seat->snapshots);
    } else if (seat->connection) {
        const tbx_ack_state *acks = &seat->snapshots.acks;
        tbx_prefetch(seat->connection->link,
                     seat->connection->sealing ? sizeof(tbx_sealing) : sizeof(tbx_link));
        tbx_ack_state_prefetch_entries(acks, &acks->dirty);
        if (!seat->room->replica.is_filtered)
            tbx_ack_state_prefetch_entries(acks, &seat->room->replica.changed);
    }
}

static void send_to(tbx_seat *seat) {
    tbx_room *room = seat->room;
    const tbx_match *match = room->match;
    if (!seat->connection || !seat->streaming) return;
    bool is_heard = room->server->ticks - seat->connection->heard_at < tbx_tick_rate(match->game);
    if (!tbx_backoff_allows(&seat->backoff, &seat->snapshots, match, is_heard)) return;
    if (seat->connection->link->is_congested) return; // a slow client gets fewer snapshots, not older ones
    tbx_viewer viewer = {
        seat->player ? tbx_handle_of(seat->player->entity) : TBX_MATCH_HANDLE, tbx_seat_viewpoint(seat),
        tbx_input_buffer_take_lead(&seat->inputs, room->replica.tick, tbx_snapshots_are_rare(match->game)),
        &match->world};
    viewer.predicts_bodies =
        seat->player &&
        tbx_predicts_bodies(&match->world, tbx_player_entity(match, seat->player), seat->simulation);
    if (match->controllers && seat->player && seat->simulation >= 2) viewer.spawner = seat->player->entity.id;
    tbx_send_snapshot(&seat->snapshots, &room->replica, match->game, &viewer, &room->server->scratch,
                      seat->connection->link);
}

void tbx_room_send_snapshots(tbx_room *room) {
    const tbx_match *match = room->match;
    bool is_due = match->tick % tbx_snapshot_interval(match->game) == 0;
    if (!is_due && tbx_snapshots_are_rare(match->game))
        TBX_EACH (tbx_seat *, seat, &room->seats)
            if ((*seat)->connection)
                tbx_repeat_snapshot(&(*seat)->snapshots, &room->replica, match, (*seat)->connection->link);
    if (!is_due && !tbx_recording_needs_snapshot(room->recording)) return;
    tbx_round_state shown = tbx_waits_apply(room, room->pending.shown);
    tbx_replica_update(&room->replica, match, &shown);
    tbx_recording_show(room->recording, &room->replica);
    size_t count = room->seats.count;
    for (size_t newest = 0; is_due && newest < count + PREFETCH_LEVELS; newest++) {
        for (size_t level = 0; level < PREFETCH_LEVELS && level <= newest; level++)
            if (newest - level < count) prefetch_seat(room->seats.items[newest - level], (int)level);
        if (newest >= PREFETCH_LEVELS) send_to(room->seats.items[newest - PREFETCH_LEVELS]);
    }
}
