// Exact, strict overlap of boxes and circles that move in straight lines over one tick.
#ifndef TBX_MOTION_SHAPE_H
#define TBX_MOTION_SHAPE_H

#include "motion/fixed.h"

typedef struct {
    tbx_box box;    // where it ended the tick
    tbx_vec motion; // how it got there
    bool round;     // the circle in a square box
} tbx_shape;

#define TBX_WHOLE_TICK (INT64_C(1) << 30)

static inline tbx_box tbx_shape_reach(const tbx_shape *shape) {
    return tbx_box_swept(shape->box, tbx_xy(-shape->motion.x, -shape->motion.y));
}

// Whether they overlap at any moment of the tick.
bool tbx_shapes_meet(const tbx_shape *a, const tbx_shape *b);

// When shapes that meet first do, from 0 to TBX_WHOLE_TICK.
int64_t tbx_meeting_time(const tbx_shape *a, const tbx_shape *b);

#endif
