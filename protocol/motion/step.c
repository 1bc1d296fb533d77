#include "motion/step.h"

#include "motion/mover.h"
#include "motion/steer.h"
#include "motion/wide.h"

static inline tbx_vec take_external_motion(tbx_body *body) {
    tbx_vec external = tbx_add(body->carrier_velocity, body->push);
    body->carrier_velocity = tbx_xy(0, 0);
    if (body->push_ticks > 0) {
        body->push = tbx_scale(body->push, body->push_ticks - 1, body->push_ticks);
        body->push_ticks--;
    }
    return external;
}

static bool keeps_velocity(const tbx_body *body, const tbx_fields *fields, tbx_fixed max_speed) {
    return !(fields->control | fields->gravity | fields->friction | fields->facing | fields->max_fall |
             fields->drag) &&
           tbx_max(tbx_abs(body->velocity.x), tbx_abs(body->velocity.y)) <= max_speed;
}

static inline tbx_vec drive(tbx_body *body, const tbx_fields *fields, const tbx_input *input,
                            const tbx_scene *scene) {
    if (body->steered)
        body->steered = false;
    else if (!keeps_velocity(body, fields, scene->max_speed))
        tbx_steer(body, fields, input, scene->max_speed);
    return take_external_motion(body);
}

tbx_vec tbx_drive(tbx_body *body, const tbx_fields *fields, const tbx_input *input, const tbx_scene *scene) {
    return drive(body, fields, input, scene);
}

// A mover wraps as its centre crosses the edge, so both directions are alike and a lap is one world long.
void tbx_mover_wrap(tbx_mover *self) {
    tbx_vec centre = tbx_box_centre(tbx_mover_box(self)), start = self->body->at;
    const tbx_box *bounds = &self->scene->bounds;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
        tbx_fixed lap = bounds->max.on[axis] - bounds->min.on[axis],
                  along = centre.on[axis] - bounds->min.on[axis];
        if (along < 0 || along > lap) self->body->at.on[axis] += (along % lap + lap) % lap - along;
    }
    if (tbx_same(start, self->body->at)) return;
    self->motion.teleported = true;
    tbx_mover_gather(self, tbx_mover_box(self));
    if (tbx_mover_is_in_solid(self, false)) tbx_mover_get_out(self, false);
}

static void move_by_axis(tbx_mover *self, tbx_vec motion) {
    tbx_mover_advance(self, TBX_X, motion.x);
    tbx_mover_advance(self, TBX_Y, motion.y);
    bool pulled_down = self->fields->gravity > 0 || self->motion.stopped >> TBX_SIDE_BOTTOM;
    self->body->grounded =
        pulled_down && self->body->velocity.y >= 0 && tbx_mover_measure(self, TBX_Y, 1, false).cut_short;
}

// Moving along x and then y goes round a corner that the straight line would clip, which feels right for a
// small clip. This returns whether the mover went round more than that: its centre's line crossed a solid, or
// it ended on the opposite side of one.
static bool went_round_solid(const tbx_mover *self, tbx_box start) {
    tbx_box end = tbx_mover_box(self);
    tbx_vec motion = tbx_sub(end.min, start.min), centre = tbx_box_centre(start);
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_convex other = {solid->box};
        tbx_hit hit;
        if (!tbx_sweep(&(tbx_convex){start}, motion, &other, &hit)) continue;
        if (solid->one_way && (hit.normal.y >= 0 || self->dropping)) continue;
        tbx_axis axis = hit.normal.x ? TBX_X : TBX_Y;
        if (tbx_gap_ahead(&solid->box, &end, axis, motion.on[axis] > 0) >= 0 ||
            tbx_sweep(&(tbx_convex){tbx_box_grown((tbx_box){centre, centre}, tbx_xy(1, 1))}, motion, &other,
                      &hit))
            return true;
    }
    return false;
}

static bool is_fast(const tbx_mover *self, tbx_vec motion) {
    tbx_fixed x = tbx_abs(motion.x), y = tbx_abs(motion.y), w = self->fields->w, h = self->fields->h;
    return x && y && (x >= w || y >= h || (2 * x >= w - 2 && 2 * y >= h - 2));
}

static bool must_slide(const tbx_mover *self) {
    const tbx_fields *fields = self->fields;
    return self->near_slopes || self->round || self->obstacle_count || fields->step_height ||
           (fields->bounciness && fields->mass) ||
           (self->scene->version >= 2 && ((fields->on_wall != TBX_SLIDE && self->scene->nearby.count > 0) ||
                                          (fields->gravity && self->on_edge == TBX_BOUNCE)));
}

void tbx_mover_move_among_solids(tbx_mover *self, tbx_vec motion) {
    if (must_slide(self)) {
        tbx_mover_slide(self, motion);
    } else if (self->scene->version < 2 || !is_fast(self, motion)) {
        move_by_axis(self, motion);
    } else {
        tbx_body body = *self->body;
        tbx_mover before = *self;
        move_by_axis(self, motion);
        if (!went_round_solid(self, tbx_box_at(body.at, tbx_size_of(self->fields)))) return;
        *self->body = body;
        *self = before;
        tbx_mover_slide(self, motion);
    }
}

// A walker also looks for a slope that falls away under it.
static void gather_for(tbx_mover *self, tbx_vec motion) {
    tbx_box way = tbx_box_swept(tbx_mover_box(self), motion);
    if (self->body->grounded && self->scene->walls->trapezoids.count > 0)
        way.max.y += 2 * tbx_abs(motion.x) + TBX_PX;
    tbx_mover_gather(self, way);
}

void tbx_mover_move(tbx_mover *self, tbx_vec motion, tbx_vec start) {
    gather_for(self, motion);
    if (tbx_mover_is_in_solid(self, true)) {
        if (!tbx_mover_get_out(self, true)) return;
        if (self->motion.teleported) start = self->body->at;
        gather_for(self, motion);
    }
    tbx_mover_move_among_solids(self, motion);
    tbx_vec end = self->body->at;
    if (!self->motion.result && self->on_edge == TBX_WRAP) tbx_mover_wrap(self);
    if (tbx_same(end, self->body->at)) self->motion.moved = tbx_sub(end, start);
}

static tbx_motion patrol(tbx_body *body, const tbx_fields *fields, const tbx_scene *scene) {
    tbx_vec place = tbx_path_place(scene->paths, fields, scene->clock);
    tbx_vec moved = tbx_sub(place, body->at);
    body->at = place;
    // The move is longer than its speed allows, so a rule moved it off its path.
    if (tbx_longer_side(moved) > fields->speed + TBX_PX) return (tbx_motion){.teleported = true};
    body->velocity = moved;
    if (fields->facing && !tbx_is_zero(moved)) body->heading = tbx_scale(moved, TBX_ONE, tbx_length(moved));
    return (tbx_motion){.moved = moved, .step_velocity = moved};
}

tbx_motion tbx_step(tbx_body *body, const tbx_fields *fields, const tbx_input *input, tbx_scene *scene) {
    if (fields->path) return patrol(body, fields, scene);
    tbx_vec start = body->at, external = tbx_xy(0, 0);
    bool solids_move = scene->solids.moving;
    if (!solids_move) {
        // A fast path: most steps hit nothing, and the full step would give this same result.
        external = drive(body, fields, input, scene);
        tbx_vec motion = tbx_add(body->velocity, external);
        tbx_box way = tbx_box_swept(tbx_box_at(start, tbx_size_of(fields)), motion);
        if (!body->grounded && tbx_scene_is_clear(scene, &way)) {
            body->at = tbx_add(start, motion);
            return (tbx_motion){.moved = motion, .step_velocity = motion};
        }
    }

    tbx_mover self = tbx_mover_of(body, fields, scene);
    self.dropping = tbx_drops_through(fields, input);
    if (solids_move && self.meets_solids) tbx_mover_yield(&self);
    if (solids_move && !self.motion.result) external = drive(body, fields, input, scene);
    if (!self.motion.result) tbx_mover_move(&self, tbx_add(body->velocity, external), start);
    if (self.motion.result && !self.motion.teleported) self.motion.moved = tbx_sub(body->at, start);
    return self.motion;
}
