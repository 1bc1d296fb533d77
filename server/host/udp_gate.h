// What ENet is allowed to see: each datagram is screened first.
#ifndef TBX_HOST_UDP_GATE_H
#define TBX_HOST_UDP_GATE_H

#include <enet/enet.h>
#include <stdbool.h>

// For the datagram that the host has just received.
bool tbx_udp_is_fair(const ENetHost *host);

#endif
