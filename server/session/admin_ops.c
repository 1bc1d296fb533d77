#include "session/admin_ops.h"

#include "session/room.h"

enum { RESULT_SHOWN_S = 5 }; // of the last round before a shutdown, unless the game shows results for less

tbx_room *tbx_server_open_empty(tbx_server *server, const tbx_match_entry *entry, int64_t wait_s) {
    tbx_room *room = tbx_find_room(server, entry->code); // a player may have come first
    if (!room) room = tbx_room_open(server, entry);
    room->waits_until = room->match->tick + wait_s * server->hub->tick_rate;
    return room;
}

tbx_room_info tbx_room_describe(const tbx_room *room) {
    tbx_state state = tbx_match_state(room->match);
    return (tbx_room_info){state, room->is_held && state == TBX_PAUSED,
                           tbx_match_clock(room->match) * 1000 / room->server->hub->tick_rate,
                           room->match->tick};
}

static tbx_room_player describe_player(const tbx_match *match, const tbx_player *player,
                                       const char *account) {
    const tbx_entity *entity = tbx_player_entity(match, player);
    return (tbx_room_player){.id = entity->id,
                             .score = entity->score,
                             .name = entity->name,
                             .account = *account ? account : NULL,
                             .team = entity->team ? match->game->teams.items[entity->team - 1] : NULL,
                             .is_away = player->away,
                             .is_bot = player->is_bot};
}

tbx_room_players tbx_room_list_players(const tbx_room *room) {
    tbx_room_players players = {0};
    TBX_EACH (tbx_seat *, seat, &room->seats)
        if ((*seat)->player)
            TBX_PUSH(&players, describe_player(room->match, (*seat)->player, (*seat)->account));
    TBX_EACH (tbx_player *, player, &room->match->players)
        if ((*player)->is_bot) TBX_PUSH(&players, describe_player(room->match, *player, ""));
    return players;
}

bool tbx_room_pause(tbx_room *room, bool paused) {
    tbx_state state = tbx_match_state(room->match);
    if (state != TBX_PLAYING && state != TBX_PAUSED) return false;
    room->is_held = paused;
    tbx_journal_request(&room->journal, paused ? TBX_PAUSED : TBX_PLAYING);
    tbx_room_log(room, TBX_LOG_MATCH, "%s by the host", paused ? "paused" : "resumed");
    return true;
}

void tbx_seat_kick(tbx_seat *seat, const char *reason) {
    if (seat->connection) tbx_disconnect(seat->room->server, seat->connection, "kicked", reason);
    tbx_directory_add_kick(seat->room->server->hub, seat->resume_key, reason);
    tbx_seat_leave(seat, "was kicked");
}

void tbx_room_kick(tbx_room *room, int64_t id, const char *reason) {
    TBX_EACH (tbx_seat *, seat, &room->seats) {
        if (!(*seat)->player || (*seat)->player->entity.id != id) continue;
        tbx_seat_kick(*seat, reason);
        return;
    }
}

void tbx_room_end(tbx_room *room, const char *reason) {
    tbx_room_close(room, "match_closed", reason);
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
        // The match may be ahead while a result is pending.
        const tbx_round_state *shown = &room->pending.shown;
        if (shown->state >= TBX_PLAYING) room->last_round = shown->number;
        TBX_EACH (tbx_seat *, seat, &room->seats) tbx_seat_warn_of_drain(*seat);
    }
}

static bool all_events_are_acknowledged(const tbx_room *room) {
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
        room->drained_at = server->ticks + (int64_t)RESULT_SHOWN_S * server->hub->tick_rate;
    if (!room->drained_at) return false;
    return server->ticks >= room->drained_at ||
           (shown->number != room->last_round && all_events_are_acknowledged(room));
}
