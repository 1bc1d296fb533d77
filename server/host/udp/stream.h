// A fast path that bypasses ENet for inputs and snapshots. They are nearly all of the traffic, and do not
// need ENet's queues, which cost five allocations and two system calls per player per tick. On the wire they
// are still ENet's unreliable commands.
#ifndef TBX_HOST_UDP_STREAM_H
#define TBX_HOST_UDP_STREAM_H

#include "host/udp/link.h"
#include "host/udp/peer_table.h"

// Opens a second socket on the host's port. The kernel steers to it each datagram that holds exactly one
// stream message. If the kernel cannot, those datagrams go through ENet like the rest. `links` is indexed by
// slot.
tbx_udp_stream *tbx_udp_stream_open(ENetHost *host, tbx_peer_table *table, tbx_udp_link *links,
                                    tbx_metrics *metrics);
void tbx_udp_stream_close(tbx_udp_stream *stream);

// Hands up to about `maximum` datagrams to the server, and returns how many.
size_t tbx_udp_stream_receive(tbx_udp_stream *stream, tbx_server *server, size_t maximum);

// Fails when the link has used up its sequence numbers: a reliable packet on the channel then renews them.
bool tbx_udp_stream_queue(tbx_udp_stream *stream, tbx_udp_link *link, tbx_span message);
void tbx_udp_stream_flush(tbx_udp_stream *stream);

#endif
