// The server's side of ENet's handshake, replacing ENet's own. A client cannot tell the difference.
//
// ENet's handshake gives a slot to anyone who asks, resends its reply unprompted, and can be completed from a
// forged address. This one makes the client repeat 30 bits that appear only in the reply, which proves its
// address.
#ifndef TBX_HOST_UDP_HANDSHAKE_H
#define TBX_HOST_UDP_HANDSHAKE_H

#include "wire/protocol.h"
#include "wire/unpack.h"

#include <enet/enet.h>

// An alias is the peer id and session id at the start of each datagram from a client.
enum { TBX_ALIAS_MASK = ENET_PROTOCOL_MAXIMUM_PEER_ID | ENET_PROTOCOL_HEADER_SESSION_MASK };

typedef struct {
    ENetProtocolConnect request;
    uint16_t alias;     // random, where ENet's would be the slot
    uint16_t challenge; // the answer's sequence number, where ENet's would be 1
} tbx_udp_handshake;

// Returns NULL unless the commands are exactly one valid CONNECT.
const ENetProtocolConnect *tbx_udp_read_request(tbx_span commands);

// Replies to the sender of the datagram that the host has just received. The reply is smaller than the
// request, so it cannot amplify a flood.
void tbx_udp_send_challenge(const tbx_udp_handshake *handshake, ENetHost *host);

bool tbx_udp_is_proof(const tbx_udp_handshake *handshake, tbx_span commands);

// Makes a connected peer for the sender of the proof, in the first free slot. Returns NULL if there is none.
ENetPeer *tbx_udp_make_peer(const tbx_udp_handshake *handshake, ENetHost *host);

#endif
