// Seeded randomness and state hashing, the same on every machine. Not for secrets.
#ifndef TBX_BASE_RANDOM_H
#define TBX_BASE_RANDOM_H

#include <stdint.h>

// Folds one value into a hash, with SplitMix64's finaliser.
static inline uint64_t tbx_hash(uint64_t hash, uint64_t value) {
    uint64_t mixed = (hash ^ value) + UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

typedef struct {
    uint64_t state; // any value is a good seed
} tbx_random;

static inline uint64_t tbx_random_next(tbx_random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return tbx_hash(0, random->state);
}

// From `low` to `high`, both included. For ranges far below 2^64, where the bias does not show.
static inline int64_t tbx_random_between(tbx_random *random, int64_t low, int64_t high) {
    return low + (int64_t)(tbx_random_next(random) % (uint64_t)(high - low + 1));
}

#endif
