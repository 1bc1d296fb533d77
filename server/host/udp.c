#include "host/udp.h"

#include <enet/enet.h>
#include <errno.h>
#include <string.h>

enum {
    SOCKET_BUFFER_BYTES = 4 << 20, // ENet's 256 KiB holds about 600 small datagrams
    MAX_WAITING_BYTES = 64 << 10,  // that one peer can make ENet hold; its default is 32 MiB
    MAX_DATAGRAMS_A_DRAIN = 16384, // a flood must not hold up the tick
    MAX_PASSES = 1024,             // over all peers, in one drain or flush
    MAX_FRAGMENTS = TBX_MAX_CONTROL / 512,
    SPARE_PEERS = 64, // so that a full server can still say so, and its players can resume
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

// The bytes that a command and its data take; 0 for one that would cost ENet memory which it does not count:
// an empty message, or a fragment that claims to be one of a million.
static size_t size_if_fair(const enet_uint8 *bytes, size_t left) {
    ENetProtocol command;
    int type = bytes[0] & ENET_PROTOCOL_COMMAND_MASK;
    size_t head = type < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size((enet_uint8)type) : 0;
    if (head == 0 || head > left) return 0;
    memcpy(&command, bytes, head);
    enet_uint16 data;
    switch (type) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE: data = command.sendReliable.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE: data = command.sendUnreliable.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED: data = command.sendUnsequenced.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
        if (ENET_NET_TO_HOST_32(command.sendFragment.fragmentCount) > MAX_FRAGMENTS) return 0;
        if (command.sendFragment.totalLength == 0) return 0;
        data = command.sendFragment.dataLength;
        break;
    default: return head;
    }
    return data ? head + ENET_NET_TO_HOST_16(data) : 0;
}

// Sees each datagram before ENet does, and returns 1 to drop it.
static int screen_datagram(ENetHost *host, ENetEvent *event) {
    (void)event;
    const enet_uint8 *bytes = host->receivedData;
    bool is_timed = bytes[0] << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME;
    size_t at = is_timed ? sizeof(ENetProtocolHeader) : offsetof(ENetProtocolHeader, sentTime);
    for (size_t size; at < host->receivedDataLength; at += size)
        if ((size = size_if_fair(bytes + at, host->receivedDataLength - at)) == 0) return 1;
    return 0;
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

tbx_udp *tbx_udp_open(const char *name, int port, size_t max_clients, tbx_error *error) {
    size_t max_peers = (size_t)tbx_min((int64_t)max_clients + SPARE_PEERS, TBX_MAX_PEERS);
    ENetHost *host =
        enet_initialize() == 0 ? enet_host_create(NULL, max_peers, TBX_CHANNEL_COUNT, 0, 0) : NULL;
    if (!host) {
        tbx_error_set(error, "cannot make a UDP socket: %s", strerror(errno));
        return NULL;
    }
    tbx_udp *udp = tbx_clone(&(tbx_udp){host, tbx_alloc(max_peers, sizeof(peer_link))}, sizeof *udp);
    for (size_t index = 0; index < max_peers; index++)
        udp->links[index] = (peer_link){{send_message, backlog_of, close_link}, &host->peers[index]};
    host->intercept = screen_datagram;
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
    enet_uint32 before = host->totalReceivedPackets;
    bool emptied = false;
    for (int pass = 0;
         !emptied && pass < MAX_PASSES && host->totalReceivedPackets - before < MAX_DATAGRAMS_A_DRAIN;
         pass++) {
        // Always with an event: without one, data that comes with a handshake's last packet is refused.
        ENetEvent event;
        errno = 0;
        int result = enet_host_service(host, &event, 0);
        // It also stops after 256 datagrams, at an empty or oversized one, at a connect or a disconnect, and
        // at a send that fails. Only errno tells these from an empty socket.
        emptied = errno == EWOULDBLOCK;
        if (result > 0) take_event(udp, server, &event);
        while (enet_host_check_events(host, &event) > 0) take_event(udp, server, &event);
    }
    if (host->serviceTime - udp->swept_at >= 1000) reset_stale_peers(udp);
    return host->totalReceivedPackets - before;
}

void tbx_udp_flush(tbx_udp *udp) {
    // A send that fails ends the pass for the peers after it. Its own packet is spent, so the next gets
    // further.
    int pass = 0;
    do {
        errno = 0;
        enet_host_flush(udp->host);
    } while (errno != 0 && errno != EWOULDBLOCK && ++pass < MAX_PASSES);
}

bool tbx_udp_is_busy(const tbx_udp *udp) {
    for (size_t index = 0; index < udp->host->peerCount; index++)
        if (udp->host->peers[index].state != ENET_PEER_STATE_DISCONNECTED) return true;
    return false;
}
