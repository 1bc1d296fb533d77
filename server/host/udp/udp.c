#include "host/udp/udp.h"

#include "host/udp/packet_filter.h"
#include "host/udp/peer.h"
#include "host/udp/peer_table.h"
#include "host/udp/stream.h"
#include "secure/seal.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_WAITING_BYTES = 64 << 10,   // that one peer can make ENet hold; its default is 32 MiB
    MAX_DATAGRAMS_PER_READ = 16384, // a flood must not hold up the tick
    MAX_PASSES = 1024,              // over all peers, in one read or flush
    // So that a full worker can still answer joins, and its players can resume.
    SPARE_PEERS = ENET_PROTOCOL_MAXIMUM_PEER_ID - TBX_CLIENTS_PER_WORKER,
    DISCONNECT_TIMEOUT_MS = 3000,
    SLOTS_FREED_AT_ONCE = 32,
};

struct tbx_udp {
    // ENet scans `peerCount` slots in each call, so `peerCount` is kept just past the last slot in use.
    // `slots` is the real number.
    ENetHost *host;
    size_t slots;
    tbx_udp_link *links; // by peer
    tbx_peer_table *table;
    tbx_metrics *metrics;
    const tbx_addresses *addresses;
    tbx_server *server; // during tbx_udp_receive
    enet_uint32 swept_at;
    tbx_udp_stream *stream;
};

// ENet's callback has no context of its own.
static _Thread_local tbx_udp *receiving_udp;

// Disconnecting peers come first, and then those that have waited longest without joining.
static int by_eviction_order(const void *left, const void *right) {
    const tbx_connection *a = (*(tbx_udp_link *const *)left)->connection,
                         *b = (*(tbx_udp_link *const *)right)->connection;
    return TBX_ORDER(a ? tbx_connection_opened_at(a) : -1, b ? tbx_connection_opened_at(b) : -1);
}

// Evicts peers with no seat, to make room for a new one. It evicts several at once, because finding them
// takes a scan.
static void free_some_slots(tbx_udp *udp) {
    TBX_ARRAY(tbx_udp_link *) unseated = {0};
    for (tbx_udp_link *self = udp->links; self < udp->links + udp->slots; self++)
        if (!self->connection || !tbx_connection_has_seat(self->connection)) TBX_PUSH(&unseated, self);
    TBX_SORT(&unseated, by_eviction_order);
    bool some_are_leaving = unseated.count > 0 && !unseated.items[0]->connection;
    for (size_t index = 0; index < unseated.count && index < SLOTS_FREED_AT_ONCE; index++) {
        tbx_udp_link *self = unseated.items[index];
        if (self->connection && some_are_leaving) break;
        if (self->connection)
            tbx_refuse(udp->server, self->connection, TBX_REFUSED_CROWDED_OUT,
                       "no join yet, and others are waiting");
        enet_peer_reset(self->peer);
    }
    free(unseated.items);
}

static ENetPeer *accept_peer(tbx_udp *udp) {
    size_t in_use = udp->host->peerCount;
    int before = errno; // tbx_udp_receive reads errno to detect an empty socket
    udp->host->peerCount = udp->slots;
    ENetPeer *peer = tbx_peer_table_accept(udp->table);
    if (!peer) {
        free_some_slots(udp);
        peer = tbx_peer_table_accept(udp->table);
    }
    udp->host->peerCount = peer && peer->incomingPeerID >= in_use ? peer->incomingPeerID + 1U : in_use;
    if (peer)
        tbx_udp_link_admit(&udp->links[peer->incomingPeerID], udp->server,
                           tbx_source_at(udp->addresses, tbx_ipv4(peer->address.host)));
    errno = before;
    return peer;
}

// Sees each datagram before ENet does, and returns 1 to drop it.
static int intercept_datagram(ENetHost *host, ENetEvent *event) {
    (void)host, (void)event;
    tbx_udp *udp = receiving_udp;
    bool is_proof = false;
    ENetPeer *peer = tbx_peer_table_route(udp->table, &is_proof);
    if (!peer) return !is_proof || !accept_peer(udp);
    tbx_udp_link *link = &udp->links[peer - udp->host->peers];
    if (tbx_udp_has_too_many_out_of_order(peer) && link->connection)
        tbx_refuse_and_unseat(udp->server, link->connection, TBX_REFUSED_MESSAGE_RATE,
                              "too many messages came ahead of one that is missing");
    return 0;
}

bool tbx_udp_bind(ENetSocket socket, const tbx_udp_options *options, ENetAddress *bound, tbx_error *error) {
    const char *name = options->host;
    int port = options->port;
    ENetAddress address = {.port = (enet_uint16)port};
    if (enet_address_set_host(&address, name) != 0)
        return TBX_FAIL(error, "--host %s: expected an IPv4 address, or a name that has one", name);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, TBX_SOCKET_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, TBX_SOCKET_BUFFER_BYTES);
    if (options->shares_port) setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int));
    if (enet_socket_bind(socket, &address) == 0)
        return enet_socket_get_address(socket, bound) == 0 || TBX_FAIL(error, "%s", strerror(errno));
    if (errno == EADDRINUSE)
        return TBX_FAIL(error,
                        "UDP port %d on %s is already in use: stop the other program, or give another --port",
                        port, name);
    return TBX_FAIL(error, "cannot listen on %s:%d: %s", name, port, strerror(errno));
}

tbx_udp *tbx_udp_open(const tbx_udp_options *options, tbx_error *error) {
    tbx_hub *hub = options->hub;
    size_t max_peers = (size_t)tbx_min(hub->options.limits.clients, TBX_CLIENTS_PER_WORKER) + SPARE_PEERS;
    ENetHost *host =
        enet_initialize() == 0 ? enet_host_create(NULL, max_peers, TBX_CHANNEL_COUNT, 0, 0) : NULL;
    if (!host) {
        tbx_error_set(error, "cannot make a UDP socket: %s", strerror(errno));
        return NULL;
    }
    tbx_udp *udp = tbx_clone(&(tbx_udp){host, max_peers, tbx_alloc(max_peers, sizeof(tbx_udp_link)),
                                        tbx_peer_table_new(host, hub, options->worker, options->addresses),
                                        &hub->metrics[options->worker], options->addresses},
                             sizeof *udp);
    host->peerCount = 0;
    host->intercept = intercept_datagram;
    host->maximumPacketSize = TBX_MAX_CONTROL + TBX_SEAL_OVERHEAD;
    host->maximumWaitingData = MAX_WAITING_BYTES;
    if (!tbx_udp_bind(host->socket, options, &host->address, error)) {
        tbx_udp_close(udp);
        return NULL;
    }
    udp->stream = tbx_udp_stream_open(host, udp->table, udp->links, udp->metrics);
    for (size_t index = 0; index < max_peers; index++)
        udp->links[index] = tbx_udp_link_of(&host->peers[index], udp->stream);
    return udp;
}

void tbx_udp_close(tbx_udp *udp) {
    tbx_udp_stream_close(udp->stream);
    tbx_peer_table_free(udp->table);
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
        tbx_server_remove_connection(server, self->connection,
                                     tbx_connection_owns_disconnect(self->connection, event->data));
    self->connection = NULL;
}

// A peer that never acknowledges its disconnect would otherwise hold a slot for half a minute.
static void reset_stale_peers(tbx_udp *udp) {
    ENetHost *host = udp->host;
    enet_uint32 now = udp->swept_at = host->serviceTime;
    for (tbx_udp_link *self = udp->links; self < udp->links + host->peerCount; self++)
        if (!self->connection && self->peer->state != ENET_PEER_STATE_DISCONNECTED &&
            now - self->since > DISCONNECT_TIMEOUT_MS)
            enet_peer_reset(self->peer);
    while (host->peerCount > 0 && host->peers[host->peerCount - 1].state == ENET_PEER_STATE_DISCONNECTED)
        host->peerCount--;
}

// The kernel reports twice the size that it granted, to allow for its own bookkeeping.
int tbx_socket_buffer_bytes(ENetSocket socket) {
    int bytes = 0;
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &bytes, &(socklen_t){sizeof bytes});
    return bytes / 2;
}

int tbx_udp_buffer_bytes(const tbx_udp *udp) {
    return tbx_socket_buffer_bytes(udp->host->socket);
}

void tbx_udp_take_request(tbx_udp *udp, ENetAddress from, tbx_span datagram) {
    ENetHost *host = udp->host;
    host->serviceTime = enet_time_get();
    host->receivedAddress = from;
    host->receivedData = memcpy(host->packetData[0], datagram.data, datagram.size);
    host->receivedDataLength = datagram.size;
    tbx_peer_table_update(udp->table);
    tbx_peer_table_route(udp->table, &(bool){false});
}

size_t tbx_udp_receive(tbx_udp *udp, tbx_server *server) {
    ENetHost *host = udp->host;
    enet_uint32 before = host->totalReceivedPackets;
    bool emptied = false;
    receiving_udp = udp;
    udp->server = server;
    tbx_peer_table_update(udp->table);
    for (int pass = 0;
         !emptied && pass < MAX_PASSES && host->totalReceivedPackets - before < MAX_DATAGRAMS_PER_READ;
         pass++) {
        ENetEvent event;
        errno = 0;
        int result = enet_host_service(host, &event, 0);
        // ENet also stops after 256 datagrams, at an empty or oversized one, at a disconnect, and at a failed
        // send. Only errno tells these from an empty socket.
        emptied = errno == EWOULDBLOCK;
        if (result > 0) take_event(udp, server, &event);
        while (enet_host_check_events(host, &event) > 0) take_event(udp, server, &event);
    }
    if (host->serviceTime - udp->swept_at >= 1000) reset_stale_peers(udp);
    return host->totalReceivedPackets - before +
           tbx_udp_stream_receive(udp->stream, server, MAX_DATAGRAMS_PER_READ);
}

void tbx_udp_flush(tbx_udp *udp) {
    tbx_udp_stream_flush(udp->stream);
    // A failed send ends ENet's pass before the remaining peers. The failed packet is dropped, so the next
    // pass gets further.
    int pass = 0;
    do {
        errno = 0;
        enet_host_flush(udp->host);
    } while (errno != 0 && errno != EWOULDBLOCK && ++pass < MAX_PASSES);
    tbx_metric_add(&udp->metrics->sent_bytes, udp->host->totalSentData);
    tbx_metric_add(&udp->metrics->received_bytes, udp->host->totalReceivedData);
    udp->host->totalSentData = udp->host->totalReceivedData = 0;
}

bool tbx_udp_is_busy(const tbx_udp *udp) {
    for (size_t index = 0; index < udp->host->peerCount; index++)
        if (udp->host->peers[index].state != ENET_PEER_STATE_DISCONNECTED) return true;
    return false;
}
