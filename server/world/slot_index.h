// Finds entities' slots by a key, such as a kind. Keys share buckets, so check each slot that it gives.
#ifndef TBX_WORLD_SLOT_INDEX_H
#define TBX_WORLD_SLOT_INDEX_H

#include "base/memory.h"

// Each is a slot or a bucket plus one, or 0 for none.
typedef struct {
    uint32_t next, previous, bucket;
} tbx_slot_links;

// A zeroed one is empty.
typedef struct {
    tbx_indices firsts; // by bucket
    TBX_ARRAY(tbx_slot_links) links;
} tbx_slot_index;

void tbx_slot_index_put(tbx_slot_index *index, uint32_t slot, uint64_t key); // in place of its old key
void tbx_slot_index_remove(tbx_slot_index *index, uint32_t slot);
void tbx_slot_index_find(const tbx_slot_index *index, uint64_t key, tbx_indices *found); // adds to `found`
void tbx_slot_index_free(tbx_slot_index *index);

#endif
