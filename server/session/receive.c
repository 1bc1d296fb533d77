// Receives every message from a client, and decrypts the sealed ones.
#include "session/room.h"

#include "base/prefetch.h"

static void handle_sealed(tbx_server *server, tbx_connection *connection, tbx_span sealed) {
    tbx_sealing *sealing = connection->sealing;
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_unsealed message;
    tbx_unsealing result = sealing->hello.count > 0
                               ? TBX_SEAL_REJECTED
                               : tbx_unseal(&sealing->seals, sealed, buffer, sizeof buffer, &message);
    if (result == TBX_UNSEALED) {
        tbx_handle_message(server, connection, message.bytes);
        return;
    }
    // Anyone on the network path could have forged the message, so the client keeps its seat.
    tbx_metric_add(&server->metrics->refusals[TBX_REFUSED_FORGED], 1);
    if (result == TBX_SEAL_SKIPPED)
        tbx_disconnect(server, connection, "timed_out", "a message was lost on its way");
}

// Only a WebSocket's link has `move`, and a WebSocket is encrypted by TLS instead.
static bool asks_to_seal(const tbx_connection *connection, tbx_span bytes) {
    tbx_control message;
    return !connection->seat && !connection->seating && !connection->link->move &&
           bytes.size <= TBX_MAX_PACKET && tbx_read_control(bytes, &message) &&
           message.type == TBX_MSG_HELLO && message.version == TBX_PROTOCOL_VERSION;
}

void tbx_server_receive(tbx_server *server, tbx_connection *connection, tbx_span message) {
    if (connection->sealing)
        handle_sealed(server, connection, message);
    else if (asks_to_seal(connection, message))
        tbx_sealing_begin(server, connection, message);
    else
        tbx_handle_message(server, connection, message);
}

// Each pass prefetches one more level of pointers.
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
        tbx_input_buffer_prefetch_put(&seat->inputs);
    }
    for (size_t index = 0; index < count; index++) {
        const tbx_seat *seat = connections[index]->seat;
        if (seat) tbx_ack_state_prefetch_entries(&seat->snapshots.acks, &seat->snapshots.acks.dirty);
    }
}
