// A set of unordered pairs of ids.
#ifndef TBX_MOTION_PAIRS_H
#define TBX_MOTION_PAIRS_H

#include "base/memory.h"
#include "base/random.h"

#include <stdbool.h>

typedef TBX_ARRAY(uint64_t) tbx_pairs;

static inline uint64_t tbx_pair_key(uint32_t a, uint32_t b) {
    uint32_t lower = a < b ? a : b;
    return (uint64_t)lower << 32 | (a ^ b ^ lower);
}

// Empties it, and makes room for up to `most` pairs.
void tbx_pairs_clear(tbx_pairs *pairs, size_t most);

// Where the search for a pair begins, in a set that has been cleared.
static inline uint64_t *tbx_pairs_home(const tbx_pairs *pairs, uint32_t a, uint32_t b) {
    return &pairs->items[tbx_hash(0, tbx_pair_key(a, b)) & (pairs->count - 1)];
}

bool tbx_pairs_add(tbx_pairs *pairs, uint32_t a, uint32_t b); // false if it was there
bool tbx_pairs_has(const tbx_pairs *pairs, uint32_t a, uint32_t b);

#endif
