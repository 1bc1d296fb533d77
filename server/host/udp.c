#include "host/udp.h"

#include <enet/enet.h>
#include <errno.h>
#include <string.h>

enum {
    SOCKET_BUFFER_BYTES = 4 << 20, // ENet's 256 KiB holds about 600 small datagrams
    MAX_WAITING_BYTES = 64 << 10,  // that one peer can make ENet hold; its default is 32 MiB
    DATAGRAMS_A_SERVICE = 256,     // the most that one call reads
    MAX_DATAGRAMS_A_DRAIN = 16384, // a flood must not hold up the tick
    MAX_QUEUED_SNAPSHOTS = 256,
    FAREWELL_MS = 3000,
    HANDSHAKE_MS = 5000,
    // The server's own, shorter time-out decides, so a disconnect from ENet is always the client's wish.
    ENET_TIMEOUT_MS = 30000,
};

typedef struct {
    tbx_link link; // first, so that the server's pointer is one to this
    ENetPeer *peer;
    tbx_connection *connection;
    size_t backlog, queued_snapshots;
    bool waiting; // on a handshake or a farewell, since:
    enet_uint32 since;
} peer_link;

struct tbx_udp {
    ENetHost *host;
    peer_link *links; // by peer
    enet_uint32 swept_at;
};

static void note_delivery(ENetPacket *packet) {
    peer_link *self = packet->userData;
    if (packet->flags & ENET_PACKET_FLAG_RELIABLE)
        self->backlog -= packet->dataLength;
    else
        self->queued_snapshots--;
}

static void send_message(tbx_link *link, tbx_channel channel, tbx_span message) {
    peer_link *self = (peer_link *)link;
    bool reliable = channel == TBX_CHANNEL_CONTROL;
    // ENet's queues have no bound, and a peer that stops acknowledging holds them up.
    if (!reliable && self->queued_snapshots == MAX_QUEUED_SNAPSHOTS) return;
    ENetPacket *packet =
        enet_packet_create(message.data, message.size, reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    packet->userData = self;
    packet->freeCallback = note_delivery;
    if (reliable)
        self->backlog += message.size;
    else
        self->queued_snapshots++;
    if (enet_peer_send(self->peer, (enet_uint8)channel, packet) < 0) enet_packet_destroy(packet);
}

static size_t backlog_of(tbx_link *link) {
    return ((peer_link *)link)->backlog;
}

static void close_link(tbx_link *link) {
    peer_link *self = (peer_link *)link;
    self->connection = NULL;
    self->waiting = true;
    self->since = self->peer->host->serviceTime;
    enet_peer_disconnect_later(self->peer, 0);
}

static bool bind_host(ENetHost *host, const char *name, int port, tbx_error *error) {
    ENetAddress address = {.port = (enet_uint16)port};
    if (enet_address_set_host(&address, name) != 0)
        return TBX_FAIL(error, "--host %s: expected an IPv4 address, or a name that has one", name);
    if (enet_socket_bind(host->socket, &address) == 0)
        return enet_socket_get_address(host->socket, &host->address) == 0 ||
               TBX_FAIL(error, "%s", strerror(errno));
    if (errno == EADDRINUSE)
        return TBX_FAIL(error,
                        "UDP port %d on %s is already in use: stop the other program, or give another --port",
                        port, name);
    return TBX_FAIL(error, "cannot listen on %s:%d: %s", name, port, strerror(errno));
}

tbx_udp *tbx_udp_open(const char *name, int port, size_t max_peers, tbx_error *error) {
    ENetHost *host =
        enet_initialize() == 0 ? enet_host_create(NULL, max_peers, TBX_CHANNEL_COUNT, 0, 0) : NULL;
    if (!host) {
        tbx_error_set(error, "cannot make a UDP socket: %s", strerror(errno));
        return NULL;
    }
    tbx_udp *udp = tbx_clone(&(tbx_udp){host, tbx_alloc(max_peers, sizeof(peer_link))}, sizeof *udp);
    for (size_t index = 0; index < max_peers; index++)
        udp->links[index] = (peer_link){{send_message, backlog_of, close_link}, &host->peers[index]};
    host->maximumPacketSize = TBX_MAX_CONTROL;
    host->maximumWaitingData = MAX_WAITING_BYTES;
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    if (bind_host(host, name, port, error)) return udp;
    tbx_udp_close(udp);
    return NULL;
}

void tbx_udp_close(tbx_udp *udp) {
    enet_host_destroy(udp->host);
    enet_deinitialize();
    free(udp->links);
    free(udp);
}

int tbx_udp_port(const tbx_udp *udp) {
    return udp->host->address.port;
}

static void admit(peer_link *self, tbx_server *server) {
    ENetPeer *peer = self->peer;
    self->waiting = false;
    if (!server || peer->channelCount < TBX_CHANNEL_COUNT) {
        close_link(&self->link);
        return;
    }
    // The client picks the MTU. Too small a one would turn snapshots into reliable fragments.
    peer->mtu = ENET_HOST_DEFAULT_MTU;
    // ENet's throttle drops unreliable packets whenever the round trip rises, unless it may never slow down.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE,
                                 0);
    enet_peer_timeout(peer, 0, ENET_TIMEOUT_MS, ENET_TIMEOUT_MS);
    self->connection = tbx_server_accept(server, &self->link);
}

static void take_event(tbx_udp *udp, tbx_server *server, const ENetEvent *event) {
    peer_link *self = &udp->links[event->peer - udp->host->peers];
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        if (self->connection)
            tbx_server_receive(server, self->connection,
                               (tbx_span){event->packet->data, event->packet->dataLength});
        enet_packet_destroy(event->packet);
        return;
    }
    if (self->connection) tbx_server_hang_up(server, self->connection, true);
    self->connection = NULL;
    self->waiting = false;
    if (event->type == ENET_EVENT_TYPE_CONNECT) admit(self, server);
}

// A peer that never answers its handshake or its goodbye would hold a slot for half a minute.
static void reset_stale_peers(tbx_udp *udp) {
    enet_uint32 now = udp->swept_at = udp->host->serviceTime;
    for (peer_link *self = udp->links; self < udp->links + udp->host->peerCount; self++) {
        bool half_open = self->peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
        if (self->connection || self->peer->state == ENET_PEER_STATE_DISCONNECTED) {
            self->waiting = false;
        } else if (!self->waiting) {
            self->waiting = true;
            self->since = now;
        } else if (now - self->since > (half_open ? HANDSHAKE_MS : FAREWELL_MS)) {
            enet_peer_reset(self->peer);
            self->waiting = false;
        }
    }
}

size_t tbx_udp_drain(tbx_udp *udp, tbx_server *server) {
    ENetHost *host = udp->host;
    size_t total = 0, failures = 0;
    for (bool more = true; more && total < MAX_DATAGRAMS_A_DRAIN;) {
        // Always with an event: without one, data that comes with a handshake's last packet is refused.
        ENetEvent event;
        enet_uint32 before = host->totalReceivedPackets;
        int result = enet_host_service(host, &event, 0);
        size_t read = host->totalReceivedPackets - before;
        // It stops reading at a connect or a disconnect, and fails at an oversized datagram, with more
        // waiting.
        bool stopped_early = result < 0 ? ++failures < DATAGRAMS_A_SERVICE
                                        : result > 0 && event.type != ENET_EVENT_TYPE_RECEIVE;
        more = stopped_early || read >= DATAGRAMS_A_SERVICE;
        total += read;
        if (result > 0) take_event(udp, server, &event);
        while (enet_host_check_events(host, &event) > 0) take_event(udp, server, &event);
    }
    if (host->serviceTime - udp->swept_at >= 1000) reset_stale_peers(udp);
    return total;
}

void tbx_udp_flush(tbx_udp *udp) {
    enet_host_flush(udp->host);
}

bool tbx_udp_is_busy(const tbx_udp *udp) {
    for (size_t index = 0; index < udp->host->peerCount; index++)
        if (udp->host->peers[index].state != ENET_PEER_STATE_DISCONNECTED) return true;
    return false;
}
