// Rejects malformed datagrams: first in the kernel, and again before ENet parses them.
#ifndef TBX_HOST_UDP_PACKET_FILTER_H
#define TBX_HOST_UDP_PACKET_FILTER_H

#include "wire/protocol.h"
#include "wire/unpack.h"

#include <enet/enet.h>

// Has Linux drop what cannot be from a client, so that it takes no room in the socket's buffer.
void tbx_udp_attach_filter(ENetSocket socket);

// How many datagrams the kernel has dropped, by the filter or for lack of room. The count wraps.
uint32_t tbx_udp_dropped_unread(ENetSocket socket);

// Returns the commands after a datagram's header. The span is empty if the datagram is malformed, or would
// make ENet use memory that it does not count.
tbx_span tbx_udp_commands(tbx_span datagram);

// Whether so many of the peer's messages are waiting for a missing one that inserting more would delay the
// tick.
bool tbx_udp_has_too_many_out_of_order(ENetPeer *peer);

enum { TBX_MAX_OUT_OF_ORDER = 256 };

#endif
