// Each test shrinks one shape to a point that travels along a segment, and grows the other to match.
#include "motion/shape.h"

#include "motion/wide.h"

// In doubled lengths, so that centres and half sizes are whole. The grown shape is about the origin.
typedef struct {
    tbx_vec start, motion;
    tbx_vec half;     // of its straight part
    tbx_fixed radius; // of its corners
} approach;

static bool crosses_box(tbx_vec start, tbx_vec motion, tbx_vec half) {
    tbx_box box = {tbx_xy(-half.x, -half.y), half}, reach = tbx_box_swept((tbx_box){start, start}, motion);
    if (!tbx_overlap(&reach, &box)) return false;
    if (motion.x == 0 || motion.y == 0) return true;
    tbx_wide breadth = tbx_dot(half, tbx_xy(tbx_abs(motion.y), tbx_abs(motion.x)));
    return tbx_wide_less(tbx_cross_size(start, motion), breadth);
}

static bool crosses_circle(tbx_vec start, tbx_vec motion, tbx_fixed radius) {
    tbx_wide square = tbx_wide_product(radius, radius);
    tbx_vec end = tbx_add(start, motion);
    if (!tbx_wide_negative(tbx_dot(start, motion))) return tbx_wide_less(tbx_dot(start, start), square);
    if (tbx_wide_negative(tbx_dot(end, motion))) return tbx_wide_less(tbx_dot(end, end), square);
    tbx_wide cross = tbx_cross_size(start, motion);
    return tbx_wide_products_less(cross, cross, square, tbx_dot(motion, motion));
}

static bool crosses(const approach *path, tbx_vec motion) {
    tbx_vec half = path->half, start = path->start;
    tbx_fixed radius = path->radius;
    if (!crosses_box(start, motion, tbx_add(half, tbx_xy(radius, radius)))) return false;
    if (radius == 0) return true;
    if (tbx_is_zero(half)) return crosses_circle(start, motion, radius);
    // A box with round corners is a cross of two boxes, and four circles.
    if (crosses_box(start, motion, tbx_xy(half.x + radius, half.y))) return true;
    if (crosses_box(start, motion, tbx_xy(half.x, half.y + radius))) return true;
    for (int corner = 0; corner < 4; corner++) {
        tbx_vec centre = tbx_xy(corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y);
        if (crosses_circle(tbx_sub(start, centre), motion, radius)) return true;
    }
    return false;
}

static void grow(approach *path, const tbx_shape *shape) {
    tbx_vec size = tbx_sub(shape->box.max, shape->box.min);
    if (shape->round)
        path->radius += size.x;
    else
        path->half = tbx_add(path->half, size);
}

static approach approach_of(const tbx_shape *a, const tbx_shape *b) {
    tbx_vec motion = tbx_sub(a->motion, b->motion);
    tbx_vec end = tbx_sub(tbx_add(a->box.min, a->box.max), tbx_add(b->box.min, b->box.max));
    approach path = {.motion = tbx_add(motion, motion)};
    path.start = tbx_sub(end, path.motion);
    grow(&path, a);
    grow(&path, b);
    return path;
}

bool tbx_shapes_meet(const tbx_shape *a, const tbx_shape *b) {
    if (!a->round && !b->round && tbx_overlap(&a->box, &b->box)) return true;
    approach path = approach_of(a, b);
    return crosses(&path, path.motion);
}

int64_t tbx_meeting_time(const tbx_shape *a, const tbx_shape *b) {
    approach path = approach_of(a, b);
    if (crosses(&path, tbx_xy(0, 0))) return 0;
    int64_t apart = 0, met = TBX_WHOLE_TICK;
    while (met - apart > 1) {
        int64_t middle = (apart + met) / 2;
        *(crosses(&path, tbx_scale(path.motion, middle, TBX_WHOLE_TICK)) ? &met : &apart) = middle;
    }
    return met;
}
