// Handles a client's messages. A bad message affects only its sender.
#include "session/room.h"

#include "text/printable.h"

#include "match/chat.h"
#include <stdio.h>

enum { MAX_UNREAD_ANSWERS = 256 << 10 }; // bytes
enum { CHAT_BURST = 5 };                 // lines; after those, one a second

void tbx_refuse_and_unseat(tbx_server *server, tbx_connection *connection, tbx_refusal refusal,
                           const char *reason) {
    tbx_seat *seat = connection->seat;
    tbx_refuse(server, connection, refusal, "%s", reason);
    if (seat) tbx_seat_leave(seat, "was disconnected for what it sent");
}

static void refuse_past_limit(tbx_server *server, tbx_connection *connection, tbx_refusal refusal,
                              int64_t limit, const char *unit) {
    char reason[128];
    snprintf(reason, sizeof reason, "%spast the limit of %lld %s",
             refusal == TBX_REFUSED_MESSAGE_SIZE ? "a message is " : "", (long long)limit, unit);
    tbx_refuse_and_unseat(server, connection, refusal, reason);
}

// Allows a burst of two seconds' messages, as after a stall. Time is in units of 1 / `per_second` of a tick,
// so that nothing is rounded.
static bool within_rate(const tbx_server *server, tbx_rate_limiter *limiter, int64_t per_second) {
    int64_t tick_rate = server->hub->tick_rate;
    return tbx_rate_limiter_take(limiter, (tbx_rate){tick_rate, 2 * tick_rate * per_second},
                                 server->ticks * per_second);
}

// Inputs past the rate limit are dropped without a disconnect, since the protocol copes with lost inputs.
static void handle_inputs(tbx_server *server, tbx_connection *connection, const tbx_input_packet *packet) {
    tbx_seat *seat = connection->seat;
    if (!within_rate(server, &connection->input_limiter, server->limits->input_rate)) {
        tbx_metric_add(&server->metrics->refusals[TBX_REFUSED_INPUT_RATE], 1);
        return;
    }
    if (!seat || packet->epoch != seat->epoch || !seat->setup_sender.done) return;
    server->activity.messages++;
    seat->streaming = true;
    tbx_ack_state_acknowledge(&seat->snapshots.acks, packet->ack, packet->ack_bits);
    if (seat->is_revived) {
        seat->is_revived = false;
        tbx_event_queue_renumber(&seat->snapshots.events, packet->next_event, seat->restored_events);
        tbx_keep_events(seat);
    }
    tbx_event_queue_acknowledge(&seat->snapshots.events, packet->next_event);
    tbx_input_buffer_put(&seat->inputs, packet, seat->room->match->tick);
}

static void follow(tbx_seat *seat, int64_t id) {
    seat->followed = (tbx_ref){0};
    TBX_EACH (tbx_player *, player, &seat->room->match->players)
        if ((*player)->entity.id == id) seat->followed = (*player)->entity;
}

static bool is_valid_game_message(const tbx_control *message) {
    return message->name.size > 0 && message->name.size <= TBX_MAX_NAME &&
           message->data.size <= TBX_MAX_CLIENT_DATA &&
           tbx_is_printable((const char *)message->name.data, message->name.size);
}

// Every player must read what one writes, so chat is held to a person's pace.
static bool may_chat(const tbx_server *server, tbx_seat *seat) {
    int64_t second = server->hub->tick_rate;
    return tbx_rate_limiter_take(&seat->chat_limiter, (tbx_rate){second, CHAT_BURST * second}, server->ticks);
}

static void handle_seated(tbx_server *server, tbx_seat *seat, const tbx_control *message) {
    if (message->type == TBX_MSG_FOLLOW) follow(seat, message->id);
    if (!seat->player) return;
    if (message->type == TBX_MSG_PAUSE || message->type == TBX_MSG_READY)
        tbx_message_queue_add(seat, message);
    if (message->type != TBX_MSG_MESSAGE) return;
    if (tbx_is_chat(seat->room->match->game, message->name) && !may_chat(server, seat)) return;
    if (is_valid_game_message(message))
        tbx_message_queue_add(seat, message);
    else
        tbx_refuse_and_unseat(
            server, seat->connection, TBX_REFUSED_MALFORMED,
            "a message has a printable name of 1 to 32 bytes, and at most 256 bytes of data");
}

static void handle_control(tbx_server *server, tbx_connection *connection, tbx_span bytes) {
    const tbx_limits *limits = server->limits;
    int64_t most_unread = tbx_min(limits->queued_bytes, MAX_UNREAD_ANSWERS);
    tbx_control message;
    tbx_seat *seat = connection->seat;
    bool ok = tbx_read_control(bytes, &message), opens = message.type == TBX_MSG_JOIN ||
                                                         message.type == TBX_MSG_LIST ||
                                                         message.type == TBX_MSG_HELLO;
    // The version is checked first, because another version's message may not parse.
    if (!seat && opens && message.version != TBX_PROTOCOL_VERSION) {
        tbx_refuse(server, connection, TBX_REFUSED_WRONG_VERSION,
                   "wrong version: the server speaks protocol %d, and the client %lld", TBX_PROTOCOL_VERSION,
                   (long long)message.version);
    } else if (!ok || ((seat || connection->waiting_join.items || connection->seating) &&
                       message.type == TBX_MSG_JOIN)) {
        tbx_refuse_and_unseat(server, connection, TBX_REFUSED_MALFORMED, "malformed message");
    } else if (!within_rate(server, &connection->control_limiter, limits->message_rate)) {
        refuse_past_limit(server, connection, TBX_REFUSED_MESSAGE_RATE, limits->message_rate,
                          "control messages a second");
    } else if ((int64_t)connection->link->backlog(connection->link) > most_unread) {
        refuse_past_limit(server, connection, TBX_REFUSED_MESSAGE_RATE, most_unread,
                          "bytes of answers left unread");
    } else if (message.type == TBX_MSG_JOIN) {
        tbx_join_queue_add(server, connection, bytes);
    } else if (message.type == TBX_MSG_LIST) {
        if (tbx_admit_action(server, connection, TBX_RATE_LIST))
            tbx_send_match_list(server, connection->link);
    } else if (message.type == TBX_MSG_LEAVE) {
        tbx_disconnect(server, connection, "left", "left the match");
        if (seat) tbx_seat_quit(seat);
    } else if (seat) {
        handle_seated(server, seat, &message);
    }
}

void tbx_handle_message(tbx_server *server, tbx_connection *connection, tbx_span message) {
    tbx_input_packet inputs;
    connection->heard_at = server->ticks;
    if ((int64_t)message.size > server->limits->message_size)
        refuse_past_limit(server, connection, TBX_REFUSED_MESSAGE_SIZE, server->limits->message_size,
                          "bytes");
    else if (tbx_read_inputs(message, &inputs))
        handle_inputs(server, connection, &inputs);
    else
        handle_control(server, connection, message);
}
