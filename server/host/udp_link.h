// One ENet peer as a link for the server.
#ifndef TBX_HOST_UDP_LINK_H
#define TBX_HOST_UDP_LINK_H

#include "session/server.h"

#include <enet/enet.h>

typedef struct {
    tbx_link link; // first, so that the server's pointer is one to this
    ENetPeer *peer;
    tbx_connection *connection;
    size_t backlog, queued_snapshots;
    enet_uint32 since; // when its farewell began
} tbx_udp_link;

tbx_udp_link tbx_udp_link_of(ENetPeer *peer);

// For a peer that has just connected. With no server, it is turned away.
void tbx_udp_link_admit(tbx_udp_link *self, tbx_server *server, tbx_source source);

#endif
