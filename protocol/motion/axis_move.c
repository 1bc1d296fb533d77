// Moves a box among boxes, one axis at a time. Each stop is exact, and is flush.
#include "motion/mover.h"

// How far the mover can go along an axis, among the gathered boxes. While solids push it (`shoved`), only
// boxes that began ahead of it can stop it, since a fast pusher may also have ended ahead of it.
tbx_travel tbx_mover_measure(const tbx_mover *self, tbx_axis axis, tbx_fixed distance, bool shoved) {
    tbx_box box = tbx_mover_box(self);
    bool forward = distance > 0, downward = forward && axis == TBX_Y;
    tbx_travel way = {tbx_abs(distance), NULL, false};
    if (self->on_edge != TBX_WRAP) {
        const tbx_box *bounds = &self->scene->bounds;
        tbx_fixed gap =
            forward ? bounds->max.on[axis] - box.max.on[axis] : box.min.on[axis] - bounds->min.on[axis];
        if (tbx_max(gap, 0) < way.distance) way = (tbx_travel){tbx_max(gap, 0), NULL, true};
    }
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_box start = shoved ? tbx_before_move(solid, axis) : solid->box;
        if (solid->slanted) continue;
        if (solid->one_way && !(downward && tbx_mover_is_held_up_by(self, solid))) continue;
        if (!tbx_overlap_on(&box, &start, !axis) || tbx_gap_ahead(&box, &start, axis, forward) < 0) continue;
        tbx_fixed gap = tbx_max(tbx_gap_ahead(&box, &solid->box, axis, forward), 0);
        bool wins_tie = way.cut_short && gap == way.distance && (!way.solid || solid->id > way.solid->id);
        if (gap < way.distance || wins_tie) way = (tbx_travel){gap, solid, true};
    }
    if (!forward) way.distance = -way.distance;
    return way;
}

void tbx_mover_advance(tbx_mover *self, tbx_axis axis, tbx_fixed distance) {
    if (distance == 0) return;
    tbx_body *body = self->body;
    tbx_fixed *velocity = &body->velocity.on[axis];
    tbx_travel way = tbx_mover_measure(self, axis, distance, false);
    body->at.on[axis] += way.distance;
    if (!way.cut_short) {
        self->motion.step_velocity.on[axis] += distance;
        return;
    }
    tbx_motion_stop(&self->motion, (tbx_side)(2 * axis + (distance > 0)), tbx_stopper_of(way.solid));
    int64_t response = way.solid ? self->fields->on_wall : self->on_edge;
    if (response == TBX_DESPAWN) self->motion.result = TBX_STEP_DESPAWNED;
    self->held |= response != TBX_BOUNCE;
    *velocity = response == TBX_BOUNCE ? -tbx_sign(distance) * tbx_abs(*velocity) : 0;
    body->push.on[axis] = 0;
    self->motion.step_velocity.on[axis] += *velocity;
}
