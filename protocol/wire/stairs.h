// A level's walls as boxes alone, for programs that know no polygons. Each slanted piece becomes a row of
// steps.
//
// A step lies inside its piece, so that a client never finds the true player inside a wall. Where the piece
// is too thin for that, the step is a line just beneath its top.
#ifndef TBX_WIRE_STAIRS_H
#define TBX_WIRE_STAIRS_H

#include "motion/solids.h"

enum { TBX_MAX_EXTRA_STEPS = 1 << 18 }; // in a level, beyond one for each piece

// A place among the boxes. Start with it zeroed, but for `step_size`.
typedef struct {
    tbx_fixed step_size;
    size_t wall;
    int64_t step;
} tbx_stairs;

// How far steps may lie from the true surface: 2 px, or more if the level would otherwise have too many.
tbx_fixed tbx_stairs_step_size(const tbx_solids *walls);

// The next box, while `stairs->wall` is below `walls->count`.
tbx_solid tbx_stairs_next(tbx_stairs *stairs, const tbx_solids *walls);

#endif
