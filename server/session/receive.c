// Where every message from a client comes in, and a sealed one is opened.
#include "session/room.h"

#include "base/prefetch.h"

static void take_sealed(tbx_server *server, tbx_connection *connection, tbx_span sealed) {
    tbx_sealing *sealing = connection->sealing;
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_unsealed message;
    tbx_unsealing result = sealing->hello.count > 0
                               ? TBX_SEAL_REJECTED
                               : tbx_unseal(&sealing->seals, sealed, buffer, sizeof buffer, &message);
    if (result == TBX_UNSEALED) {
        tbx_take_message(server, connection, message.bytes);
        return;
    }
    // Anyone on the path may have sent it, so it must not cost the client its seat.
    tbx_metric_add(&server->metrics->refusals[TBX_REFUSED_FORGED], 1);
    if (result == TBX_SEAL_SKIPPED)
        tbx_say_bye(server, connection, "timed_out", "a message was lost on its way");
}

// A link that can move is a WebSocket, whose encryption is TLS.
static bool asks_to_seal(const tbx_connection *connection, tbx_span bytes) {
    tbx_control message;
    return !connection->seat && !connection->link->move && bytes.size <= TBX_MAX_PACKET &&
           tbx_read_control(bytes, &message) && message.type == TBX_MSG_HELLO &&
           message.version == TBX_PROTOCOL_VERSION;
}

void tbx_server_receive(tbx_server *server, tbx_connection *connection, tbx_span message) {
    if (connection->sealing)
        take_sealed(server, connection, message);
    else if (asks_to_seal(connection, message))
        tbx_sealing_begin(server, connection, message);
    else
        tbx_take_message(server, connection, message);
}

// A pass for each pointer that has to be followed.
void tbx_server_prefetch(const tbx_connection *const *connections, size_t count) {
    for (size_t index = 0; index < count; index++) tbx_prefetch(connections[index], sizeof(tbx_connection));
    for (size_t index = 0; index < count; index++) {
        tbx_prefetch(connections[index]->sealing, sizeof(tbx_sealing));
        tbx_prefetch(connections[index]->seat, offsetof(tbx_seat, late_reported));
    }
    for (size_t index = 0; index < count; index++) {
        const tbx_seat *seat = connections[index]->seat;
        if (!seat) continue;
        tbx_ack_state_prefetch(&seat->snapshots.acks);
        tbx_input_buffer_prefetch(&seat->inputs);
    }
    for (size_t index = 0; index < count; index++) {
        const tbx_seat *seat = connections[index]->seat;
        if (seat) tbx_ack_state_prefetch_entries(&seat->snapshots.acks, &seat->snapshots.acks.dirty);
    }
}
