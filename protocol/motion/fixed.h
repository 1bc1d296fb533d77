// Lengths, vectors and boxes in whole numbers, so that every machine computes the same motion.
#ifndef TBX_MOTION_FIXED_H
#define TBX_MOTION_FIXED_H

#include <stdbool.h>
#include <stdint.h>

// A length in 1/TBX_PX of a pixel. Velocities are lengths a tick, accelerations lengths a tick a tick.
typedef int64_t tbx_fixed;

// 1920 squared. Whole speeds and accelerations divide exactly at every tick rate that divides 1920 (20, 30,
// 60, 64, 120, 128, 240...). At the others a velocity is off by less than a pixel in seven million ticks.
#define TBX_PX INT64_C(3686400)

// Full deflection of a stick, and the whole of a share.
#define TBX_ONE INT64_C(10000)

// The length of a direction or a normal, and the whole of a fine share, such as a part of a motion.
enum { TBX_FINE_BITS = 40 };
#define TBX_FINE_ONE (INT64_C(1) << TBX_FINE_BITS)

enum {
    TBX_MIN_TICK_RATE = 10,
    TBX_MAX_TICK_RATE = 240,
    TBX_MAX_SPEED_PX = 65536,
    TBX_MAX_COORDINATE_PX = 1 << 20,
};

typedef enum { TBX_X, TBX_Y } tbx_axis;

typedef union {
    struct {
        tbx_fixed x, y;
    };
    tbx_fixed on[2]; // by axis
} tbx_vec;

typedef struct {
    tbx_vec min, max;
} tbx_box;

static inline int64_t tbx_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}
static inline int64_t tbx_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}
static inline int64_t tbx_abs(int64_t a) {
    return a < 0 ? -a : a;
}
static inline int64_t tbx_sign(int64_t a) {
    return (a > 0) - (a < 0);
}

static inline int64_t tbx_clamp(int64_t value, int64_t low, int64_t high) {
    return tbx_max(low, tbx_min(value, high));
}

// To the nearest, halves away from zero, so that no direction is favoured. The divisor is positive.
static inline int64_t tbx_divide(int64_t value, int64_t divisor) {
    return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

// Floating point stops here, at the edge of the simulation. The caller has checked the range.
static inline int64_t tbx_round(double value) {
    return (int64_t)(value + (value < 0 ? -0.5 : 0.5));
}
static inline tbx_fixed tbx_from_px(double px) {
    return tbx_round(px * (double)TBX_PX);
}
static inline double tbx_to_px(tbx_fixed length) {
    return (double)length / (double)TBX_PX;
}

static inline tbx_vec tbx_xy(tbx_fixed x, tbx_fixed y) {
    return (tbx_vec){{x, y}};
}
static inline tbx_vec tbx_add(tbx_vec a, tbx_vec b) {
    return tbx_xy(a.x + b.x, a.y + b.y);
}
static inline tbx_vec tbx_sub(tbx_vec a, tbx_vec b) {
    return tbx_xy(a.x - b.x, a.y - b.y);
}
static inline tbx_vec tbx_negate(tbx_vec a) {
    return tbx_xy(-a.x, -a.y);
}
static inline tbx_vec tbx_on_axis(tbx_axis axis, tbx_fixed length) {
    return axis == TBX_X ? tbx_xy(length, 0) : tbx_xy(0, length);
}
static inline tbx_fixed tbx_longer_side(tbx_vec a) {
    return tbx_max(tbx_abs(a.x), tbx_abs(a.y));
}
static inline bool tbx_same(tbx_vec a, tbx_vec b) {
    return a.x == b.x && a.y == b.y;
}
static inline bool tbx_is_zero(tbx_vec a) {
    return a.x == 0 && a.y == 0;
}

// A bound beyond any game's positions, and small enough that no step overflows. Clients check a server's
// values against it.
#define TBX_MAX_PLACE (TBX_PX * 4 * TBX_MAX_COORDINATE_PX)

static inline tbx_vec tbx_within_reach(tbx_vec place) {
    return tbx_xy(tbx_clamp(place.x, -TBX_MAX_PLACE, TBX_MAX_PLACE),
                  tbx_clamp(place.y, -TBX_MAX_PLACE, TBX_MAX_PLACE));
}

static inline tbx_box tbx_box_at(tbx_vec corner, tbx_vec size) {
    return (tbx_box){corner, tbx_add(corner, size)};
}

static inline tbx_vec tbx_box_centre(tbx_box box) {
    return tbx_xy((box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2);
}

static inline tbx_box tbx_box_grown(tbx_box box, tbx_vec margin) {
    return (tbx_box){tbx_sub(box.min, margin), tbx_add(box.max, margin)};
}

static inline tbx_box tbx_box_moved(tbx_box box, tbx_vec motion) {
    return (tbx_box){tbx_add(box.min, motion), tbx_add(box.max, motion)};
}

static inline tbx_box tbx_box_around(tbx_box a, tbx_box b) {
    return (tbx_box){tbx_xy(tbx_min(a.min.x, b.min.x), tbx_min(a.min.y, b.min.y)),
                     tbx_xy(tbx_max(a.max.x, b.max.x), tbx_max(a.max.y, b.max.y))};
}

static inline bool tbx_box_contains(const tbx_box *outer, const tbx_box *box) {
    return box->min.x >= outer->min.x && box->min.y >= outer->min.y && box->max.x <= outer->max.x &&
           box->max.y <= outer->max.y;
}

// The part of a box that lies within another, which it overlaps.
static inline tbx_box tbx_box_within(tbx_box box, tbx_box outer) {
    return (tbx_box){tbx_xy(tbx_max(box.min.x, outer.min.x), tbx_max(box.min.y, outer.min.y)),
                     tbx_xy(tbx_min(box.max.x, outer.max.x), tbx_min(box.max.y, outer.max.y))};
}

// All that the box covers on its way.
static inline tbx_box tbx_box_swept(tbx_box box, tbx_vec motion) {
    return (tbx_box){tbx_add(box.min, tbx_xy(tbx_min(motion.x, 0), tbx_min(motion.y, 0))),
                     tbx_add(box.max, tbx_xy(tbx_max(motion.x, 0), tbx_max(motion.y, 0)))};
}

// Strict: edges that touch do not overlap.
static inline bool tbx_overlap_on(const tbx_box *a, const tbx_box *b, tbx_axis axis) {
    return a->min.on[axis] < b->max.on[axis] && b->min.on[axis] < a->max.on[axis];
}

static inline bool tbx_overlap(const tbx_box *a, const tbx_box *b) {
    return tbx_overlap_on(a, b, TBX_X) && tbx_overlap_on(a, b, TBX_Y);
}

#endif
