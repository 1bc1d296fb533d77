// Finding a seat for a client that asks to join, and listing the matches that it could.
#include "session/room.h"

#include "game/words.h"

#include <sodium.h>

enum { MAX_LISTED = 256 };

static bool has_seat(const tbx_room *room, bool spectator) {
    const tbx_settings *settings = &room->match->game->settings;
    if (room->match->failure) return false;
    return spectator ? (int64_t)room->spectators < settings->players.spectators
                     : (int64_t)room->people < settings->players.max;
}

static void resume(tbx_server *server, tbx_connection *connection, const tbx_control *join) {
    const tbx_room *room = tbx_find_room(server, join->match);
    for (size_t index = 0; room && join->resume.size == TBX_RESUME_KEY_SIZE && index < room->seats.count;
         index++) {
        tbx_seat *seat = room->seats.items[index];
        if (sodium_memcmp(seat->resume_key, join->resume.data, TBX_RESUME_KEY_SIZE) != 0) continue;
        // The old connection goes now, so that its time-out can remove nobody later.
        if (seat->connection)
            tbx_say_bye(server, seat->connection, "replaced", "the player resumed on another connection");
        tbx_room_log(room, "\"%s\" resumed", seat->name);
        tbx_seat_attach(seat, connection);
        return;
    }
    tbx_say_bye(server, connection, "cannot_resume",
                "the connection was lost for too long, or the match has ended");
}

// A seat that is away counts, so that its player can always come back.
static bool is_full(const tbx_server *server) {
    int64_t seats = 0;
    TBX_EACH (tbx_room *, room, &server->rooms) seats += (int64_t)(*room)->seats.count;
    return server->options.max_clients > 0 && seats >= server->options.max_clients;
}

// Returns NULL after saying why there is none.
static tbx_room *choose_room(tbx_server *server, tbx_connection *connection, const tbx_control *join) {
    if (is_full(server)) {
        tbx_say_bye(server, connection, "full", "the server is full");
        return NULL;
    }
    if (join->match.size) {
        tbx_room *room = tbx_find_room(server, join->match);
        if (room && has_seat(room, join->spectate)) return room;
        if (!room)
            tbx_say_bye(server, connection, "no_such_match", "no such match: none has that code");
        else
            tbx_say_bye(server, connection, "full", "the match is full%s",
                        join->spectate ? " of spectators" : "");
        return NULL;
    }
    TBX_EACH (tbx_room *, room, &server->rooms)
        if (!join->create && !(*room)->is_private && has_seat(*room, join->spectate)) return *room;
    if (join->spectate)
        tbx_say_bye(server, connection, "no_such_match", "no such match: there is none to watch");
    else if ((int64_t)server->rooms.count >= server->options.max_matches)
        tbx_say_bye(server, connection, "full", "the server is full");
    else
        return tbx_room_open(server, join->create);
    return NULL;
}

void tbx_handle_join(tbx_server *server, tbx_connection *connection, const tbx_control *join) {
    if (join->resume.size) {
        resume(server, connection, join);
        return;
    }
    if (join->name.size > TBX_MAX_NAME || !tbx_is_printable((const char *)join->name.data, join->name.size)) {
        tbx_say_bye(server, connection, "bad_request", "a name is printable UTF-8 of at most %d bytes",
                    TBX_MAX_NAME);
        return;
    }
    if (join->options.size > TBX_MAX_CLIENT_DATA) {
        tbx_say_bye(server, connection, "bad_request", "join options are past the limit of %d bytes",
                    TBX_MAX_CLIENT_DATA);
        return;
    }
    tbx_room *room = choose_room(server, connection, join);
    if (!room) return;
    char name[TBX_MAX_NAME + 1];
    tbx_span_copy(name, sizeof name, join->name.size ? join->name : tbx_span_of("Player"));
    // What happened before it came is no news to it.
    tbx_room_announce_events(room);
    tbx_seat *seat = tbx_seat_take(room, name, join->options, join->spectate);
    if (seat)
        tbx_seat_attach(seat, connection);
    else
        tbx_say_bye(server, connection, "full", "the match is full: it is at its limit of entities");
}

void tbx_send_match_list(const tbx_server *server, tbx_link *link) {
    size_t count = 0;
    TBX_EACH (tbx_room *, room, &server->rooms) count += !(*room)->is_private && count < MAX_LISTED;
    uint8_t buffer[MAX_LISTED * 32];
    tbx_writer items = TBX_WRITER(buffer);
    tbx_write_array(&items, count);
    // Those with a free seat first, in case the list is cut short.
    for (int open = 1; open >= 0; open--) {
        TBX_EACH (tbx_room *, each, &server->rooms) {
            const tbx_room *room = *each;
            if (room->is_private || has_seat(room, false) != open || count == 0) continue;
            count--;
            int64_t numbers[] = {
                room->match->round.state, (int64_t)room->people, room->match->game->settings.players.max,
                (int64_t)(room->match->players.count - room->people), (int64_t)room->spectators};
            tbx_write_array(&items, 2);
            tbx_write_text(&items, room->code);
            tbx_write_ints(&items, numbers, TBX_COUNT(numbers));
        }
    }
    tbx_send_control(link, &(tbx_control){TBX_MSG_MATCHES, .name = tbx_span_of(server->edition->game.name),
                                          .items = tbx_written(&items)});
}
