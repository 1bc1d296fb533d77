// Finding a seat for a client that asks to join, and listing the matches that it could.
#include "session/room.h"

#include <sodium.h>

enum { MAX_LISTED = 256 };

static tbx_seat *seat_to_resume(const tbx_server *server, const tbx_application *application) {
    const tbx_room *room = application->resumes ? tbx_find_room(server, application->code) : NULL;
    for (size_t index = 0; room && index < room->seats.count; index++)
        if (sodium_memcmp(room->seats.items[index]->resume_key, application->resume_key,
                          TBX_RESUME_KEY_SIZE) == 0)
            return room->seats.items[index];
    return NULL;
}

static void resume(tbx_server *server, tbx_connection *connection, tbx_seat *seat) {
    // The old connection goes now, so that its time-out can remove nobody later.
    if (seat->connection)
        tbx_say_bye(server, seat->connection, "replaced", "the player resumed on another connection");
    tbx_room_log(seat->room, TBX_LOG_MATCH, "\"%s\" resumed", seat->name);
    tbx_seat_attach(seat, connection);
}

static void send_on(tbx_server *server, tbx_connection *connection, const tbx_placement *placement) {
    tbx_span ticket = {placement->ticket, sizeof placement->ticket};
    size_t worker = placement->match.worker;
    if (connection->link->move) {
        connection->link->move(connection->link, worker, ticket);
        tbx_server_hang_up(server, connection, false);
    } else {
        tbx_send_off(
            server, connection,
            &(tbx_control){TBX_MSG_REDIRECT, .port = server->hub->public_ports[worker], .ticket = ticket});
    }
}

static void sit_down(tbx_server *server, tbx_connection *connection, const tbx_application *application,
                     const tbx_posting *posting) {
    tbx_room *room = tbx_find_room(server, posting->code);
    if (!room) room = tbx_room_open(server, posting);
    // What happened before it came is no news to it.
    tbx_room_announce_events(room);
    tbx_seat *seat = tbx_seat_take(room, application);
    if (seat) {
        tbx_seat_attach(seat, connection);
        return;
    }
    tbx_directory_vacate(server->hub, room->code, application->purpose);
    tbx_source_release(server->hub->sources, application->source, TBX_HOLDS_SEAT);
    tbx_refuse(server, connection, TBX_REFUSED_MATCH_FULL,
               "the match is full: it is at its limit of entities");
}

// Past its wrong guesses an address is refused right codes too, or the answer would still tell them apart.
static tbx_placement place(tbx_server *server, tbx_source source, const tbx_application *application) {
    tbx_hub *hub = server->hub;
    int64_t most = server->limits->address_guesses, now_ms = tbx_hub_steady_ms(hub);
    if (application->code[0] && !tbx_source_may(hub->sources, source, TBX_DEED_GUESS, most, now_ms))
        return (tbx_placement){false, TBX_REFUSED_ADDRESS_GUESSES,
                               "too many wrong codes from this address: try again in a minute"};
    tbx_placement placement = tbx_directory_place(hub, server->worker, application);
    bool missed =
        placement.refusal == TBX_REFUSED_NO_SUCH_MATCH || placement.refusal == TBX_REFUSED_CANNOT_RESUME;
    if (application->code[0] && !placement.granted && missed)
        tbx_source_charge(hub->sources, source, TBX_DEED_GUESS, most, now_ms);
    return placement;
}

void tbx_handle_join(tbx_server *server, tbx_connection *connection, const tbx_control *join) {
    tbx_application application;
    if (!tbx_admit(server, connection, join, &application)) return;
    tbx_placement placement = {0};
    if (join->ticket.size)
        placement = tbx_directory_redeem(server->hub, server->worker, join->ticket, &application);
    else if (!seat_to_resume(server, &application))
        placement = place(server, connection->source, &application);

    tbx_seat *seat = seat_to_resume(server, &application);
    if (seat)
        resume(server, connection, seat);
    else if (!placement.granted)
        tbx_refuse(server, connection, placement.refusal, "%s", placement.reason);
    else if (placement.match.worker != server->worker)
        send_on(server, connection, &placement);
    else if (application.resumes)
        tbx_refuse(server, connection, TBX_REFUSED_CANNOT_RESUME, TBX_CANNOT_RESUME);
    else
        sit_down(server, connection, &application, &placement.match);
}

void tbx_send_match_list(const tbx_server *server, tbx_link *link) {
    tbx_postings all = tbx_directory_list(server->hub);
    size_t count = 0;
    TBX_EACH (tbx_posting, posting, &all) count += !posting->is_private && count < MAX_LISTED;
    uint8_t buffer[MAX_LISTED * 32];
    tbx_writer items = TBX_WRITER(buffer);
    tbx_write_array(&items, count);
    // Those with a free seat first, in case the list is cut short.
    for (int open = 1; open >= 0; open--) {
        TBX_EACH (tbx_posting, posting, &all) {
            int64_t people = posting->taken[TBX_TO_PLAY], most = posting->outlook.seats[TBX_TO_PLAY];
            if (posting->is_private || (people < most) != open || count == 0) continue;
            count--;
            int64_t numbers[] = {posting->outlook.state, people, most, posting->outlook.bots,
                                 posting->taken[TBX_TO_WATCH]};
            tbx_write_array(&items, 2);
            tbx_write_text(&items, posting->code);
            tbx_write_ints(&items, numbers, TBX_COUNT(numbers));
        }
    }
    tbx_edition *edition = tbx_hub_edition(server->hub);
    tbx_send_control(link, &(tbx_control){TBX_MSG_MATCHES, .name = tbx_span_of(edition->game.name),
                                          .items = tbx_written(&items)});
    tbx_edition_release(edition);
    free(all.items);
}
