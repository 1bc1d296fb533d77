// Where a moving box or circle first meets one solid: a box, a circle or a trapezoid.
//
// A mover stops flush with a face that is upright or level. No whole-number place lies exactly on a slanted
// or curved face, so there it stops TBX_SKIN short. That gap also carries it over the seams between pieces.
#ifndef TBX_MOTION_SWEEP_H
#define TBX_MOTION_SWEEP_H

#include "motion/shape.h"
#include "motion/solids.h"

#define TBX_SKIN (TBX_PX / 1024)

// Of hits at the same time, the earlier in this list counts.
typedef enum { TBX_FACE_FLAT, TBX_FACE_SLANTED, TBX_FACE_FLAT_CORNER, TBX_FACE_CURVED } tbx_face;

typedef struct {
    int64_t time; // of the contact, as a share of the motion out of TBX_FINE_ONE
    int64_t stop; // likewise, where to stop: a little earlier, unless the face is flat
    tbx_face face;
    tbx_vec normal; // out of the solid
    tbx_fixed gap;  // along the normal, before the motion
} tbx_hit;

typedef struct {
    tbx_box box;
    bool round;                     // the circle in a square box
    const tbx_trapezoid *trapezoid; // or NULL
} tbx_convex;

static inline bool tbx_is_flat(const tbx_hit *hit) {
    return hit->face == TBX_FACE_FLAT || hit->face == TBX_FACE_FLAT_CORNER;
}

// `mover` is a box or a circle. Touching is no overlap, and ending in touch is no hit. Nor is there a hit on
// what the mover overlaps already.
bool tbx_convex_overlap(const tbx_convex *mover, const tbx_convex *other);
bool tbx_sweep(const tbx_convex *mover, tbx_vec motion, const tbx_convex *other, tbx_hit *hit);

// The distance between two boxes or circles, which is negative where they overlap. `normal` points at `a`.
// For shapes with the same centre, any direction would do, and it is zero.
tbx_fixed tbx_separation(const tbx_convex *a, const tbx_convex *b, tbx_vec *normal);

// The way from a solid's nearest point to a point outside it.
tbx_vec tbx_offset_from(const tbx_convex *solid, tbx_vec point);

// As tbx_sweep, for two bodies. Where they overlap, going deeper is a hit at once.
bool tbx_sweep_bodies(const tbx_convex *mover, tbx_vec motion, const tbx_convex *other, tbx_hit *hit);

// Gives one order to all hits, whatever the order of their solids.
bool tbx_hit_is_before(const tbx_hit *a, const tbx_hit *b);

#endif
