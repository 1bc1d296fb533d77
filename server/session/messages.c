// What a client's messages do. Whatever is wrong with one costs only its sender.
#include "session/room.h"

#include "game/words.h"

enum { MESSAGES_A_SECOND = 120, MAX_BACKLOG_BYTES = 256 << 10 };

static void expel(tbx_server *server, tbx_connection *connection, const char *code, const char *reason) {
    tbx_seat *seat = connection->seat;
    tbx_say_bye(server, connection, code, "%s", reason);
    if (seat) tbx_seat_leave(seat, "was disconnected for what it sent");
}

static void take_inputs(tbx_seat *seat, const tbx_input_packet *packet) {
    if (!seat || packet->epoch != seat->epoch || !seat->briefing.done) return;
    seat->streaming = true;
    tbx_ledger_acknowledge(&seat->feed.ledger, packet->ack, packet->ack_bits);
    tbx_outbox_acknowledge(&seat->feed.events, packet->next_event);
    tbx_input_buffer_put(&seat->inputs, packet, seat->room->match->tick);
}

// Two seconds' worth may come at once, as after a stall. Debt is counted in messages times ticks a second.
static bool within_rate(const tbx_server *server, tbx_connection *connection) {
    int64_t rate = server->edition->game.settings.tick_rate,
            earned = (server->ticks - connection->credited_at) * MESSAGES_A_SECOND;
    connection->credited_at = server->ticks;
    connection->message_debt = tbx_max(connection->message_debt - earned, 0) + rate;
    return connection->message_debt <= rate * MESSAGES_A_SECOND * 2;
}

static void pause_or_resume(const tbx_seat *seat, bool pause) {
    tbx_match *match = seat->room->match;
    if (seat->player->entity.id == match->round.leader &&
        tbx_match_state(match) == (pause ? TBX_PLAYING : TBX_PAUSED))
        tbx_match_request(match, pause ? TBX_PAUSED : TBX_PLAYING);
}

static void follow(tbx_seat *seat, int64_t id) {
    seat->followed = (tbx_ref){0};
    TBX_EACH (tbx_player *, player, &seat->room->match->players)
        if ((*player)->entity.id == id) seat->followed = (*player)->entity;
}

static bool is_fit_for_rules(const tbx_control *message) {
    return message->name.size > 0 && message->name.size <= TBX_MAX_NAME &&
           message->data.size <= TBX_MAX_CLIENT_DATA &&
           tbx_is_printable((const char *)message->name.data, message->name.size);
}

static void take_seated(tbx_server *server, tbx_seat *seat, const tbx_control *message) {
    if (message->type == TBX_MSG_FOLLOW) follow(seat, message->id);
    if (!seat->player) return;
    if (message->type == TBX_MSG_PAUSE) pause_or_resume(seat, message->on);
    if (message->type == TBX_MSG_READY) seat->player->ready = message->on;
    if (message->type != TBX_MSG_MESSAGE) return;
    if (is_fit_for_rules(message))
        tbx_match_message(seat->room->match, seat->player, message->name, message->data);
    else
        expel(server, seat->connection, "bad_request",
              "a message has a printable name of 1 to 32 bytes, and at most 256 bytes of data");
}

static void take_control(tbx_server *server, tbx_connection *connection, tbx_span bytes) {
    tbx_control message;
    tbx_seat *seat = connection->seat;
    bool sound = tbx_read_control(bytes, &message),
         opens = message.type == TBX_MSG_JOIN || message.type == TBX_MSG_LIST;
    // Another version's join may differ in anything else.
    if (!seat && opens && message.version != TBX_PROTOCOL_VERSION) {
        tbx_say_bye(server, connection, "wrong_version",
                    "wrong version: the server speaks protocol %d, and the client %lld", TBX_PROTOCOL_VERSION,
                    (long long)message.version);
    } else if (!sound || (seat && message.type == TBX_MSG_JOIN)) {
        expel(server, connection, "bad_request", "malformed message");
    } else if (!within_rate(server, connection) ||
               connection->link->backlog(connection->link) > MAX_BACKLOG_BYTES) {
        expel(server, connection, "too_many_messages", "past the limit of 120 control messages a second");
    } else if (message.type == TBX_MSG_JOIN) {
        tbx_handle_join(server, connection, &message);
    } else if (message.type == TBX_MSG_LIST) {
        tbx_send_match_list(server, connection->link);
    } else if (message.type == TBX_MSG_LEAVE) {
        tbx_say_bye(server, connection, "left", "left the match");
        if (seat) tbx_seat_leave(seat, "left");
    } else if (seat) {
        take_seated(server, seat, &message);
    }
}

void tbx_server_receive(tbx_server *server, tbx_connection *connection, tbx_span message) {
    tbx_input_packet inputs;
    connection->heard_at = server->ticks;
    if (message.size > TBX_MAX_PACKET)
        expel(server, connection, "bad_request", "a message is past the limit of 1200 bytes");
    else if (tbx_read_inputs(message, &inputs))
        take_inputs(connection->seat, &inputs);
    else
        take_control(server, connection, message);
}
