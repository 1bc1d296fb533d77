// A worker's UDP port. An ENet client ignores an answer from any address but the one that it dialled, and
// ENet cannot choose where it sends from. So on 0.0.0.0, each local address gets its own host when it is
// first dialled.
#ifndef TBX_HOST_UDP_PORT_H
#define TBX_HOST_UDP_PORT_H

#include "host/udp/udp.h"

typedef struct tbx_port tbx_port;

// These are like their namesakes in udp.h, for all of the port's addresses.
tbx_port *tbx_port_open(const tbx_udp_options *options, tbx_error *error);
void tbx_port_close(tbx_port *port); // which may be NULL
size_t tbx_port_receive(tbx_port *port, tbx_server *server);
void tbx_port_flush(tbx_port *port);
bool tbx_port_is_busy(const tbx_port *port);

int tbx_port_number(const tbx_port *port);

// The size of each socket's buffer. The system may allow far less than was asked for.
int tbx_port_buffer_bytes(const tbx_port *port);

#endif
