#include "host/agones/allocations.h"

#include <string.h>

enum { MAX_ALLOCATIONS = 65536 }; // as many as there can be matches

void tbx_allocations_free(tbx_allocations *allocations) {
    free(allocations->matches.items);
    free(allocations->expires_at_ns.items);
}

void tbx_allocations_observe(tbx_allocations *allocations, int64_t count, int64_t expires_at_ns) {
    for (int64_t at = allocations->known_count;
         at < count && allocations->expires_at_ns.count < MAX_ALLOCATIONS; at++)
        TBX_PUSH(&allocations->expires_at_ns, expires_at_ns);
    allocations->known_count = count;
}

// Both lists are oldest first, so the matches that they share come first in `now`, in the same order.
static size_t count_new(const tbx_match_entries *before, const tbx_match_entries *now) {
    size_t kept = 0;
    TBX_EACH (tbx_match_entry, entry, before)
        kept += kept < now->count && strcmp(entry->code, now->items[kept].code) == 0;
    return now->count - kept;
}

size_t tbx_allocations_reconcile(tbx_allocations *allocations, tbx_match_entries matches, int64_t now_ns) {
    size_t pending = allocations->expires_at_ns.count, opened = count_new(&allocations->matches, &matches);
    size_t used = opened < pending ? opened : pending, over = used;
    while (over < pending && allocations->expires_at_ns.items[over] <= now_ns) over++;
    if (over) TBX_ERASE(&allocations->expires_at_ns, 0, over);
    free(allocations->matches.items);
    allocations->matches = matches;
    return over - used;
}
