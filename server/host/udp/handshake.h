// The server's side of ENet's handshake, done in ENet's place. A client cannot tell the difference.
//
// ENet's own gives a slot to anyone who asks, resends its answer unasked, and can be finished without seeing
// that answer, so from a forged address. This one makes the client repeat 30 bits that only the answer holds.
#ifndef TBX_HOST_UDP_HANDSHAKE_H
#define TBX_HOST_UDP_HANDSHAKE_H

#include "wire/protocol.h"
#include "wire/unpack.h"

#include <enet/enet.h>

// The peer's id and the session's, which head each datagram from a client.
enum { TBX_ALIAS_MASK = ENET_PROTOCOL_MAXIMUM_PEER_ID | ENET_PROTOCOL_HEADER_SESSION_MASK };

typedef struct {
    ENetProtocolConnect request;
    uint16_t alias;     // random, where ENet's would be the slot
    uint16_t challenge; // the answer's sequence number, where ENet's would be 1
} tbx_udp_handshake;

// Gives NULL unless the commands are one sound CONNECT.
const ENetProtocolConnect *tbx_udp_read_request(tbx_span commands);

// To the sender of the datagram that the host has just received. It is smaller than the request.
void tbx_udp_answer(const tbx_udp_handshake *handshake, ENetHost *host);

bool tbx_udp_is_proof(const tbx_udp_handshake *handshake, tbx_span commands);

// Makes a connected peer for the sender of the proof, in the first free slot. Gives NULL if there is none.
ENetPeer *tbx_udp_make_peer(const tbx_udp_handshake *handshake, ENetHost *host);

#endif
