// The state of one UDP client's link to the server.
#ifndef TBX_HOST_UDP_LINK_H
#define TBX_HOST_UDP_LINK_H

#include "session/server.h"

#include <enet/enet.h>

enum { TBX_SOCKET_BUFFER_BYTES = 4 << 20 }; // ENet's 256 KiB holds about 600 small datagrams

typedef struct tbx_udp_stream tbx_udp_stream;

typedef struct {
    tbx_link link; // first, so that a pointer to it can be cast to this struct
    tbx_connection *connection;
    enet_uint32 since; // when it began to disconnect

    // Everything needed to send a snapshot, so that sending one touches none of ENet's memory.
    tbx_udp_stream *stream;
    ENetAddress address;
    enet_uint16 header; // in the network's byte order
    enet_uint16 stream_number, stream_renewals;

    ENetPeer *peer;
    size_t backlog;
} tbx_udp_link;

#endif
