#include "host/udp/handshake.h"

#include "motion/fixed.h"

enum { ENETS_OWN_CHANNEL = 0xff, SESSIONS = 4 };

static int type_of(tbx_span commands) {
    return commands.data[0] & ENET_PROTOCOL_COMMAND_MASK;
}

const ENetProtocolConnect *tbx_udp_read_request(tbx_span commands) {
    const ENetProtocolConnect *request = (const ENetProtocolConnect *)commands.data;
    if (commands.size != sizeof *request || type_of(commands) != ENET_PROTOCOL_COMMAND_CONNECT) return NULL;
    enet_uint32 channels = ENET_NET_TO_HOST_32(request->channelCount);
    bool ok = channels >= 1 && channels <= ENET_PROTOCOL_MAXIMUM_CHANNEL_COUNT &&
              ENET_NET_TO_HOST_16(request->outgoingPeerID) < ENET_PROTOCOL_MAXIMUM_PEER_ID;
    return ok ? request : NULL;
}

static size_t channels_of(const ENetProtocolConnect *request) {
    return (size_t)tbx_min(ENET_NET_TO_HOST_32(request->channelCount), TBX_CHANNEL_COUNT);
}

// Differs from the client's last session id, so that the client ignores datagrams left over from that
// session.
static enet_uint8 next_session(const ENetProtocolConnect *request) {
    return (enet_uint8)((request->incomingSessionID + 1) % SESSIONS);
}

void tbx_udp_send_challenge(const tbx_udp_handshake *handshake, ENetHost *host) {
    const ENetProtocolConnect *request = &handshake->request;
    int to = ENET_NET_TO_HOST_16(request->outgoingPeerID) | next_session(request)
                                                                << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    ENetProtocolHeader header = {ENET_HOST_TO_NET_16((enet_uint16)(to | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)),
                                 ENET_HOST_TO_NET_16((enet_uint16)host->serviceTime)};
    ENetProtocolVerifyConnect answer = {
        {ENET_PROTOCOL_COMMAND_VERIFY_CONNECT | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE, ENETS_OWN_CHANNEL,
         handshake->challenge},
        .outgoingPeerID = ENET_HOST_TO_NET_16(handshake->alias & ENET_PROTOCOL_MAXIMUM_PEER_ID),
        .incomingSessionID = next_session(request),
        .outgoingSessionID = (enet_uint8)(handshake->alias >> ENET_PROTOCOL_HEADER_SESSION_SHIFT),
        .mtu = ENET_HOST_TO_NET_32(ENET_HOST_DEFAULT_MTU),
        .windowSize = ENET_HOST_TO_NET_32(ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE),
        .channelCount = ENET_HOST_TO_NET_32((enet_uint32)channels_of(request)),
        .packetThrottleInterval = request->packetThrottleInterval,
        .packetThrottleAcceleration = request->packetThrottleAcceleration,
        .packetThrottleDeceleration = request->packetThrottleDeceleration,
        .connectID = request->connectID};
    ENetBuffer parts[] = {{.data = &header, .dataLength = sizeof header},
                          {.data = &answer, .dataLength = sizeof answer}};
    host->totalSentData +=
        (enet_uint32)tbx_max(enet_socket_send(host->socket, &host->receivedAddress, parts, 2), 0);
}

// Checks only the first command, where ENet puts its acknowledgements, so that each datagram is one guess.
bool tbx_udp_is_proof(const tbx_udp_handshake *handshake, tbx_span commands) {
    return type_of(commands) == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE &&
           ((const ENetProtocolAcknowledge *)commands.data)->receivedReliableSequenceNumber ==
               handshake->challenge;
}

// ENet cannot create a connected peer. This starts an outgoing connection, and then sets what the remote
// end's reply would have set.
ENetPeer *tbx_udp_make_peer(const tbx_udp_handshake *handshake, ENetHost *host) {
    const ENetProtocolConnect *request = &handshake->request;
    ENetPeer *peer = enet_host_connect(host, &host->receivedAddress, channels_of(request), 0);
    if (!peer) return NULL;
    enet_free(enet_list_remove(enet_list_begin(&peer->outgoingCommands))); // its own CONNECT
    peer->connectID = request->connectID;
    peer->outgoingPeerID = ENET_NET_TO_HOST_16(request->outgoingPeerID);
    peer->outgoingSessionID = next_session(request);
    peer->incomingSessionID = 0;
    enet_peer_on_connect(peer);
    peer->state = ENET_PEER_STATE_CONNECTED;
    return peer;
}
