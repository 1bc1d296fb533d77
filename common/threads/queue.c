#include "threads/queue.h"

#include <string.h>

enum { MAX_KEPT_BYTES = 4 << 20 }; // a buffer that a backlog grew past this is freed once it is read

// In a buffer, each record is followed by its item's header, its payload, and padding for alignment.
typedef struct {
    _Alignas(max_align_t) size_t payload_size;
    size_t cost;
} record;

static size_t record_size(const tbx_queue *queue, size_t payload_size) {
    size_t size = sizeof(record) + queue->header_size + payload_size;
    return (size + _Alignof(record) - 1) / _Alignof(record) * _Alignof(record);
}

void tbx_queue_init(tbx_queue *queue, size_t header_size, size_t max_cost) {
    *queue = (tbx_queue){header_size, max_cost};
    if (uv_mutex_init(&queue->lock) || uv_cond_init(&queue->changed)) abort();
}

void tbx_queue_free(tbx_queue *queue) {
    uv_cond_destroy(&queue->changed);
    uv_mutex_destroy(&queue->lock);
    free(queue->pushed.items);
    free(queue->reading.items);
}

static void append(tbx_queue *queue, const tbx_queue_item *item) {
    size_t end = queue->pushed.count + record_size(queue, item->payload_size);
    TBX_RESERVE(&queue->pushed, end);
    record *added = (record *)(queue->pushed.items + queue->pushed.count);
    *added = (record){item->payload_size, item->cost};
    uint8_t *header = memcpy(added + 1, item->header, queue->header_size);
    if (item->payload_size) memcpy(header + queue->header_size, item->payload, item->payload_size);
    queue->pushed.count = end;
    queue->cost += item->cost;
}

bool tbx_queue_push(tbx_queue *queue, const tbx_queue_item *item) {
    uv_mutex_lock(&queue->lock);
    bool fits = item->cost <= queue->max_cost - queue->cost;
    if (fits) append(queue, item);
    if (fits && queue->wakes_on_push) uv_cond_signal(&queue->changed);
    uv_mutex_unlock(&queue->lock);
    return fits;
}

void tbx_queue_close(tbx_queue *queue) {
    uv_mutex_lock(&queue->lock);
    queue->is_closed = true;
    uv_cond_signal(&queue->changed);
    uv_mutex_unlock(&queue->lock);
}

void tbx_queue_wake(tbx_queue *queue) {
    uv_mutex_lock(&queue->lock);
    queue->is_woken = true;
    uv_cond_signal(&queue->changed);
    uv_mutex_unlock(&queue->lock);
}

size_t tbx_queue_read(tbx_queue *queue, tbx_queue_reader *read, void *context) {
    uv_mutex_lock(&queue->lock);
    tbx_bytes batch = queue->pushed;
    queue->pushed = queue->reading;
    uv_mutex_unlock(&queue->lock);

    size_t cost = 0;
    for (size_t at = 0; at < batch.count;) {
        const record *next = (const record *)(batch.items + at);
        const uint8_t *header = (const uint8_t *)(next + 1);
        read(context, &(tbx_queue_item){header, header + queue->header_size, next->payload_size, next->cost});
        cost += next->cost;
        at += record_size(queue, next->payload_size);
    }
    if (batch.capacity > MAX_KEPT_BYTES) {
        free(batch.items);
        batch = (tbx_bytes){0};
    }
    queue->reading = (tbx_bytes){batch.items, 0, batch.capacity};
    return cost;
}

void tbx_queue_release(tbx_queue *queue, size_t cost) {
    uv_mutex_lock(&queue->lock);
    queue->cost -= cost;
    uv_mutex_unlock(&queue->lock);
}

static bool wait_for_change(tbx_queue *queue, uint64_t timeout_ns, bool wakes_on_push) {
    uv_mutex_lock(&queue->lock);
    queue->wakes_on_push = wakes_on_push;
    if (!queue->is_closed && !queue->is_woken && !(wakes_on_push && queue->pushed.count > 0))
        uv_cond_timedwait(&queue->changed, &queue->lock, timeout_ns);
    queue->wakes_on_push = queue->is_woken = false;
    bool is_open = !queue->is_closed;
    uv_mutex_unlock(&queue->lock);
    return is_open;
}

bool tbx_queue_wait(tbx_queue *queue, uint64_t timeout_ns) {
    return wait_for_change(queue, timeout_ns, true);
}

bool tbx_queue_sleep(tbx_queue *queue, uint64_t timeout_ns) {
    return wait_for_change(queue, timeout_ns, false);
}
