// The packed events that one client has yet to acknowledge. The queue outlives a connection, so no event is
// lost.
#ifndef TBX_REPLICATION_EVENT_QUEUE_H
#define TBX_REPLICATION_EVENT_QUEUE_H

#include "base/memory.h"
#include "wire/unpack.h"

typedef struct {
    tbx_bytes bytes;
    tbx_indices ends;
    size_t done;     // leading events that were acknowledged, and are yet to be dropped
    int64_t first;   // the number of the first unacknowledged event
    int64_t sent;    // the number after the last ever sent
    bool overflowed; // the client has fallen too far behind to be told everything
} tbx_event_queue;

void tbx_event_queue_add(tbx_event_queue *queue, tbx_span event, size_t most_bytes);
void tbx_event_queue_acknowledge(tbx_event_queue *queue, int64_t short_next);
void tbx_event_queue_free(tbx_event_queue *queue);

// Drops the oldest, as if they had been acknowledged.
void tbx_event_queue_trim(tbx_event_queue *queue, size_t most_bytes);

// After a restart, goes on from the client's own count. It may have had any of the `restored` events that
// lead the queue, and more from ticks that the crash lost.
void tbx_event_queue_renumber(tbx_event_queue *queue, int64_t short_next, size_t restored);

// How many are waiting to be sent, or sent again.
size_t tbx_event_queue_waiting(const tbx_event_queue *queue);

// The bytes of `count` waiting events, after skipping `skipped` of them.
tbx_span tbx_event_queue_run(const tbx_event_queue *queue, size_t skipped, size_t count);

#endif
