// Finds the peer for each datagram, and runs handshakes. ENet sees only well-formed datagrams from senders
// that have proved their address. Until then a sender is half-open, which costs about a hundred bytes here
// and no ENet slot.
#ifndef TBX_HOST_UDP_PEER_TABLE_H
#define TBX_HOST_UDP_PEER_TABLE_H

#include "host/net/addresses.h"
#include "hub/hub.h"

#include <enet/enet.h>

typedef struct tbx_peer_table tbx_peer_table;

tbx_peer_table *tbx_peer_table_new(ENetHost *host, tbx_hub *hub, size_t worker,
                                   const tbx_addresses *addresses);
void tbx_peer_table_free(tbx_peer_table *table);

// Call it before each read. It drops expired handshakes, and counts the datagrams that the kernel dropped.
void tbx_peer_table_update(tbx_peer_table *table);

// Looks up the datagram that the host has just received. Returns its peer, after rewriting its header with
// the peer's ENet slot. Otherwise returns NULL, and sets `is_proof` if the datagram completes a handshake.
ENetPeer *tbx_peer_table_route(tbx_peer_table *table, bool *is_proof);

// Returns the sender's slot for a datagram that bypasses ENet, or -1. The peer may have disconnected since.
int tbx_peer_table_slot(const tbx_peer_table *table, ENetAddress from, const uint8_t *datagram);

// Call it after a proof. Makes the sender a peer, and rewrites the datagram's header. Returns NULL if no slot
// is free.
ENetPeer *tbx_peer_table_accept(tbx_peer_table *table);

#endif
