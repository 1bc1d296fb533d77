// A worker's ENet host. It turns peers into links, and limits the memory and time that a peer can make ENet
// use.
#ifndef TBX_HOST_UDP_UDP_H
#define TBX_HOST_UDP_UDP_H

#include "host/net/addresses.h"
#include "host/udp/link.h"

#include <enet/enet.h>

typedef struct tbx_udp tbx_udp;

typedef struct {
    const char *host; // an address or a name
    int port;         // 0 takes any free one
    tbx_hub *hub;
    size_t worker;
    const tbx_addresses *addresses;
    bool shares_port; // with this process's socket on 0.0.0.0
} tbx_udp_options;

tbx_udp *tbx_udp_open(const tbx_udp_options *options, tbx_error *error);
void tbx_udp_close(tbx_udp *udp);

// Binds any socket as a host's is, with the same buffers.
bool tbx_udp_bind(ENetSocket socket, const tbx_udp_options *options, ENetAddress *bound, tbx_error *error);
int tbx_socket_buffer_bytes(ENetSocket socket);

int tbx_udp_port(const tbx_udp *udp);
int tbx_udp_buffer_bytes(const tbx_udp *udp);

// Answers a request to connect that came to another socket.
void tbx_udp_take_request(tbx_udp *udp, ENetAddress from, tbx_span datagram);

// Hands all that has arrived to the server, and resends what is due. Returns how many datagrams came.
size_t tbx_udp_receive(tbx_udp *udp, tbx_server *server);
void tbx_udp_flush(tbx_udp *udp);

// Whether any peer has yet to finish disconnecting.
bool tbx_udp_is_busy(const tbx_udp *udp);

#endif
