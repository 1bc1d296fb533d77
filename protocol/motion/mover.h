// One mover during its step. This is what the files of the step share, and is not for other code.
#ifndef TBX_MOTION_MOVER_H
#define TBX_MOTION_MOVER_H

#include "motion/step.h"

// Another body, in the way of the one that is moving.
typedef struct {
    tbx_convex shape;
    tbx_vec velocity;
    uint32_t slot;
    bool held; // a wall, or a body that is held, stopped it in this tick
} tbx_obstacle;

typedef struct {
    tbx_body *body;
    const tbx_fields *fields;
    tbx_scene *scene;
    tbx_motion motion;
    int64_t on_edge;
    bool meets_solids;
    bool round;    // it is a true circle
    bool dropping; // through one-way platforms
    bool held;     // as in tbx_obstacle
    const tbx_obstacle *obstacles;
    size_t obstacle_count;
    const tbx_box *reach; // it must stay within this, since other bodies may lie beyond; or NULL

    // Of the last gather
    tbx_box gathered;
    bool near_slopes;
} tbx_mover;

typedef struct {
    tbx_hit hit;
    const tbx_solid *solid; // with neither of these, it is the world's edge
    const tbx_obstacle *obstacle;
} tbx_collision;

// mover.c
tbx_mover tbx_mover_of(tbx_body *body, const tbx_fields *fields, tbx_scene *scene);
void tbx_mover_gather(tbx_mover *self, tbx_box area); // into the scene's `nearby`
bool tbx_mover_cast(tbx_mover *self, tbx_vec motion, tbx_collision *first);
bool tbx_mover_is_in_solid(const tbx_mover *self, bool may_exit); // a gathered one
bool tbx_mover_can_stand_on(const tbx_mover *self, tbx_vec normal);
bool tbx_mover_has_ground(tbx_mover *self, bool firm); // `firm` passes over the solids that move

// axis_move.c: boxes among boxes, along x and then y
typedef struct {
    tbx_fixed distance;
    const tbx_solid *solid; // NULL for the world's edge
    bool cut_short;
} tbx_travel;

tbx_travel tbx_mover_measure(const tbx_mover *self, tbx_axis axis, tbx_fixed distance, bool shoved);
void tbx_mover_advance(tbx_mover *self, tbx_axis axis, tbx_fixed distance);

// slide.c: any mover among any shapes, along its straight line
void tbx_mover_slide(tbx_mover *self, tbx_vec motion);
// Both only change its place. The first keeps all of its motion along `axis`, where a slope allows that.
void tbx_mover_slide_along(tbx_mover *self, tbx_axis axis, tbx_fixed distance);
void tbx_mover_nudge(tbx_mover *self, tbx_vec motion);

// moving_solids.c: has the solids that moved in this tick carry, push or crush it
void tbx_mover_yield(tbx_mover *self);

// placement.c: frees it from the gathered solids that it is in. Returns false where its step then ends.
bool tbx_mover_get_out(tbx_mover *self, bool has_side);

// step.c. Driving sets the velocity, and returns the motion that carriers and impulses add to it.
tbx_vec tbx_drive(tbx_body *body, const tbx_fields *fields, const tbx_input *input, const tbx_scene *scene);
void tbx_mover_move(tbx_mover *self, tbx_vec motion, tbx_vec start); // from `start`, where its tick began
void tbx_mover_move_among_solids(tbx_mover *self, tbx_vec motion);   // the gathered ones; part of the above
void tbx_mover_wrap(tbx_mover *self);

static inline tbx_box tbx_mover_box(const tbx_mover *self) {
    return tbx_box_at(self->body->at, tbx_size_of(self->fields));
}

static inline tbx_convex tbx_mover_shape(const tbx_mover *self) {
    return (tbx_convex){tbx_mover_box(self), self->round};
}

// Whether it walks on slopes. A ball rolls down them.
static inline bool tbx_mover_walks(const tbx_mover *self) {
    return self->fields->gravity && (!self->round || self->fields->control);
}

static inline bool tbx_mover_is_held_up_by(const tbx_mover *self, const tbx_solid *solid) {
    return !solid->one_way || !self->dropping;
}

static inline bool tbx_drops_through(const tbx_fields *fields, const tbx_input *input) {
    return fields->drop_through && input->move_y > TBX_ONE / 2;
}

// Solids move along x and then along y. This is where one was just before its move along `axis`.
static inline tbx_box tbx_before_move(const tbx_solid *solid, tbx_axis axis) {
    return tbx_box_moved(solid->box, tbx_xy(axis == TBX_X ? -solid->moved.x : 0, -solid->moved.y));
}

static inline tbx_fixed tbx_gap_ahead(const tbx_box *box, const tbx_box *other, tbx_axis axis, bool forward) {
    return forward ? other->min.on[axis] - box->max.on[axis] : box->min.on[axis] - other->max.on[axis];
}

static inline void tbx_motion_stop(tbx_motion *motion, tbx_side side, uint32_t stopper) {
    motion->stopped |= (uint8_t)(1U << side);
    motion->stopper[side / 2] = stopper;
}

static inline uint32_t tbx_stopper_of(const tbx_solid *solid) {
    return solid && solid->id ? solid->slot + 1 : 0;
}

// The side of a mover that a face with this normal stops.
static inline tbx_side tbx_side_facing(tbx_vec normal) {
    if (tbx_abs(normal.x) > tbx_abs(normal.y)) return normal.x > 0 ? TBX_SIDE_LEFT : TBX_SIDE_RIGHT;
    return normal.y > 0 ? TBX_SIDE_TOP : TBX_SIDE_BOTTOM;
}

// The rebound speed of a hit. One too slow to outlast gravity for a tick is zero, so that things come to
// rest.
static inline int64_t tbx_rebound(tbx_fixed speed, int64_t bounciness, tbx_fixed gravity) {
    tbx_fixed rebound = bounciness ? speed * bounciness / TBX_ONE : 0;
    return rebound > 2 * tbx_abs(gravity) ? rebound : 0;
}

#endif
