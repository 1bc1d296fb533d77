// A bitmap of where a level's walls are. Most movers are near none, and this says so without a search.
#ifndef TBX_MOTION_OCCUPANCY_H
#define TBX_MOTION_OCCUPANCY_H

#include "motion/fixed.h"

#include <stddef.h>

// A zeroed one rules nothing out.
typedef struct {
    // Upright strips, with a word a row. They overlap by half, so any 32 columns in a row share one word.
    uint64_t *strips;
    tbx_vec origin;
    uint64_t columns, rows;
    int shift;         // a cell's side, as a power of two
    int64_t work_left; // for marking
} tbx_occupancy;

enum { TBX_OCCUPANCY_SPAN = 32 };

// Start, then mark. Walls that take too long to mark leave it zeroed.
void tbx_occupancy_start(tbx_occupancy *occupancy, tbx_box bounds);
void tbx_occupancy_mark(tbx_occupancy *occupancy, tbx_box wall);
void tbx_occupancy_free(tbx_occupancy *occupancy);

// The first word that a query for an area with this corner reads.
static inline const uint64_t *tbx_occupancy_word(const tbx_occupancy *occupancy, tbx_vec corner) {
    uint64_t column = (uint64_t)(corner.x - occupancy->origin.x) >> occupancy->shift,
             row = (uint64_t)(corner.y - occupancy->origin.y) >> occupancy->shift;
    return column < occupancy->columns && row < occupancy->rows
               ? &occupancy->strips[column / TBX_OCCUPANCY_SPAN * occupancy->rows + row]
               : NULL;
}

// True only if no wall overlaps or touches the area.
static inline bool tbx_occupancy_rules_out(const tbx_occupancy *occupancy, const tbx_box *area) {
    // Coordinates before the origin wrap to huge values.
    uint64_t left = (uint64_t)(area->min.x - occupancy->origin.x) >> occupancy->shift,
             right = (uint64_t)(area->max.x - occupancy->origin.x) >> occupancy->shift,
             top = (uint64_t)(area->min.y - occupancy->origin.y) >> occupancy->shift,
             bottom = (uint64_t)(area->max.y - occupancy->origin.y) >> occupancy->shift;
    if (right >= occupancy->columns || bottom >= occupancy->rows || left > right || top > bottom)
        return false;
    if (right - left >= TBX_OCCUPANCY_SPAN || bottom - top >= TBX_OCCUPANCY_SPAN) return false;
    const uint64_t *strip = occupancy->strips + left / TBX_OCCUPANCY_SPAN * occupancy->rows;
    uint64_t marked = strip[bottom];
    for (uint64_t row = top; row < bottom; row += 2) marked |= strip[row] | strip[row + 1];
    return (marked >> left % TBX_OCCUPANCY_SPAN & ((UINT64_C(2) << (right - left)) - 1)) == 0;
}

#endif
