// The players and teams that are told of an entity. NULL stands for everyone.
#ifndef TBX_WORLD_AUDIENCE_H
#define TBX_WORLD_AUDIENCE_H

#include "base/memory.h"

#include <stdbool.h>

typedef struct {
    uint32_t teams; // a bit for each team's number
    uint32_t count;
    uint32_t ids[]; // of players, rising
} tbx_audience;

static inline size_t tbx_audience_size(const tbx_audience *audience) {
    return audience ? sizeof *audience + audience->count * sizeof *audience->ids : 0;
}

// `ids` may repeat, and are sorted in place. Free the result of either.
tbx_audience *tbx_audience_new(uint32_t teams, uint32_t *ids, size_t count);
tbx_audience *tbx_audience_copy(const tbx_audience *audience, uint32_t added_id); // 0 adds nobody

// A spectator has an `id` and a `team` of 0.
bool tbx_audience_has(const tbx_audience *audience, uint32_t id, uint8_t team);

#endif
