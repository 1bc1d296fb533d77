// A bounded queue from any number of threads to one reader. Pushing never waits for the reader: an item that
// does not fit is refused. Items are copied into one of two buffers, so a steady flow allocates nothing.
#ifndef TBX_THREADS_QUEUE_H
#define TBX_THREADS_QUEUE_H

#include "base/memory.h"

#include <stdbool.h>
#include <uv.h>

typedef struct {
    const void *header; // a struct of the caller's, of the size given to tbx_queue_init
    const void *payload;
    size_t payload_size;
    // What the item counts against the bound, until the reader releases it. An item that costs 0 always fits,
    // so the caller must limit those in another way.
    size_t cost;
} tbx_queue_item;

typedef struct {
    size_t header_size, max_cost;
    tbx_bytes reading; // used only by the reader
    uv_mutex_t lock;   // guards the members below
    uv_cond_t changed;
    tbx_bytes pushed;
    size_t cost;
    bool wakes_on_push, is_woken, is_closed;
} tbx_queue;

void tbx_queue_init(tbx_queue *queue, size_t header_size, size_t max_cost);
void tbx_queue_free(tbx_queue *queue);

// Copies the item. Returns false if its cost does not fit.
bool tbx_queue_push(tbx_queue *queue, const tbx_queue_item *item);

// Ends the reader's waits, now and from now on. Pushing and reading still work.
void tbx_queue_close(tbx_queue *queue);

// Ends the reader's current wait, or else its next.
void tbx_queue_wake(tbx_queue *queue);

// The item's memory is valid only during the call. The function may push.
typedef void tbx_queue_reader(void *context, const tbx_queue_item *item);

// Calls `read` for each item that was already queued, oldest first and without the lock. Returns their total
// cost, which counts against the bound until it is released.
size_t tbx_queue_read(tbx_queue *queue, tbx_queue_reader *read, void *context);
void tbx_queue_release(tbx_queue *queue, size_t cost);

// Waits for an item, for at most `timeout_ns`. It may return early. Returns false once the queue is closed.
bool tbx_queue_wait(tbx_queue *queue, uint64_t timeout_ns);

// Like tbx_queue_wait, but items do not end the wait, so that pushing them needs no system call.
bool tbx_queue_sleep(tbx_queue *queue, uint64_t timeout_ns);

#endif
