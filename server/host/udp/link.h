// One ENet peer as a link for the server.
#ifndef TBX_HOST_UDP_LINK_H
#define TBX_HOST_UDP_LINK_H

#include "session/server.h"

#include <enet/enet.h>

typedef struct tbx_udp_stream tbx_udp_stream;

typedef struct {
    tbx_link link; // first, so that the server's pointer is one to this
    tbx_connection *connection;
    enet_uint32 since; // when its farewell began

    // All that sending a snapshot takes, so that it touches nothing of ENet's.
    tbx_udp_stream *stream;
    ENetAddress address;
    enet_uint16 header; // in the network's byte order
    enet_uint16 stream_number, stream_renewals;

    ENetPeer *peer;
    size_t backlog;
} tbx_udp_link;

tbx_udp_link tbx_udp_link_of(ENetPeer *peer, tbx_udp_stream *stream);

// For a peer that has just connected. With no server, it is turned away.
void tbx_udp_link_admit(tbx_udp_link *self, tbx_server *server, tbx_source source);

#endif
