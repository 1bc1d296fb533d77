// What the host may do to its matches: open, pause, kick from and drain them.
#include "session/room.h"

tbx_room *tbx_server_open_empty(tbx_server *server, const tbx_match_entry *entry, int64_t wait_s) {
    tbx_room *room = tbx_find_room(server, entry->code); // a player may have come first
    if (!room) room = tbx_room_open(server, entry);
    room->waits_until = server->ticks + wait_s * server->hub->tick_rate;
    return room;
}

bool tbx_room_pause(tbx_room *room, bool paused) {
    tbx_state state = tbx_match_state(room->match);
    if (state != TBX_PLAYING && state != TBX_PAUSED) return false;
    room->is_held = paused;
    tbx_journal_request(&room->journal, paused ? TBX_PAUSED : TBX_PLAYING);
    return true;
}

void tbx_seat_kick(tbx_seat *seat, const char *reason) {
    if (seat->connection) tbx_say_bye(seat->room->server, seat->connection, "kicked", reason);
    tbx_seat_leave(seat, "was kicked");
}

void tbx_seat_warn_of_drain(const tbx_seat *seat) {
    const tbx_server *server = seat->room->server;
    if (!server->draining || !seat->connection) return;
    int64_t left_ms = tbx_max(server->closes_at - server->ticks, 0) * 1000 / server->hub->tick_rate;
    tbx_send_control(seat->connection->link,
                     &(tbx_control){TBX_MSG_NOTICE, .code = tbx_span_of("draining"), .grace_ms = left_ms,
                                    .reason = tbx_span_of("the server will shut down after this round")});
}

void tbx_server_drain(tbx_server *server, int64_t timeout_s) {
    if (server->draining) return;
    server->draining = true;
    server->closes_at = server->ticks + timeout_s * server->hub->tick_rate;
    TBX_EACH (tbx_room *, each, &server->rooms) {
        tbx_room *room = *each;
        const tbx_round_state *shown = &room->pending.shown; // the match may be past a result yet to be told
        if (shown->state >= TBX_PLAYING) room->last_round = shown->number;
        TBX_EACH (tbx_seat *, seat, &room->seats) tbx_seat_warn_of_drain(*seat);
    }
}

static bool all_have_heard(const tbx_room *room) {
    TBX_EACH (tbx_seat *, seat, &room->seats)
        if ((*seat)->connection && tbx_event_queue_waiting(&(*seat)->snapshots.events) > 0) return false;
    return true;
}

bool tbx_room_has_drained(tbx_room *room) {
    const tbx_server *server = room->server;
    const tbx_round_state *shown = &room->pending.shown;
    if (!server->draining) return false;
    if (server->ticks >= server->closes_at || room->people == 0 || !room->last_round) return true;
    if (!room->drained_at && (shown->number != room->last_round || shown->state == TBX_GAME_OVER))
        room->drained_at = server->ticks + server->hub->tick_rate; // to look at the result
    if (!room->drained_at) return false;
    return server->ticks >= room->drained_at || (shown->number != room->last_round && all_have_heard(room));
}
