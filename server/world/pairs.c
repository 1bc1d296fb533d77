// Open addressing, at most half full. No id is zero, so zero marks an empty place.
#include "world/pairs.h"

#include "base/random.h"

static uint64_t key_of(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static uint64_t *place_of(const tbx_pairs *pairs, uint64_t key) {
    size_t mask = pairs->count - 1, index = (size_t)tbx_hash(0, key) & mask;
    while (pairs->items[index] && pairs->items[index] != key) index = (index + 1) & mask;
    return &pairs->items[index];
}

void tbx_pairs_clear(tbx_pairs *pairs, size_t most) {
    size_t places = 2;
    while (places < 2 * most) places *= 2;
    pairs->count = 0;
    TBX_RESIZE(pairs, places);
}

bool tbx_pairs_add(tbx_pairs *pairs, uint32_t a, uint32_t b) {
    uint64_t *place = place_of(pairs, key_of(a, b));
    bool added = *place == 0;
    *place = key_of(a, b);
    return added;
}

bool tbx_pairs_has(const tbx_pairs *pairs, uint32_t a, uint32_t b) {
    return pairs->count > 0 && *place_of(pairs, key_of(a, b)) != 0;
}
