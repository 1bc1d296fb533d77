// Telling junk by its shape: in the kernel, and again before ENet parses it.
#ifndef TBX_HOST_UDP_JUNK_H
#define TBX_HOST_UDP_JUNK_H

#include "wire/protocol.h"
#include "wire/unpack.h"

#include <enet/enet.h>

enum { TBX_SOCKET_BUFFER_BYTES = 4 << 20 }; // ENet's 256 KiB holds about 600 small datagrams

// Has Linux drop what cannot be from a client, so that it takes no room in the socket's buffer.
void tbx_udp_filter_junk(ENetSocket socket);

// How many the kernel has dropped so far, as junk or for want of room. It wraps.
uint32_t tbx_udp_dropped_unread(ENetSocket socket);

// The commands after a datagram's header. Empty for junk, and for what would cost ENet more than it counts.
tbx_span tbx_udp_commands(tbx_span datagram);

// Whether so many of its messages wait for an earlier one that sorting in more would hold up the tick.
bool tbx_udp_is_hoarding(ENetPeer *peer);

enum { TBX_MAX_OUT_OF_ORDER = 256 };

#endif
