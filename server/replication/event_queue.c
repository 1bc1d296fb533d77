#include "replication/event_queue.h"

#include "motion/fixed.h"
#include "wire/protocol.h"

enum { MAX_IN_FLIGHT = 16384 }; // well within what a shortened number can tell apart

static size_t start_of(const tbx_event_queue *queue, size_t index) {
    return index ? queue->ends.items[index - 1] : 0;
}

void tbx_event_queue_add(tbx_event_queue *queue, tbx_span event, size_t most_bytes) {
    queue->overflowed |= queue->bytes.count - start_of(queue, queue->done) > most_bytes;
    if (queue->overflowed) return;
    tbx_bytes_append(&queue->bytes, event.data, event.size);
    TBX_PUSH(&queue->ends, (uint32_t)queue->bytes.count);
}

static void drop(tbx_event_queue *queue, size_t count) {
    queue->done += count;
    queue->first += (int64_t)count;
    if (queue->done < queue->ends.count / 2) return;
    uint32_t dropped = (uint32_t)start_of(queue, queue->done);
    TBX_ERASE(&queue->bytes, 0, dropped);
    TBX_ERASE(&queue->ends, 0, queue->done);
    TBX_EACH (uint32_t, end, &queue->ends) *end -= dropped;
    queue->done = 0;
}

void tbx_event_queue_acknowledge(tbx_event_queue *queue, int64_t short_next) {
    int64_t next = tbx_lengthen(short_next, queue->first);
    if (next > queue->first && next <= queue->sent) drop(queue, (size_t)(next - queue->first));
}

void tbx_event_queue_trim(tbx_event_queue *queue, size_t most_bytes) {
    while (queue->bytes.count - start_of(queue, queue->done) > most_bytes) drop(queue, 1);
}

void tbx_event_queue_renumber(tbx_event_queue *queue, int64_t short_next, size_t restored) {
    int64_t next = tbx_max(tbx_lengthen(short_next, queue->first), 0);
    size_t had = (size_t)tbx_clamp(next - queue->first, 0, (int64_t)restored);
    if (had) drop(queue, had);
    queue->first = queue->sent = next;
}

size_t tbx_event_queue_waiting(const tbx_event_queue *queue) {
    return (size_t)tbx_min((int64_t)(queue->ends.count - queue->done), MAX_IN_FLIGHT);
}

tbx_span tbx_event_queue_run(const tbx_event_queue *queue, size_t skipped, size_t count) {
    if (count == 0) return (tbx_span){0};
    size_t start = start_of(queue, queue->done + skipped);
    return (tbx_span){queue->bytes.items + start, start_of(queue, queue->done + skipped + count) - start};
}

void tbx_event_queue_free(tbx_event_queue *queue) {
    free(queue->bytes.items);
    free(queue->ends.items);
}
