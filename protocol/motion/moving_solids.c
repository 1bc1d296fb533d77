// What the solids that moved in this tick do to a mover: they carry it, push it, and crush it if it has no
// room.
#include "motion/mover.h"

// The motion of the gathered solid that the mover stood on before solids moved. Of several, it takes the one
// that rises most.
static tbx_vec ride(tbx_mover *self) {
    if (self->fields->gravity <= 0 || self->body->velocity.y < 0) return tbx_xy(0, 0);
    tbx_box box = tbx_mover_box(self);
    const tbx_solid *best = NULL;
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_box start = tbx_before_move(solid, TBX_X);
        if (tbx_is_zero(solid->moved) || !tbx_mover_is_held_up_by(self, solid)) continue;
        if (start.min.y != box.max.y || !tbx_overlap_on(&box, &start, TBX_X)) continue;
        if (!best || solid->moved.y < best->moved.y ||
            (solid->moved.y == best->moved.y && solid->id > best->id))
            best = solid;
    }
    if (!best) return tbx_xy(0, 0);
    bool has_firm_ground = self->scene->version >= 2 && tbx_mover_has_ground(self, true);
    return has_firm_ground ? tbx_xy(0, 0) : best->moved;
}

typedef struct {
    tbx_fixed least, most; // the motion that gets it out of the way of every full solid
    tbx_fixed lifted;      // by a one-way platform, which gives way and does not crush
} pressure;

static pressure pressure_on(const tbx_mover *self, tbx_axis axis) {
    tbx_box box = tbx_mover_box(self);
    pressure on = {INT64_MIN, INT64_MAX, INT64_MAX};
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_box start = tbx_before_move(solid, axis);
        bool forward = solid->moved.on[axis] > 0;
        if (solid->moved.on[axis] == 0) continue;
        if (!tbx_overlap_on(&box, &start, !axis) || tbx_gap_ahead(&start, &box, axis, forward) < 0) continue;
        tbx_fixed depth = -tbx_gap_ahead(&solid->box, &box, axis, forward);
        if (depth <= 0) continue;
        if (!solid->one_way && forward)
            on.least = tbx_max(on.least, depth);
        else if (!solid->one_way)
            on.most = tbx_min(on.most, -depth);
        else if (axis == TBX_Y && !forward && tbx_mover_is_held_up_by(self, solid))
            on.lifted = tbx_min(on.lifted, -depth);
    }
    return on;
}

static void shove(tbx_mover *self, tbx_axis axis, tbx_fixed carried) {
    pressure on = pressure_on(self, axis);
    bool pressed = on.least > 0 || on.most < 0;
    if ((pressed || on.lifted < 0) && self->fields->on_wall == TBX_DESPAWN) {
        self->motion.result = TBX_STEP_DESPAWNED;
        return;
    }
    tbx_fixed wanted = on.least <= on.most ? tbx_clamp(tbx_min(carried, on.lifted), on.least, on.most) : 0;
    tbx_mover_gather(self, tbx_box_swept(tbx_mover_box(self), tbx_on_axis(axis, wanted)));
    tbx_travel way = tbx_mover_measure(self, axis, wanted, true);
    tbx_vec start = self->body->at;
    if (wanted && (self->near_slopes || self->round)) {
        tbx_mover_slide_along(self, axis, wanted);
        way.distance = self->body->at.on[axis] - start.on[axis];
        way.cut_short = way.distance != wanted;
    } else {
        self->body->at.on[axis] += way.distance;
    }
    self->motion.step_velocity.on[axis] = way.cut_short ? 0 : way.distance;
    if (way.distance >= on.least && way.distance <= on.most) return;
    // A circle may fit where its box does not, so its own step decides.
    if (self->round) return;
    bool off_edge = way.cut_short && !way.solid && self->on_edge == TBX_DESPAWN;
    self->motion.result = off_edge ? TBX_STEP_DESPAWNED : TBX_STEP_CRUSHED;
}

void tbx_mover_yield(tbx_mover *self) {
    tbx_mover_gather(self, tbx_mover_box(self));
    tbx_vec carried = ride(self);
    shove(self, TBX_X, carried.x);
    // A rising platform pushes, so only a sinking one needs to carry.
    if (!self->motion.result) shove(self, TBX_Y, tbx_max(carried.y, 0));
}
