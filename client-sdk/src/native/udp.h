// The native client's transport: ENet, and the system's steady clock.
#ifndef TBX_NATIVE_UDP_H
#define TBX_NATIVE_UDP_H

#include "core/transport.h"

// A malformed address shows as a failed arrival.
tbx_transport *tbx_udp_to(const char *address);

#endif
