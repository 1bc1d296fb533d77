// Open addressing, at most half full. No id is zero, so zero marks an empty place.
#include "motion/pairs.h"

static uint64_t *place_of(const tbx_pairs *pairs, uint32_t a, uint32_t b) {
    size_t mask = pairs->count - 1, index = (size_t)(tbx_pairs_home(pairs, a, b) - pairs->items);
    while (pairs->items[index] && pairs->items[index] != tbx_pair_key(a, b)) index = (index + 1) & mask;
    return &pairs->items[index];
}

void tbx_pairs_clear(tbx_pairs *pairs, size_t most) {
    size_t places = 2;
    while (places < 2 * most) places *= 2;
    pairs->count = 0;
    TBX_RESIZE(pairs, places);
}

bool tbx_pairs_add(tbx_pairs *pairs, uint32_t a, uint32_t b) {
    uint64_t *place = place_of(pairs, a, b);
    bool added = *place == 0;
    *place = tbx_pair_key(a, b);
    return added;
}

bool tbx_pairs_has(const tbx_pairs *pairs, uint32_t a, uint32_t b) {
    return pairs->count > 0 && *place_of(pairs, a, b) != 0;
}
