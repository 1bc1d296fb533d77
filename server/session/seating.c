// Turns a seat that the directory has granted into a player or a spectator, once its saved value has loaded.
#include "session/room.h"

#include <string.h>

struct tbx_seating {
    tbx_join_request request;
    char code[TBX_CODE_LENGTH + 1];
    tbx_lease *lease;     // NULL while it waits for its token to be written
    int64_t token_number; // as the keeper gave it
    int64_t since;        // on the server's tick count
};

// The token is given back too, so that the client may try again with it.
static void release_claim(tbx_server *server, const tbx_join_request *request, const char *code) {
    tbx_directory_release_seat(server->hub, code, request->purpose);
    tbx_source_release(server->hub->sources, request->source, TBX_RESOURCE_SEAT);
    tbx_directory_return_token(server->hub, request->token);
    tbx_keeper *keeper = server->hub->keeper;
    if (keeper && request->token.expires_at)
        keeper->put_token(keeper, (tbx_used_token){request->token.fingerprint, -1});
}

// An account has one seat in a match, and its newest token gets it.
static bool take_over(tbx_room *room, tbx_connection *connection, const tbx_join_request *request) {
    tbx_server *server = room->server;
    for (size_t index = 0; request->player[0] && request->purpose == TBX_TO_PLAY && index < room->seats.count;
         index++) {
        tbx_seat *seat = room->seats.items[index];
        if (!seat->player || strcmp(seat->account, request->player) != 0) continue;
        if (seat->connection)
            tbx_disconnect(server, seat->connection, "joined_elsewhere", TBX_JOINED_ELSEWHERE);
        tbx_directory_release_seat(server->hub, room->code, TBX_TO_PLAY);
        tbx_source_release(server->hub->sources, seat->source, TBX_RESOURCE_SEAT);
        seat->source = request->source;
        // The old client must not resume.
        tbx_hub_random(server->hub, seat->resume_key, sizeof seat->resume_key);
        tbx_keep_seat(seat);
        tbx_seat_forget_events(seat);
        tbx_room_log(room, TBX_LOG_MATCH, "\"%s\" joined again", seat->name);
        tbx_seat_attach(seat, connection, request->simulation);
        return true;
    }
    return false;
}

// Takes the lease, which may be NULL.
static void seat_in(tbx_room *room, tbx_connection *connection, const tbx_join_request *request,
                    tbx_lease *lease) {
    // Earlier events are sent out first, so that the new client does not get them.
    tbx_room_fan_out_events(room);
    tbx_keep_fan_out(room);
    tbx_seat *seat = tbx_seat_take(room, request, lease);
    if (seat) {
        tbx_seat_attach(seat, connection, request->simulation);
        return;
    }
    tbx_lease_release(lease);
    release_claim(room->server, request, room->code);
    tbx_refuse(room->server, connection, TBX_REFUSED_MATCH_FULL,
               "the match is full: it is at its limit of entities");
}

static void keep_waiting(tbx_room *room, tbx_connection *connection, tbx_seating *seating) {
    seating->since = room->server->ticks;
    memcpy(seating->code, room->code, sizeof room->code);
    connection->seating = tbx_clone(seating, sizeof *seating);
    TBX_PUSH(&room->server->arriving, connection);
}

static void load_and_seat(tbx_room *room, tbx_connection *connection, const tbx_join_request *request) {
    if (take_over(room, connection, request)) return;
    tbx_lease *lease = request->purpose == TBX_TO_PLAY ? tbx_load_saved(room, request->player) : NULL;
    if (lease)
        keep_waiting(room, connection, &(tbx_seating){*request, .lease = lease});
    else
        seat_in(room, connection, request, NULL);
}

// A token is written down before it admits anyone, so that no crash can make it good again.
void tbx_seating_begin(tbx_server *server, tbx_connection *connection, const tbx_join_request *request,
                       const tbx_match_entry *entry) {
    tbx_keeper *keeper = server->hub->keeper;
    tbx_room *room = tbx_find_room(server, entry->code);
    if (!room) room = tbx_room_open(server, entry);
    if (keeper && request->token.expires_at)
        keep_waiting(room, connection,
                     &(tbx_seating){*request, .token_number = keeper->put_token(keeper, request->token)});
    else
        load_and_seat(room, connection, request);
}

static tbx_seating take_seating(tbx_server *server, tbx_connection *connection) {
    size_t index = 0;
    while (server->arriving.items[index] != connection) index++;
    TBX_ERASE(&server->arriving, index, 1);
    tbx_seating seating = *connection->seating;
    free(connection->seating);
    connection->seating = NULL;
    return seating;
}

void tbx_seating_cancel(tbx_server *server, tbx_connection *connection) {
    if (!connection->seating) return;
    tbx_seating seating = take_seating(server, connection);
    release_claim(server, &seating.request, seating.code);
    tbx_lease_release(seating.lease);
}

// The cause of a failed load goes only to the log, since it may name the backend's or the disk's details.
static void finish(tbx_server *server, tbx_connection *connection) {
    tbx_room *room = tbx_find_room(server, connection->seating->code);
    tbx_lease *lease = connection->seating->lease;
    if (!room) {
        tbx_refuse(server, connection, TBX_REFUSED_NO_SUCH_MATCH, "no such match: it has just ended");
    } else if (!lease) {
        tbx_seating seating = take_seating(server, connection);
        load_and_seat(room, connection, &seating.request);
    } else if (lease->status == TBX_LOADED) {
        tbx_seating seating = take_seating(server, connection);
        if (take_over(room, connection, &seating.request))
            tbx_lease_release(lease);
        else
            seat_in(room, connection, &seating.request, lease);
    } else {
        tbx_room_log(room, TBX_LOG_ERROR, "cannot load the saved value of \"%s\": %s", lease->key.account,
                     lease->status == TBX_LOADING ? "the disk is too slow" : lease->failure);
        tbx_refuse(server, connection, TBX_REFUSED_LOAD_FAILED,
                   "your saved data cannot be loaded just now: try again");
    }
}

// A slow disk holds a token up only briefly. The store keeps its own deadline, unless a disk that hangs has
// stopped its thread.
static bool must_wait(const tbx_server *server, const tbx_seating *seating) {
    int64_t rate = server->hub->tick_rate, waited = server->ticks - seating->since;
    if (!seating->lease)
        return server->hub->keeper->tokens_written < seating->token_number && waited <= rate / 4;
    return seating->lease->status == TBX_LOADING && waited < (TBX_LOAD_TIMEOUT_MS / 1000 + 2) * rate;
}

bool tbx_seating_finish_one(tbx_server *server) {
    TBX_EACH (tbx_connection *, each, &server->arriving) {
        if (must_wait(server, (*each)->seating)) continue;
        finish(server, *each);
        return true;
    }
    return false;
}
