#include "world/slot_index.h"

enum { BUCKETS = 2048 };

void tbx_slot_index_remove(tbx_slot_index *index, uint32_t slot) {
    tbx_slot_links *links = index->links.items;
    if (slot >= index->links.count || !links[slot].bucket) return;
    tbx_slot_links own = links[slot];
    *(own.previous ? &links[own.previous - 1].next : &index->firsts.items[own.bucket - 1]) = own.next;
    if (own.next) links[own.next - 1].previous = own.previous;
    links[slot].bucket = 0;
}

void tbx_slot_index_put(tbx_slot_index *index, uint32_t slot, uint64_t key) {
    tbx_slot_index_remove(index, slot);
    if (index->firsts.count == 0) TBX_RESIZE(&index->firsts, BUCKETS);
    if (index->links.count <= slot) TBX_RESIZE(&index->links, (size_t)slot + 1);
    uint32_t bucket = (uint32_t)(key % BUCKETS), *first = &index->firsts.items[bucket];
    index->links.items[slot] = (tbx_slot_links){*first, 0, bucket + 1};
    if (*first) index->links.items[*first - 1].previous = slot + 1;
    *first = slot + 1;
}

void tbx_slot_index_find(const tbx_slot_index *index, uint64_t key, tbx_indices *found) {
    for (uint32_t at = index->firsts.count ? index->firsts.items[key % BUCKETS] : 0; at;
         at = index->links.items[at - 1].next)
        TBX_PUSH(found, at - 1);
}

void tbx_slot_index_free(tbx_slot_index *index) {
    free(index->firsts.items);
    free(index->links.items);
}
