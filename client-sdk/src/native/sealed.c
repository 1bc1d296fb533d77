// The client's side of the handshake and of sealed messages, as a transport over another.
#include "native/sealed.h"

#include "base/memory.h"
#include "core/prefetch.h"
#include "secure/handshake.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

typedef struct {
    tbx_transport transport; // first, so that a tbx_transport pointer casts to this
    tbx_transport *inner;
    enum { UNLINKED, GREETED, SEALED } setup;
    tbx_seals seals;
    tbx_bytes opened; // the bytes of the last arrival
    tbx_handshake handshake;
    // A key learnt on the first connection is required on later ones, so that a ticket or resume key goes
    // only to the server that issued it.
    enum { KEY_UNKNOWN, KEY_LEARNT, KEY_PINNED } trust;
    uint8_t server_key[TBX_KEY_SIZE];
    void (*random)(void *context, void *bytes, size_t size);
    void *context;
} sealed;

static double now(tbx_transport *transport) {
    tbx_transport *inner = ((sealed *)transport)->inner;
    return inner->now(inner);
}

static void open_link(tbx_transport *transport) {
    tbx_transport *inner = ((sealed *)transport)->inner;
    inner->port = transport->port;
    inner->open(inner);
}

static void close_link(tbx_transport *transport, bool tell_server) {
    sealed *self = (sealed *)transport;
    self->inner->farewell = self->setup == SEALED ? self->seals.farewell : 0;
    self->inner->close(self->inner, tell_server);
    self->setup = UNLINKED;
    sodium_memzero(&self->seals, sizeof self->seals);
    sodium_memzero(&self->handshake, sizeof self->handshake);
}

static void send_message(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    sealed *self = (sealed *)transport;
    uint8_t buffer[TBX_MAX_PACKET + TBX_SEAL_OVERHEAD];
    assert(message.size <= TBX_MAX_PACKET);
    if (self->setup == SEALED)
        self->inner->send(self->inner, channel, tbx_seal(&self->seals, channel, message, buffer));
}

static void say_hello(sealed *self) {
    uint8_t seed[TBX_KEY_SIZE];
    self->random(self->context, seed, sizeof seed);
    tbx_span hello = tbx_handshake_begin(&self->handshake, seed, TBX_AES256_GCM);
    sodium_memzero(seed, sizeof seed);
    self->setup = GREETED;
    self->inner->send(self->inner, TBX_CHANNEL_CONTROL, hello);
}

static tbx_arrival refusal(const char *code, const char *reason) {
    return (tbx_arrival){TBX_ARRIVAL_REFUSED, .bytes = tbx_span_of(reason), .code = code};
}

static tbx_arrival take_hello(sealed *self, const tbx_control *hello) {
    self->setup = UNLINKED; // the handshake gets one attempt
    if (!tbx_handshake_finish(&self->handshake, hello, &self->seals))
        return refusal("bad_server", "the handshake failed: the server did not prove its key");
    if (self->trust != KEY_UNKNOWN && memcmp(self->server_key, hello->identity.data, TBX_KEY_SIZE) != 0)
        return self->trust == KEY_PINNED
                   ? refusal("wrong_server_key", "the server's key is not the one that this client pins")
                   : refusal("cannot_resume",
                             "the server has restarted, or another has answered in its place");
    if (self->trust == KEY_UNKNOWN) self->trust = KEY_LEARNT;
    memcpy(self->server_key, hello->identity.data, TBX_KEY_SIZE);
    self->setup = SEALED;
    return (tbx_arrival){TBX_ARRIVAL_LINKED};
}

// A server refuses a connection before it does the handshake, so a `bye` may be unencrypted.
static tbx_arrival take_plain(sealed *self, tbx_arrival arrival) {
    tbx_control message;
    bool sound = arrival.channel == TBX_CHANNEL_CONTROL && tbx_read_control(arrival.bytes, &message);
    if (sound && message.type == TBX_MSG_HELLO && self->setup == GREETED) return take_hello(self, &message);
    return sound && message.type == TBX_MSG_BYE ? arrival : (tbx_arrival){TBX_ARRIVAL_REJECTED};
}

static tbx_arrival take_sealed(sealed *self, tbx_span bytes) {
    tbx_unsealed message;
    TBX_RESERVE(&self->opened, bytes.size);
    switch (tbx_unseal(&self->seals, bytes, self->opened.items, self->opened.capacity, &message)) {
    case TBX_UNSEALED: return (tbx_arrival){TBX_ARRIVAL_MESSAGE, message.channel, message.bytes};
    case TBX_SEAL_SKIPPED: return (tbx_arrival){TBX_ARRIVAL_UNLINKED};
    default: return (tbx_arrival){TBX_ARRIVAL_REJECTED};
    }
}

static bool receive(tbx_transport *transport, tbx_arrival *arrival) {
    sealed *self = (sealed *)transport;
    while (self->inner->receive(self->inner, arrival)) {
        if (arrival->type == TBX_ARRIVAL_LINKED) {
            say_hello(self);
            continue;
        }
        if (arrival->type == TBX_ARRIVAL_MESSAGE)
            *arrival = self->setup == SEALED ? take_sealed(self, arrival->bytes) : take_plain(self, *arrival);
        return true;
    }
    return false;
}

static void flush(tbx_transport *transport) {
    tbx_transport *inner = ((sealed *)transport)->inner;
    inner->flush(inner);
}

static void prefetch(const tbx_transport *transport, int level) {
    const sealed *self = (const sealed *)transport;
    if (level == 0) tbx_prefetch(self->opened.items, TBX_CACHE_LINE);
    tbx_transport_prefetch(self->inner, level);
}

static void free_transport(tbx_transport *transport) {
    sealed *self = (sealed *)transport;
    self->inner->free(self->inner);
    free(self->opened.items);
    sodium_memzero(self, sizeof *self);
    free(self);
}

tbx_transport *tbx_sealed_over(tbx_transport *inner, const tbx_sealed_options *options) {
    sealed fresh = {{now, open_link, close_link, send_message, receive, flush, free_transport, prefetch},
                    inner,
                    .trust = options->pin ? KEY_PINNED : KEY_UNKNOWN,
                    .random = options->random,
                    .context = options->context};
    if (options->pin) memcpy(fresh.server_key, options->pin, TBX_KEY_SIZE);
    return tbx_clone(&fresh, sizeof fresh);
}
