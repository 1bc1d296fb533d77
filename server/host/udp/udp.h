// A worker's ENet host. It turns peers into links, and limits the memory and time that a peer can make ENet
// use.
#ifndef TBX_HOST_UDP_UDP_H
#define TBX_HOST_UDP_UDP_H

#include "host/net/addresses.h"
#include "session/server.h"

typedef struct tbx_udp tbx_udp;

// `name` is an address or a host name. Port 0 takes any free one.
tbx_udp *tbx_udp_open(const char *name, int port, tbx_hub *hub, size_t worker, const tbx_addresses *addresses,
                      tbx_error *error);
void tbx_udp_close(tbx_udp *udp);
int tbx_udp_port(const tbx_udp *udp);

// How many datagrams of any size the socket holds. The system may allow far fewer than were asked for.
size_t tbx_udp_capacity(const tbx_udp *udp);

// Hands all that has arrived to the server, and resends what is due. Returns how many datagrams came.
size_t tbx_udp_receive(tbx_udp *udp, tbx_server *server);
void tbx_udp_flush(tbx_udp *udp);

// Whether any peer has yet to finish disconnecting.
bool tbx_udp_is_busy(const tbx_udp *udp);

#endif
