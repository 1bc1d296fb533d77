// Finds a seat for a client that asks to join, and lists the public matches.
#include "session/room.h"

#include <sodium.h>

enum { MAX_LISTED = 256, MAX_LISTING_BYTES = 32 + 2 * TBX_MAX_LABEL };

static tbx_seat *seat_to_resume(const tbx_server *server, const tbx_join_request *request) {
    const tbx_room *room = request->resumes ? tbx_find_room(server, request->code) : NULL;
    for (size_t index = 0; room && index < room->seats.count; index++)
        if (sodium_memcmp(room->seats.items[index]->resume_key, request->resume_key, TBX_RESUME_KEY_SIZE) ==
            0)
            return room->seats.items[index];
    return NULL;
}

static void resume(tbx_server *server, tbx_connection *connection, tbx_seat *seat,
                   const tbx_join_request *request) {
    // The old connection is closed now, so that its time-out cannot remove the player later.
    // Another client must not resume in its turn, as it would after "replaced".
    if (seat->connection && request->is_fresh)
        tbx_disconnect(server, seat->connection, "joined_elsewhere", TBX_JOINED_ELSEWHERE);
    else if (seat->connection)
        tbx_disconnect(server, seat->connection, "replaced", "the player resumed on another connection");
    if (request->is_fresh) tbx_seat_forget_events(seat);
    tbx_room_log(seat->room, TBX_LOG_MATCH, "\"%s\" resumed", seat->name);
    tbx_seat_attach(seat, connection, request->simulation);
}

static void redirect(tbx_server *server, tbx_connection *connection, const tbx_placement *placement) {
    tbx_span ticket = {placement->ticket, sizeof placement->ticket};
    size_t worker = placement->match.worker;
    if (connection->link->move) {
        connection->link->move(connection->link, worker, ticket);
        tbx_server_remove_connection(server, connection, false);
    } else {
        tbx_disconnect_with(
            server, connection,
            &(tbx_control){TBX_MSG_REDIRECT, .port = server->hub->public_ports[worker], .ticket = ticket});
    }
}

// An address that is past its limit of wrong codes is refused right codes too. Otherwise it could keep
// guessing.
static tbx_placement place(tbx_server *server, tbx_source source, const tbx_join_request *request) {
    tbx_hub *hub = server->hub;
    int64_t maximum = server->limits->address_guesses, now_ms = tbx_hub_steady_ms(hub);
    if (request->code[0] && !tbx_source_allows(hub->sources, source, TBX_RATE_GUESS, maximum, now_ms))
        return (tbx_placement){false, TBX_REFUSED_ADDRESS_GUESSES,
                               "too many wrong codes from this address: try again in a minute"};
    tbx_placement placement = tbx_directory_place(hub, server->worker, request);
    bool missed =
        placement.refusal == TBX_REFUSED_NO_SUCH_MATCH || placement.refusal == TBX_REFUSED_CANNOT_RESUME;
    if (request->code[0] && !placement.granted && missed)
        tbx_source_charge(hub->sources, source, TBX_RATE_GUESS, maximum, now_ms);
    return placement;
}

void tbx_handle_join(tbx_server *server, tbx_connection *connection, const tbx_control *join) {
    tbx_join_request request;
    if (!tbx_admit(server, connection, join, &request)) return;
    tbx_kick kick;
    if (request.resumes && tbx_directory_find_kick(server->hub, request.resume_key, &kick)) {
        tbx_disconnect(server, connection, "kicked", kick.reason);
        return;
    }
    tbx_placement placement = {0};
    if (join->ticket.size)
        placement = tbx_directory_redeem(server->hub, server->worker, join->ticket, &request);
    else if (!seat_to_resume(server, &request))
        placement = place(server, connection->source, &request);

    tbx_seat *seat = seat_to_resume(server, &request);
    if (seat)
        resume(server, connection, seat, &request);
    else if (!placement.granted)
        tbx_refuse(server, connection, placement.refusal, "%s", placement.reason);
    else if (placement.match.worker != server->worker)
        redirect(server, connection, &placement);
    else if (request.resumes)
        tbx_refuse(server, connection, TBX_REFUSED_CANNOT_RESUME, TBX_CANNOT_RESUME);
    else
        tbx_seating_begin(server, connection, &request, &placement.match);
}

static tbx_span as_array(tbx_writer *array, size_t count, const tbx_writer *items) {
    tbx_write_array(array, count);
    tbx_write_packed(array, items->data, items->size);
    return tbx_written(array);
}

void tbx_send_match_list(const tbx_server *server, tbx_link *link) {
    tbx_match_entries all = tbx_directory_list(server->hub);
    size_t count = 0;
    uint8_t buffers[4][TBX_MAX_CONTROL];
    tbx_writer items = TBX_WRITER(buffers[0]), labels = TBX_WRITER(buffers[1]);
    // Matches with a free seat come first, in case the list is cut short.
    for (int open = 1; open >= 0; open--) {
        TBX_EACH (tbx_match_entry, entry, &all) {
            int64_t people = entry->taken[TBX_TO_PLAY], maximum = entry->status.seats[TBX_TO_PLAY];
            if (entry->is_private || (people < maximum) != open) continue;
            if (count == MAX_LISTED ||
                items.size + labels.size + 2 * (size_t)MAX_LISTING_BYTES > TBX_MAX_CONTROL)
                break;
            count++;
            int64_t numbers[] = {entry->status.state, people, maximum, entry->status.bots,
                                 entry->taken[TBX_TO_WATCH]};
            tbx_write_array(&items, 2);
            tbx_write_text(&items, entry->code);
            tbx_write_ints(&items, numbers, TBX_COUNT(numbers));
            tbx_write_text(&labels, entry->status.level);
            tbx_write_text(&labels, entry->status.title);
        }
    }
    tbx_writer item_array = TBX_WRITER(buffers[2]), label_array = TBX_WRITER(buffers[3]);
    tbx_game_version *version = tbx_hub_game_version(server->hub);
    tbx_send_control(link, &(tbx_control){TBX_MSG_MATCHES, .name = tbx_span_of(version->game.name),
                                          .items = as_array(&item_array, count, &items),
                                          .labels = as_array(&label_array, 2 * count, &labels)});
    tbx_game_version_release(version);
    free(all.items);
}
