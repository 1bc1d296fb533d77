// A bitmap of where a level's walls are. Most movers are near none, and this says so without a search.
#ifndef TBX_MOTION_COVER_H
#define TBX_MOTION_COVER_H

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
} tbx_cover;

enum { TBX_COVER_SPAN = 32 };

// Start, then mark. Walls that take too long to mark leave it zeroed.
void tbx_cover_start(tbx_cover *cover, tbx_box bounds);
void tbx_cover_mark(tbx_cover *cover, tbx_box wall);
void tbx_cover_free(tbx_cover *cover);

// Where a question about an area with this corner will begin to read.
static inline const uint64_t *tbx_cover_word(const tbx_cover *cover, tbx_vec corner) {
    uint64_t column = (uint64_t)(corner.x - cover->origin.x) >> cover->shift,
             row = (uint64_t)(corner.y - cover->origin.y) >> cover->shift;
    return column < cover->columns && row < cover->rows
               ? &cover->strips[column / TBX_COVER_SPAN * cover->rows + row]
               : NULL;
}

// True only if no wall overlaps or touches the area.
static inline bool tbx_cover_rules_out(const tbx_cover *cover, const tbx_box *area) {
    // What lies before the origin comes out huge.
    uint64_t left = (uint64_t)(area->min.x - cover->origin.x) >> cover->shift,
             right = (uint64_t)(area->max.x - cover->origin.x) >> cover->shift,
             top = (uint64_t)(area->min.y - cover->origin.y) >> cover->shift,
             bottom = (uint64_t)(area->max.y - cover->origin.y) >> cover->shift;
    if (right >= cover->columns || bottom >= cover->rows || left > right || top > bottom) return false;
    if (right - left >= TBX_COVER_SPAN || bottom - top >= TBX_COVER_SPAN) return false;
    const uint64_t *strip = cover->strips + left / TBX_COVER_SPAN * cover->rows;
    uint64_t marked = strip[bottom];
    for (uint64_t row = top; row < bottom; row += 2) marked |= strip[row] | strip[row + 1];
    return (marked >> left % TBX_COVER_SPAN & ((UINT64_C(2) << (right - left)) - 1)) == 0;
}

#endif
