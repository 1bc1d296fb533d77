#include "host/net/eviction_queue.h"

#include "base/memory.h"

// Exempt sources have the first list to themselves.
static tbx_eviction_list *list_of_source(tbx_eviction_queue *queue, tbx_source source) {
    return &queue
                ->same_source[source == TBX_SOURCE_EXEMPT ? 0
                                                          : 1 + source % (TBX_COUNT(queue->same_source) - 1)];
}

tbx_eviction_entry *tbx_eviction_queue_victim(tbx_eviction_queue *queue, tbx_source source, bool *by_source) {
    const tbx_eviction_list *same_source = list_of_source(queue, source);
    *by_source = source != TBX_SOURCE_EXEMPT && same_source->count >= queue->maximum_per_source;
    if (*by_source) return TAILQ_FIRST(&same_source->entries);
    return queue->all.count >= queue->maximum ? tbx_eviction_queue_oldest(queue) : NULL;
}

void tbx_eviction_queue_add(tbx_eviction_queue *queue, tbx_eviction_entry *entry, tbx_source source) {
    tbx_eviction_list *same_source = list_of_source(queue, source);
    *entry = (tbx_eviction_entry){.source = source, .is_queued = true};
    if (queue->all.count++ == 0) TAILQ_INIT(&queue->all.entries);
    if (same_source->count++ == 0) TAILQ_INIT(&same_source->entries);
    TAILQ_INSERT_TAIL(&queue->all.entries, entry, in_all);
    TAILQ_INSERT_TAIL(&same_source->entries, entry, in_source);
}

void tbx_eviction_queue_remove(tbx_eviction_queue *queue, tbx_eviction_entry *entry) {
    if (!entry->is_queued) return;
    tbx_eviction_list *same_source = list_of_source(queue, entry->source);
    TAILQ_REMOVE(&queue->all.entries, entry, in_all);
    TAILQ_REMOVE(&same_source->entries, entry, in_source);
    queue->all.count--;
    same_source->count--;
    entry->is_queued = false;
}
