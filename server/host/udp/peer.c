#include "host/udp/peer.h"

#include "host/udp/stream.h"
#include "secure/seal.h"

enum {
    // The server's own time-out is shorter and fires first, so a disconnect event from ENet always comes from
    // the client.
    ENET_TIMEOUT_MS = 30000,
};

_Static_assert(TBX_MAX_PACKET + TBX_SEAL_OVERHEAD <=
                   ENET_HOST_DEFAULT_MTU - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment),
               "ENet would send a sealed snapshot as reliable fragments");

static void note_delivery(ENetPacket *packet) {
    ((tbx_udp_link *)packet->userData)->backlog -= packet->dataLength;
}

static void send_message(tbx_link *link, tbx_channel channel, tbx_span message) {
    tbx_udp_link *self = (tbx_udp_link *)link;
    if (channel == TBX_CHANNEL_STREAM && tbx_udp_stream_queue(self->stream, self, message)) return;
    // ENet's queues have no bound, so the server watches the backlog.
    ENetPacket *packet = enet_packet_create(message.data, message.size, ENET_PACKET_FLAG_RELIABLE);
    packet->userData = self;
    packet->freeCallback = note_delivery;
    self->backlog += message.size;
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

tbx_udp_link tbx_udp_link_of(ENetPeer *peer, tbx_udp_stream *stream) {
    return (tbx_udp_link){{send_message, backlog_of, close_link}, .stream = stream, .peer = peer};
}

void tbx_udp_link_admit(tbx_udp_link *self, tbx_server *server, tbx_source source) {
    ENetPeer *peer = self->peer;
    if (!server || peer->channelCount < TBX_CHANNEL_COUNT) {
        close_link(&self->link);
        return;
    }
    // The client picks the MTU. Too large a one would be lost on the way, and too small a one is waste.
    peer->mtu = ENET_HOST_DEFAULT_MTU;
    // ENet's throttle drops unreliable packets whenever the round trip rises, unless it may never slow down.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE,
                                 0);
    enet_peer_timeout(peer, 0, ENET_TIMEOUT_MS, ENET_TIMEOUT_MS);
    enet_peer_ping_interval(peer, TBX_PING_MS);
    self->address = peer->address;
    self->header = ENET_HOST_TO_NET_16(
        (enet_uint16)(peer->outgoingPeerID | peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT));
    self->stream_number = self->stream_renewals = 0;
    self->link.source = source;
    self->connection = tbx_server_accept(server, &self->link);
}
