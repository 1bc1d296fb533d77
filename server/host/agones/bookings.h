// What Agones' counter should say: the matches, and the allocations whose match has yet to come. The
// allocator adds to the counter without a word, so whatever is above the count that we left is new bookings.
#ifndef TBX_HOST_AGONES_BOOKINGS_H
#define TBX_HOST_AGONES_BOOKINGS_H

#include "hub/hub.h"

// A zeroed one is empty.
typedef struct {
    tbx_match_entries matches;
    TBX_ARRAY(int64_t) lapses_at_ns; // of each booking, oldest first
    int64_t left_at;                 // the count, as we last saw or made it
} tbx_bookings;

void tbx_bookings_free(tbx_bookings *bookings);

// Notes the counter's `count`, and books what is new in it.
void tbx_bookings_observe(tbx_bookings *bookings, int64_t count, int64_t lapses_at_ns);

// Takes the list. Each new match uses up the oldest booking, and those that are due lapse: returns how many.
size_t tbx_bookings_settle(tbx_bookings *bookings, tbx_match_entries matches, int64_t now_ns);

static inline int64_t tbx_bookings_total(const tbx_bookings *bookings) {
    return (int64_t)(bookings->matches.count + bookings->lapses_at_ns.count);
}

#endif
