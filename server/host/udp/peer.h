// Makes an ENet peer into a link: configures the peer, and sends the server's messages to it.
#ifndef TBX_HOST_UDP_PEER_H
#define TBX_HOST_UDP_PEER_H

#include "host/udp/link.h"

tbx_udp_link tbx_udp_link_of(ENetPeer *peer, tbx_udp_stream *stream);

// Hands a peer that has just connected to the server. If `server` is NULL, the peer is disconnected.
void tbx_udp_link_admit(tbx_udp_link *self, tbx_server *server, tbx_source source);

#endif
