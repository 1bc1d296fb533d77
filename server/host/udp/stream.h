// The short way round ENet for inputs and snapshots. They are nearly all of the traffic, and need none of its
// queues, which cost five allocations and two system calls a player a tick. On the wire they are still ENet's
// unreliable commands.
#ifndef TBX_HOST_UDP_STREAM_H
#define TBX_HOST_UDP_STREAM_H

#include "host/udp/gate.h"
#include "host/udp/link.h"

// Opens a second socket on the host's port, to which the kernel sends each datagram that is one message of
// the stream and no more. Where it will not, those go through ENet like the rest. `links` are by slot.
tbx_udp_stream *tbx_udp_stream_open(ENetHost *host, tbx_udp_gate *gate, tbx_udp_link *links,
                                    tbx_metrics *metrics);
void tbx_udp_stream_close(tbx_udp_stream *stream);

// Hands up to about `most` datagrams to the server, and returns how many.
size_t tbx_udp_stream_drain(tbx_udp_stream *stream, tbx_server *server, size_t most);

// Fails when the link has used up its sequence numbers: a reliable packet on the channel then renews them.
bool tbx_udp_stream_queue(tbx_udp_stream *stream, tbx_udp_link *link, tbx_span message);
void tbx_udp_stream_flush(tbx_udp_stream *stream);

#endif
