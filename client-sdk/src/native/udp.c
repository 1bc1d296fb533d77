// The native client's transport over ENet.
#include "native/udp.h"

#include "base/error.h"
#include "base/memory.h"
#include "core/prefetch.h"
#include "native/lookup.h"
#include "secure/seal.h"
#include "wire/control.h"

#include <enet/enet.h>
#include <errno.h>
#include <string.h>
#include <time.h>

enum {
    SERVICES_AN_UPDATE = 64, // a flood must not hold up the frame
    MAX_WAITING_BYTES = 8 << 20,
    ENET_TIMEOUT_MS = 60000, // the core's own time-outs are shorter, and fire first
};

typedef struct {
    tbx_transport transport; // first, so that a tbx_transport pointer casts to this
    char *name;
    ENetAddress address;
    tbx_lookup *lookup; // NULL if the address is malformed
    bool dialling;
    ENetHost *host;
    ENetPeer *peer;
    ENetPacket *external;
    int services_left;
    tbx_error failure;
} udp;

static double now(tbx_transport *transport) {
    (void)transport;
#ifdef _WIN32
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
#else
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
#endif
}

static void open_link(tbx_transport *transport) {
    ((udp *)transport)->dialling = true;
}

static void release_packet(udp *self) {
    if (self->external) enet_packet_destroy(self->external);
    self->external = NULL;
}

static void close_link(tbx_transport *transport, bool tell_server) {
    udp *self = (udp *)transport;
    if (self->peer && tell_server) enet_peer_disconnect_now(self->peer, transport->farewell);
    if (self->host) enet_host_destroy(self->host);
    self->host = NULL;
    self->peer = NULL;
    self->dialling = false;
}

// Each connection has a socket of its own: the old one may be tied to a network that has gone.
static bool connect_host(udp *self) {
    if (!self->lookup)
        return TBX_FAIL(&self->failure, "expected an address such as example.com:7777, found \"%s\"",
                        self->name);
    tbx_lookup_status status = tbx_lookup_poll(self->lookup, &self->address.host);
    if (status == TBX_LOOKUP_WAITING) return true;
    self->dialling = false;
    if (status == TBX_LOOKUP_FAILED)
        return TBX_FAIL(&self->failure, "found no IPv4 address for \"%s\"", self->name);
    // People copy 0.0.0.0 from a server's flags. The reply would come from 127.0.0.1, which ENet would drop
    // as an unknown address.
    if (self->address.host == ENET_HOST_ANY) enet_address_set_host_ip(&self->address, "127.0.0.1");
    if (self->transport.port) self->address.port = self->transport.port;
    self->host = enet_host_create(NULL, 1, TBX_CHANNEL_COUNT, 0, 0);
    self->peer = self->host ? enet_host_connect(self->host, &self->address, TBX_CHANNEL_COUNT, 0) : NULL;
    if (!self->peer) return TBX_FAIL(&self->failure, "could not open a UDP socket");
    self->host->maximumPacketSize = TBX_MAX_CONTROL + TBX_SEAL_OVERHEAD;
    self->host->maximumWaitingData = MAX_WAITING_BYTES;
    enet_peer_ping_interval(self->peer, TBX_PING_MS);
    enet_peer_timeout(self->peer, 0, ENET_TIMEOUT_MS, ENET_TIMEOUT_MS);
    self->services_left = SERVICES_AN_UPDATE;
    return true;
}

// A service call also stops after 256 datagrams, at an empty or oversized one, and at a connect.
static bool may_have_more(const udp *self) {
#ifdef _WIN32
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
    return enet_socket_wait(self->host->socket, &condition, 0) == 0 && condition;
#else
    (void)self;
    return errno != EWOULDBLOCK;
#endif
}

static bool next_event(udp *self, ENetEvent *event) {
    if (enet_host_check_events(self->host, event) > 0) return true;
    while (self->services_left > 0) {
        errno = 0;
        int result = enet_host_service(self->host, event, 0);
        self->services_left = may_have_more(self) ? self->services_left - 1 : 0;
        if (result > 0) return true;
    }
    self->services_left = SERVICES_AN_UPDATE;
    return false;
}

static bool receive(tbx_transport *transport, tbx_arrival *arrival) {
    udp *self = (udp *)transport;
    release_packet(self);
    if (self->dialling && !connect_host(self)) {
        self->dialling = false;
        *arrival = (tbx_arrival){TBX_ARRIVAL_FAILED, .bytes = tbx_span_of(self->failure.text)};
        return true;
    }
    ENetEvent event;
    if (!self->peer || !next_event(self, &event)) return false;
    *arrival =
        (tbx_arrival){event.type == ENET_EVENT_TYPE_CONNECT ? TBX_ARRIVAL_LINKED : TBX_ARRIVAL_UNLINKED};
    if (event.type != ENET_EVENT_TYPE_RECEIVE) return true;
    self->external = event.packet;
    *arrival = (tbx_arrival){TBX_ARRIVAL_MESSAGE,
                             event.channelID ? TBX_CHANNEL_STREAM : TBX_CHANNEL_CONTROL,
                             {event.packet->data, event.packet->dataLength}};
    return true;
}

static void send_message(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    const udp *self = (udp *)transport;
    if (!self->peer) return;
    ENetPacket *packet = enet_packet_create(message.data, message.size,
                                            channel == TBX_CHANNEL_CONTROL ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (enet_peer_send(self->peer, (enet_uint8)channel, packet) < 0) enet_packet_destroy(packet);
}

static void flush(tbx_transport *transport) {
    const udp *self = (udp *)transport;
    if (self->peer) enet_host_flush(self->host);
}

// Only the starts of the ENet host's large buffers are used, so only they are prefetched.
static void prefetch(const tbx_transport *transport, int level) {
    const udp *self = (const udp *)transport;
    if (!self->peer) return;
    if (level == 1) tbx_prefetch(self->peer->channels, TBX_CHANNEL_COUNT * sizeof(ENetChannel));
    if (level != 0) return;
    const ENetHost *host = self->host;
    tbx_prefetch_between(host, &host->commands[2]);
    tbx_prefetch_between(&host->commandCount, &host->buffers[4]);
    tbx_prefetch_between(&host->bufferCount, &host->packetData[0][2 * TBX_CACHE_LINE]);
    tbx_prefetch_between(&host->receivedAddress, host + 1);
    tbx_prefetch(self->peer, sizeof *self->peer);
}

static void free_transport(tbx_transport *transport) {
    udp *self = (udp *)transport;
    release_packet(self);
    close_link(transport, false);
    if (self->lookup) tbx_lookup_release(self->lookup);
    enet_deinitialize();
    free(self->name);
    free(self);
}

tbx_transport *tbx_udp_to(const char *address) {
    enet_initialize(); // reference-counted on Windows, and a no-op elsewhere
    udp *self = tbx_alloc(1, sizeof *self);
    self->transport =
        (tbx_transport){now, open_link, close_link, send_message, receive, flush, free_transport, prefetch};
    self->name = tbx_clone_text(address);
    char *colon = strchr(self->name, ':'), *end = "";
    long port = colon ? strtol(colon + 1, &end, 10) : TBX_DEFAULT_PORT;
    if (*end || port < 1 || port > UINT16_MAX || colon == self->name || !self->name[0])
        return &self->transport;
    if (colon) *colon = 0;
    self->address.port = (enet_uint16)port;
    self->lookup = tbx_lookup_start(self->name);
    return &self->transport;
}
