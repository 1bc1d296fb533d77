// Tracks what Agones' counter should be: the running matches, plus the allocations whose match has not opened
// yet. The allocator raises the counter without notice, so any excess over the known count is new
// allocations.
#ifndef TBX_HOST_AGONES_ALLOCATIONS_H
#define TBX_HOST_AGONES_ALLOCATIONS_H

#include "hub/hub.h"

// A zeroed one is empty.
typedef struct {
    tbx_match_entries matches;
    TBX_ARRAY(int64_t) expires_at_ns; // of each pending allocation, oldest first
    int64_t known_count;              // the counter's value when last read or set
} tbx_allocations;

void tbx_allocations_free(tbx_allocations *allocations);

// Records the counter's `count`, and adds a pending allocation for each unit of increase.
void tbx_allocations_observe(tbx_allocations *allocations, int64_t count, int64_t expires_at_ns);

// Takes ownership of the list. Each new match uses up the oldest pending allocation. Returns how many
// allocations expired.
size_t tbx_allocations_reconcile(tbx_allocations *allocations, tbx_match_entries matches, int64_t now_ns);

static inline int64_t tbx_allocations_total(const tbx_allocations *allocations) {
    return (int64_t)(allocations->matches.count + allocations->expires_at_ns.count);
}

#endif
