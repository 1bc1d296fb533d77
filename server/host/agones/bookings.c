#include "host/agones/bookings.h"

#include <string.h>

enum { MAX_BOOKINGS = 65536 }; // as many as there can be matches

void tbx_bookings_free(tbx_bookings *bookings) {
    free(bookings->matches.items);
    free(bookings->lapses_at_ns.items);
}

void tbx_bookings_observe(tbx_bookings *bookings, int64_t count, int64_t lapses_at_ns) {
    for (int64_t at = bookings->left_at; at < count && bookings->lapses_at_ns.count < MAX_BOOKINGS; at++)
        TBX_PUSH(&bookings->lapses_at_ns, lapses_at_ns);
    bookings->left_at = count;
}

// Both lists are oldest first, so those in both come first in `now`, in the same order.
static size_t count_new(const tbx_match_entries *before, const tbx_match_entries *now) {
    size_t kept = 0;
    TBX_EACH (tbx_match_entry, entry, before)
        kept += kept < now->count && strcmp(entry->code, now->items[kept].code) == 0;
    return now->count - kept;
}

size_t tbx_bookings_settle(tbx_bookings *bookings, tbx_match_entries matches, int64_t now_ns) {
    size_t booked = bookings->lapses_at_ns.count, opened = count_new(&bookings->matches, &matches);
    size_t used = opened < booked ? opened : booked, over = used;
    while (over < booked && bookings->lapses_at_ns.items[over] <= now_ns) over++;
    if (over) TBX_ERASE(&bookings->lapses_at_ns, 0, over);
    free(bookings->matches.items);
    bookings->matches = matches;
    return over - used;
}
