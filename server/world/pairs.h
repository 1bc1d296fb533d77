// A set of unordered pairs of ids.
#ifndef TBX_WORLD_PAIRS_H
#define TBX_WORLD_PAIRS_H

#include "base/memory.h"

#include <stdbool.h>

typedef TBX_ARRAY(uint64_t) tbx_pairs;

// Empties it, and makes room for up to `most` pairs.
void tbx_pairs_clear(tbx_pairs *pairs, size_t most);

bool tbx_pairs_add(tbx_pairs *pairs, uint32_t a, uint32_t b); // false if it was there
bool tbx_pairs_has(const tbx_pairs *pairs, uint32_t a, uint32_t b);

#endif
