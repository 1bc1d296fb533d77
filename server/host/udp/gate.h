// What ENet is allowed to see: only sound datagrams, from senders that have proved their address. Until then
// a sender is half-open, which costs about a hundred bytes here and nothing of ENet's.
#ifndef TBX_HOST_UDP_GATE_H
#define TBX_HOST_UDP_GATE_H

#include "host/addresses.h"
#include "hub/hub.h"

#include <enet/enet.h>

typedef struct tbx_udp_gate tbx_udp_gate;

tbx_udp_gate *tbx_udp_gate_new(ENetHost *host, tbx_hub *hub, size_t worker, const tbx_addresses *addresses);
void tbx_udp_gate_free(tbx_udp_gate *gate);

// Before each drain: forgets handshakes that are out of time, and counts what the kernel has dropped.
void tbx_udp_gate_tend(tbx_udp_gate *gate);

// For the datagram that the host has just received. Gives its peer, having readdressed it for ENet; or NULL,
// with `is_proof` set if it ends a handshake.
ENetPeer *tbx_udp_gate_screen(tbx_udp_gate *gate, bool *is_proof);

// For a datagram that does not go through ENet: its sender's slot, or -1. The peer may have gone since.
int tbx_udp_gate_slot(const tbx_udp_gate *gate, ENetAddress from, const uint8_t *datagram);

// After a proof: makes its sender a peer, and readdresses it. Gives NULL while no slot is free.
ENetPeer *tbx_udp_gate_let_in(tbx_udp_gate *gate);

#endif
