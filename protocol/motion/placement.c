#include "motion/placement.h"

#include "motion/depenetrate.h"
#include "motion/mover.h"
#include "motion/wide.h"

// Pushes a circle out directly. The search for a free place uses its box, which would make it jump away from
// a corner that it only grazes.
static bool push_circle_out(tbx_mover *self) {
    tbx_vec start = self->body->at;
    for (int tries = 0; tries < 4 && tbx_mover_is_in_solid(self, true); tries++) {
        tbx_convex shape = tbx_mover_shape(self);
        tbx_vec push = tbx_xy(0, 0);
        TBX_EACH (const tbx_solid *, solid, &self->scene->nearby) {
            if ((*solid)->one_way || (*solid)->after_exit || (*solid)->slanted) continue;
            tbx_convex other = tbx_convex_of(self->scene, *solid, true);
            tbx_vec normal;
            tbx_fixed depth = -tbx_separation(&shape, &other, &normal);
            if (depth > 0 && depth < self->fields->radius)
                push = tbx_add(push, tbx_times(normal, depth + TBX_SKIN));
        }
        tbx_mover_nudge(self, push);
    }
    if (!tbx_mover_is_in_solid(self, true)) return true;
    self->body->at = start;
    return false;
}

bool tbx_mover_get_out(tbx_mover *self, bool has_side) {
    tbx_scene *scene = self->scene;
    if (scene->version >= 2 && self->fields->on_wall == TBX_DESPAWN &&
        tbx_mover_is_in_solid(self, has_side)) {
        self->motion.result = TBX_STEP_DESPAWNED;
        return false;
    }
    if (has_side && self->round && push_circle_out(self)) return true;
    tbx_convex from = tbx_mover_shape(self);
    self->motion.teleported = true;
    self->reach = NULL;
    if (!tbx_depenetrate(scene, &self->body->at, tbx_size_of(self->fields),
                         has_side && scene->version >= 2 ? &from : NULL))
        self->motion.result = TBX_STEP_CRUSHED;
    tbx_mover_gather(self, tbx_mover_box(self));
    return !self->motion.result;
}

static void find_footing(tbx_mover *self) {
    tbx_body *body = self->body;
    bool by_axis = self->scene->walls->trapezoids.count == 0 && !self->round;
    body->grounded =
        self->fields->gravity > 0 && body->velocity.y >= 0 &&
        (by_axis ? tbx_mover_measure(self, TBX_Y, 1, false).cut_short : tbx_mover_has_ground(self, false));
}

static bool is_past_edge(const tbx_mover *self) {
    tbx_box box = tbx_mover_box(self);
    return (self->on_edge == TBX_SLIDE || self->on_edge == TBX_BOUNCE) &&
           !tbx_box_contains(&self->scene->bounds, &box);
}

tbx_step_result tbx_settle(tbx_body *body, const tbx_fields *fields, tbx_scene *scene) {
    if (fields->path) body->at = tbx_path_place(scene->paths, fields, scene->clock);
    tbx_mover self = tbx_mover_of(body, fields, scene);
    if (fields->path || !self.meets_solids) return TBX_STEP_ALIVE;
    tbx_mover_gather(&self, tbx_mover_box(&self));
    if ((!is_past_edge(&self) && !tbx_mover_is_in_solid(&self, false)) || tbx_mover_get_out(&self, false))
        find_footing(&self);
    return self.motion.result;
}

// A box that grows keeps its feet on its floor, even a one-way floor.
static bool is_on_floor(const tbx_fields *fields, tbx_scene *scene, tbx_box box) {
    tbx_fields resized = *fields;
    resized.w = box.max.x - box.min.x;
    resized.h = box.max.y - box.min.y;
    resized.radius = fields->radius && resized.w == resized.h ? resized.w / 2 : 0;
    tbx_mover probe = tbx_mover_of(&(tbx_body){.at = box.min}, &resized, scene);
    return fields->gravity > 0 && tbx_mover_has_ground(&probe, false);
}

// The way out of the solid, or the edge, that a circle is deepest in. It is zero where the circle is free. A
// one-way platform counts if it is below `standing`, the circle's earlier shape, which may be NULL.
static tbx_vec deepest_push(tbx_mover *self, const tbx_convex *standing) {
    tbx_convex shape = tbx_mover_shape(self);
    tbx_vec push = tbx_xy(0, 0), centre = tbx_box_centre(shape.box);
    const tbx_box *bounds = &self->scene->bounds;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y && is_past_edge(self); axis++)
        push.on[axis] = tbx_max(bounds->min.on[axis] - shape.box.min.on[axis], 0) -
                        tbx_max(shape.box.max.on[axis] - bounds->max.on[axis], 0);
    tbx_fixed deepest = tbx_length(push);
    tbx_mover_gather(self, shape.box);
    TBX_EACH (const tbx_solid *, solid, &self->scene->nearby) {
        tbx_convex other = tbx_convex_of(self->scene, *solid, true);
        if ((*solid)->after_exit || !tbx_convex_overlap(&shape, &other)) continue;
        tbx_vec away = tbx_offset_from(&other, centre);
        if ((*solid)->one_way && (!standing || away.y >= 0 || tbx_convex_overlap(standing, &other))) continue;
        tbx_fixed depth = tbx_max(self->fields->radius - tbx_length(away), 0) + TBX_SKIN;
        if (depth <= deepest) continue;
        deepest = depth;
        push = tbx_times(tbx_is_zero(away) ? tbx_xy(0, -TBX_FINE_ONE) : tbx_direction(away), depth);
    }
    return push;
}

// Finds room for a resized circle, which can fit where its box does not. A circle that fits in `before` moves
// until the new one is free about the same centre, so it crosses no solid. The new one then moves back
// towards the place that was asked for.
static bool refit_circle(tbx_mover *self, tbx_box before, bool on_floor) {
    enum { MAX_PUSHES = 32 };
    tbx_fields small = *self->fields;
    small.radius = tbx_min(small.w, tbx_min(before.max.x - before.min.x, before.max.y - before.min.y)) / 2;
    small.w = small.h = 2 * small.radius;
    small.gravity = 0;
    tbx_body body = {.at = tbx_sub(tbx_box_centre(before), tbx_xy(small.radius, small.radius))};
    tbx_mover scout = tbx_mover_of(&body, &small, self->scene);
    tbx_convex old = tbx_mover_shape(&scout);
    const tbx_convex *standing = on_floor ? &old : NULL;
    if (tbx_is_zero(deepest_push(self, standing))) return true;

    tbx_vec asked = self->body->at;
    tbx_fixed growth = self->fields->radius - small.radius;
    for (int count = 0; count < MAX_PUSHES; count++) {
        self->body->at = tbx_sub(body.at, tbx_xy(growth, growth));
        tbx_vec push = deepest_push(self, standing);
        if (tbx_is_zero(push)) {
            tbx_mover_nudge(self, tbx_sub(asked, self->body->at));
            return true;
        }
        // Going half as far again gets it out of a narrow valley in a few pushes.
        tbx_mover_gather(&scout, tbx_mover_box(&scout));
        tbx_mover_nudge(&scout, tbx_scale(push, 3, 2));
    }
    self->body->at = asked;
    return false;
}

// A box that widens on a one-way slope gets a corner under it, and would fall through. This sets it down from
// above.
static void lift_onto_one_way_slope(tbx_mover *self, tbx_fixed widening) {
    tbx_vec start = self->body->at, down = tbx_xy(0, 2 * widening);
    tbx_collision ground;
    self->body->at = tbx_sub(start, down);
    bool lands =
        tbx_mover_cast(self, down, &ground) && ground.solid && ground.solid->one_way && ground.solid->slanted;
    self->body->at = lands ? tbx_add(self->body->at, tbx_times(down, ground.hit.stop)) : start;
}

bool tbx_refit(tbx_body *body, const tbx_fields *fields, tbx_scene *scene, tbx_box before) {
    tbx_mover self = tbx_mover_of(body, fields, scene);
    if (fields->path || !self.meets_solids) return true;
    tbx_vec asked = body->at, size = tbx_size_of(fields);
    bool resized = !tbx_same(size, tbx_sub(before.max, before.min));
    bool keeps_feet = resized && asked.y <= before.min.y && asked.y + size.y > before.max.y &&
                      is_on_floor(fields, scene, before);
    if (keeps_feet) body->at.y = before.max.y - size.y;
    tbx_fixed widening = size.x - (before.max.x - before.min.x);
    if (!self.round && widening > 0 && is_on_floor(fields, scene, before))
        lift_onto_one_way_slope(&self, widening);
    bool fits = resized && self.round && refit_circle(&self, before, keeps_feet);
    tbx_mover_gather(&self, tbx_mover_box(&self));
    if (!fits && (is_past_edge(&self) || tbx_mover_is_in_solid(&self, true)) &&
        !tbx_depenetrate(scene, &body->at, size, &(tbx_convex){before, self.round && !resized})) {
        body->at = asked;
        return false;
    }
    tbx_mover_gather(&self, tbx_mover_box(&self));
    find_footing(&self);
    return true;
}

tbx_vec tbx_reach(const tbx_body *body, const tbx_fields *fields, tbx_scene *scene, tbx_vec motion) {
    tbx_body scout = {.at = body->at};
    tbx_fields sliding = *fields;
    tbx_mover self = tbx_mover_of(&scout, fields, scene);
    // Only the final position matters, so the mover neither bounces nor despawns.
    sliding.on_wall = TBX_SLIDE;
    sliding.bounciness = 0;
    self.fields = &sliding;
    if (self.on_edge != TBX_WRAP) self.on_edge = TBX_SLIDE;
    tbx_mover_gather(&self, tbx_box_swept(tbx_mover_box(&self), motion));
    tbx_mover_move_among_solids(&self, motion);
    self.fields = fields;
    if (self.on_edge == TBX_WRAP) tbx_mover_wrap(&self);
    return scout.at;
}
