#include "session/sealing.h"

#include "session/room.h"

#include <sodium.h>

enum { HANDSHAKES_PER_SECOND = 1000 }; // about an eighth of a worker's time

static void send_sealed(tbx_link *link, tbx_channel channel, tbx_span message) {
    tbx_sealing *self = (tbx_sealing *)link;
    uint8_t buffer[TBX_MAX_CONTROL + TBX_SEAL_OVERHEAD];
    self->inner->send(self->inner, channel, tbx_seal(&self->seals, channel, message, buffer));
}

static size_t backlog_of(tbx_link *link) {
    tbx_link *inner = ((tbx_sealing *)link)->inner;
    return inner->backlog(inner);
}

static void close_link(tbx_link *link) {
    tbx_link *inner = ((tbx_sealing *)link)->inner;
    inner->close(inner);
}

static void answer(tbx_server *server, tbx_connection *connection) {
    tbx_sealing *self = connection->sealing;
    uint8_t seed[TBX_KEY_SIZE], buffer[TBX_MAX_HELLO];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_hub_random(server->hub, seed, sizeof seed);
    bool ok = tbx_handshake_answer(&server->hub->options.key, seed,
                                   (tbx_span){self->hello.items, self->hello.count}, &writer, &self->seals);
    sodium_memzero(seed, sizeof seed);
    free(self->hello.items);
    self->hello = (tbx_bytes){0};
    if (!ok) {
        tbx_refuse(server, connection, TBX_REFUSED_MALFORMED, "malformed hello: expected an X25519 key");
        return;
    }
    self->inner->send(self->inner, TBX_CHANNEL_CONTROL, tbx_written(&writer));
    connection->link = &self->link;
    connection->is_private = true;
}

static void answer_waiting(tbx_server *server) {
    tbx_handshakes *all = &server->handshakes;
    for (; all->waiting.count > 0 && all->answered * server->hub->tick_rate < HANDSHAKES_PER_SECOND;
         all->answered++) {
        tbx_connection *connection = all->waiting.items[0];
        TBX_ERASE(&all->waiting, 0, 1);
        int64_t began_ns = tbx_hub_steady_ns(server->hub);
        answer(server, connection);
        server->activity.budgeted_ns += tbx_hub_steady_ns(server->hub) - began_ns;
    }
}

void tbx_handshakes_tick(tbx_server *server) {
    server->handshakes.answered = 0;
    answer_waiting(server);
}

void tbx_sealing_begin(tbx_server *server, tbx_connection *connection, tbx_span hello) {
    if (!tbx_admit_action(server, connection, TBX_RATE_HANDSHAKE)) return;
    tbx_sealing fresh = {{send_sealed, backlog_of, close_link}, connection->link};
    tbx_bytes_assign(&fresh.hello, hello.data, hello.size);
    connection->sealing = tbx_clone(&fresh, sizeof fresh);
    TBX_PUSH(&server->handshakes.waiting, connection);
    answer_waiting(server);
}

void tbx_sealing_end(tbx_server *server, tbx_connection *connection) {
    tbx_sealing *self = connection->sealing;
    if (!self) return;
    for (size_t index = 0; self->hello.items && index < server->handshakes.waiting.count; index++)
        if (server->handshakes.waiting.items[index] == connection)
            TBX_ERASE(&server->handshakes.waiting, index, 1);
    free(self->hello.items);
    sodium_memzero(self, sizeof *self);
    free(self);
}

bool tbx_connection_owns_disconnect(const tbx_connection *connection, uint32_t disconnect_data) {
    return !connection->sealing || disconnect_data == connection->sealing->seals.farewell;
}
