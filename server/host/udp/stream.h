// The short way round ENet for inputs and snapshots. They are nearly all of the traffic, and need none of its
// queues, which cost five allocations a player a tick. On the wire they are still ENet's unreliable commands.
#ifndef TBX_HOST_UDP_STREAM_H
#define TBX_HOST_UDP_STREAM_H

#include "host/udp/link.h"

// Messages are handled in batches, apart from the system calls: taking turns would empty the caches of both.
enum { TBX_UDP_BATCH = 256 };

typedef struct {
    tbx_udp_link *link;
    uint32_t generation; // the link's, since its slot may change hands meanwhile
    uint32_t end;        // in `bytes`
} tbx_udp_arrival;

typedef struct {
    ENetAddress to;
    uint32_t end;
} tbx_udp_departure;

struct tbx_udp_stream {
    ENetHost *host;
    TBX_ARRAY(tbx_udp_arrival) arrivals;
    TBX_ARRAY(tbx_udp_departure) departures;
    tbx_bytes arrived, departing;
};

void tbx_udp_stream_free(tbx_udp_stream *stream);

// Takes the sound datagram that the host has just received, if it is one message of the stream and no more.
bool tbx_udp_stream_take(tbx_udp_stream *stream, tbx_udp_link *link);
void tbx_udp_stream_deliver(tbx_udp_stream *stream, tbx_server *server);

// Fails when the link has used up its sequence numbers: a reliable packet on the channel then renews them.
bool tbx_udp_stream_queue(tbx_udp_stream *stream, tbx_udp_link *link, tbx_span message);
void tbx_udp_stream_flush(tbx_udp_stream *stream);

#endif
