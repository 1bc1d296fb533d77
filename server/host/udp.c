#include "host/udp.h"

#include "host/udp_gate.h"
#include "host/udp_link.h"
#include "secure/seal.h"

#include <errno.h>
#include <string.h>

enum {
    SOCKET_BUFFER_BYTES = 4 << 20, // ENet's 256 KiB holds about 600 small datagrams
    MAX_WAITING_BYTES = 64 << 10,  // that one peer can make ENet hold; its default is 32 MiB
    MAX_DATAGRAMS_A_DRAIN = 16384, // a flood must not hold up the tick
    MAX_PASSES = 1024,             // over all peers, in one drain or flush
    // So that a full worker can still answer joins, and its players can resume.
    SPARE_PEERS = ENET_PROTOCOL_MAXIMUM_PEER_ID - TBX_CLIENTS_A_WORKER,
    FAREWELL_MS = 3000,
    HANDSHAKE_MS = 5000,
};

struct tbx_udp {
    ENetHost *host;
    tbx_udp_link *links; // by peer
    tbx_meters *meters;
    const tbx_addresses *addresses;
    enet_uint32 swept_at;
};

// ENet's callback has no context of its own.
static _Thread_local tbx_udp *being_drained;

// Sees each datagram before ENet does, and returns 1 to drop it.
static int screen_datagram(ENetHost *host, ENetEvent *event) {
    (void)event;
    if (tbx_udp_is_fair(host)) return 0;
    tbx_meter_add(&being_drained->meters->refusals[TBX_REFUSED_JUNK], 1);
    return 1;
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

tbx_udp *tbx_udp_open(const char *name, int port, tbx_hub *hub, size_t worker, const tbx_addresses *addresses,
                      tbx_error *error) {
    size_t max_peers = (size_t)tbx_min(hub->options.limits.clients, TBX_CLIENTS_A_WORKER) + SPARE_PEERS;
    ENetHost *host =
        enet_initialize() == 0 ? enet_host_create(NULL, max_peers, TBX_CHANNEL_COUNT, 0, 0) : NULL;
    if (!host) {
        tbx_error_set(error, "cannot make a UDP socket: %s", strerror(errno));
        return NULL;
    }
    tbx_udp *udp = tbx_clone(
        &(tbx_udp){host, tbx_alloc(max_peers, sizeof(tbx_udp_link)), &hub->meters[worker], addresses},
        sizeof *udp);
    for (size_t index = 0; index < max_peers; index++)
        udp->links[index] = tbx_udp_link_of(&host->peers[index]);
    host->intercept = screen_datagram;
    host->maximumPacketSize = TBX_MAX_CONTROL + TBX_SEAL_OVERHEAD;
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

static void take_event(tbx_udp *udp, tbx_server *server, const ENetEvent *event) {
    tbx_udp_link *self = &udp->links[event->peer - udp->host->peers];
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        if (self->connection)
            tbx_server_receive(server, self->connection,
                               (tbx_span){event->packet->data, event->packet->dataLength});
        enet_packet_destroy(event->packet);
        return;
    }
    if (self->connection)
        tbx_server_hang_up(server, self->connection, tbx_server_is_farewell(self->connection, event->data));
    self->connection = NULL;
    self->waiting = false;
    if (event->type == ENET_EVENT_TYPE_CONNECT)
        tbx_udp_link_admit(self, server, tbx_source_at(udp->addresses, event->peer->address.host));
}

// A peer that never answers its handshake or its goodbye would hold a slot for half a minute.
static void reset_stale_peers(tbx_udp *udp) {
    enet_uint32 now = udp->swept_at = udp->host->serviceTime;
    for (tbx_udp_link *self = udp->links; self < udp->links + udp->host->peerCount; self++) {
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
    being_drained = udp;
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
    tbx_meter_add(&udp->meters->sent_bytes, udp->host->totalSentData);
    tbx_meter_add(&udp->meters->received_bytes, udp->host->totalReceivedData);
    udp->host->totalSentData = udp->host->totalReceivedData = 0;
}

bool tbx_udp_is_busy(const tbx_udp *udp) {
    for (size_t index = 0; index < udp->host->peerCount; index++)
        if (udp->host->peers[index].state != ENET_PEER_STATE_DISCONNECTED) return true;
    return false;
}
