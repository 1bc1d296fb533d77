// Connections that have not finished connecting or joining, oldest first. When the queue is full, in total or
// for one source, its oldest entry is evicted, so stalled clients cannot keep new ones out.
#ifndef TBX_HOST_NET_EVICTION_QUEUE_H
#define TBX_HOST_NET_EVICTION_QUEUE_H

#include "hub/sources.h"

#include <sys/queue.h>

typedef struct tbx_eviction_entry tbx_eviction_entry;
struct tbx_eviction_entry {
    TAILQ_ENTRY(tbx_eviction_entry) in_all, in_source;
    tbx_source source;
    bool is_queued;
};

typedef struct {
    TAILQ_HEAD(, tbx_eviction_entry) entries;
    int64_t count;
} tbx_eviction_list;

// A zeroed queue is empty. A queue with entries must not be moved in memory.
typedef struct {
    int64_t maximum, maximum_per_source;
    tbx_eviction_list all, same_source[4096]; // sources that collide share a limit
} tbx_eviction_queue;

// Returns the entry to evict before adding one from `source`, or NULL. `by_source` says whether the source's
// own limit is the reason.
tbx_eviction_entry *tbx_eviction_queue_victim(tbx_eviction_queue *queue, tbx_source source, bool *by_source);

void tbx_eviction_queue_add(tbx_eviction_queue *queue, tbx_eviction_entry *entry, tbx_source source);
void tbx_eviction_queue_remove(tbx_eviction_queue *queue, tbx_eviction_entry *entry); // if it is queued

static inline tbx_eviction_entry *tbx_eviction_queue_oldest(const tbx_eviction_queue *queue) {
    return TAILQ_FIRST(&queue->all.entries);
}

#endif
