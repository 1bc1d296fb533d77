#include "host/udp_link.h"

#include "secure/seal.h"

enum {
    MAX_QUEUED_SNAPSHOTS = 256,
    // The server's own, shorter time-out decides, so a disconnect from ENet is always the client's wish.
    ENET_TIMEOUT_MS = 30000,
};

_Static_assert(TBX_MAX_PACKET + TBX_SEAL_OVERHEAD <=
                   ENET_HOST_DEFAULT_MTU - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment),
               "ENet would send a sealed snapshot as reliable fragments");

static void note_delivery(ENetPacket *packet) {
    tbx_udp_link *self = packet->userData;
    if (packet->flags & ENET_PACKET_FLAG_RELIABLE)
        self->backlog -= packet->dataLength;
    else
        self->queued_snapshots--;
}

static void send_message(tbx_link *link, tbx_channel channel, tbx_span message) {
    tbx_udp_link *self = (tbx_udp_link *)link;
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
    return ((tbx_udp_link *)link)->backlog;
}

static void close_link(tbx_link *link) {
    tbx_udp_link *self = (tbx_udp_link *)link;
    self->connection = NULL;
    self->since = self->peer->host->serviceTime;
    enet_peer_disconnect_later(self->peer, 0);
}

tbx_udp_link tbx_udp_link_of(ENetPeer *peer) {
    return (tbx_udp_link){{send_message, backlog_of, close_link}, peer};
}

void tbx_udp_link_admit(tbx_udp_link *self, tbx_server *server, tbx_source source) {
    ENetPeer *peer = self->peer;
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
    self->link.source = source;
    self->connection = tbx_server_accept(server, &self->link);
}
