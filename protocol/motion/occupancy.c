#include "motion/occupancy.h"

#include "base/memory.h"

enum {
    FINEST_SHIFT = 25, // 9 px
    MOST_CELLS = 1 << 21,
    MOST_WORK = 1 << 24, // words written
};

void tbx_occupancy_start(tbx_occupancy *occupancy, tbx_box bounds) {
    tbx_vec size = tbx_sub(bounds.max, bounds.min);
    int shift = FINEST_SHIFT;
    while (((size.x >> shift) + 1) * ((size.y >> shift) + 1) > MOST_CELLS) shift++;
    uint64_t columns = (uint64_t)(size.x >> shift) + 1, rows = (uint64_t)(size.y >> shift) + 1;
    uint64_t *strips = tbx_alloc((size_t)((columns / TBX_OCCUPANCY_SPAN + 1) * rows), sizeof *strips);
    *occupancy = (tbx_occupancy){strips, bounds.min, columns, rows, shift, MOST_WORK};
}

static int64_t cell_of(const tbx_occupancy *occupancy, tbx_vec point, tbx_axis axis) {
    int64_t cells = (int64_t)(axis == TBX_X ? occupancy->columns : occupancy->rows);
    return tbx_min(tbx_max(point.on[axis] - occupancy->origin.on[axis], 0) >> occupancy->shift, cells - 1);
}

void tbx_occupancy_mark(tbx_occupancy *occupancy, tbx_box wall) {
    if (!occupancy->strips) return;
    int64_t left = cell_of(occupancy, wall.min, TBX_X), right = cell_of(occupancy, wall.max, TBX_X),
            top = cell_of(occupancy, wall.min, TBX_Y), bottom = cell_of(occupancy, wall.max, TBX_Y);
    for (int64_t strip = tbx_max(left / TBX_OCCUPANCY_SPAN - 1, 0); strip <= right / TBX_OCCUPANCY_SPAN;
         strip++) {
        int64_t first = tbx_max(left - strip * TBX_OCCUPANCY_SPAN, 0),
                last = tbx_min(right - strip * TBX_OCCUPANCY_SPAN, 63);
        uint64_t bits = UINT64_MAX << first & UINT64_MAX >> (63 - last);
        for (int64_t row = top; row <= bottom; row++)
            occupancy->strips[strip * occupancy->rows + row] |= bits;
        occupancy->work_left -= bottom - top + 1;
    }
    if (occupancy->work_left < 0) tbx_occupancy_free(occupancy);
}

void tbx_occupancy_free(tbx_occupancy *occupancy) {
    free(occupancy->strips);
    *occupancy = (tbx_occupancy){0};
}
