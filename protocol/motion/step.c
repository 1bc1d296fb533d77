#include "motion/step.h"

#include "motion/steer.h"
#include "motion/wide.h"

typedef struct {
    tbx_body *body;
    const tbx_fields *fields;
    tbx_scene *scene;
    tbx_motion motion;
    int64_t on_edge;
    bool meets_solids;
    bool dropping; // through one-way platforms
} mover;

typedef struct {
    tbx_fixed distance;
    const tbx_solid *solid; // NULL for the world's edge
    bool cut_short;
} travel;

static mover mover_of(tbx_body *body, const tbx_fields *fields, tbx_scene *scene) {
    int64_t as_wall = fields->on_wall == TBX_PASS ? TBX_SLIDE : fields->on_wall;
    return (mover){.body = body,
                   .fields = fields,
                   .scene = scene,
                   .on_edge = fields->on_edge == TBX_AS_WALL ? as_wall : fields->on_edge,
                   .meets_solids = fields->on_wall != TBX_PASS && !fields->solid};
}

static tbx_box box_of(const mover *self) {
    return tbx_box_at(self->body->at, tbx_size_of(self->fields));
}

static void gather(mover *self, tbx_vec motion) {
    if (self->meets_solids)
        tbx_scene_gather(self->scene, tbx_box_swept(box_of(self), motion));
    else
        self->scene->nearby.count = 0;
}

// Solids move along x and then along y. This is where one was just before its move along `axis`.
static tbx_box before_move(const tbx_solid *solid, tbx_axis axis) {
    tbx_vec undone = tbx_xy(axis == TBX_X ? solid->moved.x : 0, solid->moved.y);
    return (tbx_box){tbx_sub(solid->box.min, undone), tbx_sub(solid->box.max, undone)};
}

static tbx_fixed gap_ahead(const tbx_box *box, const tbx_box *other, tbx_axis axis, bool forward) {
    return forward ? other->min.on[axis] - box->max.on[axis] : box->min.on[axis] - other->max.on[axis];
}

static bool holds_up(const mover *self, const tbx_solid *solid) {
    return !solid->one_way || !self->dropping;
}

// How far it can go along an axis, among the gathered solids. While solids are moving it (`shoved`), only
// those that began ahead of it can stop it: a fast pusher may have ended ahead too.
static travel measure(const mover *self, tbx_axis axis, tbx_fixed distance, bool shoved) {
    tbx_box box = box_of(self);
    bool forward = distance > 0, downward = forward && axis == TBX_Y;
    travel way = {tbx_abs(distance), NULL, false};
    if (self->on_edge != TBX_WRAP) {
        const tbx_box *bounds = &self->scene->bounds;
        tbx_fixed gap =
            forward ? bounds->max.on[axis] - box.max.on[axis] : box.min.on[axis] - bounds->min.on[axis];
        if (tbx_max(gap, 0) < way.distance) way = (travel){tbx_max(gap, 0), NULL, true};
    }
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_box start = shoved ? before_move(solid, axis) : solid->box;
        if (solid->one_way && !(downward && holds_up(self, solid))) continue;
        if (!tbx_overlap_on(&box, &start, !axis) || gap_ahead(&box, &start, axis, forward) < 0) continue;
        tbx_fixed gap = tbx_max(gap_ahead(&box, &solid->box, axis, forward), 0);
        bool wins_tie = way.cut_short && gap == way.distance && (!way.solid || solid->id > way.solid->id);
        if (gap < way.distance || wins_tie) way = (travel){gap, solid, true};
    }
    if (!forward) way.distance = -way.distance;
    return way;
}

// The motion of the gathered solid that it stood on before they moved. Of several, the one that rises most.
static tbx_vec ride(const mover *self) {
    if (self->fields->gravity <= 0 || self->body->velocity.y < 0) return tbx_xy(0, 0);
    tbx_box box = box_of(self);
    const tbx_solid *best = NULL;
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_box start = before_move(solid, TBX_X);
        if (tbx_is_zero(solid->moved) || !holds_up(self, solid)) continue;
        if (start.min.y != box.max.y || !tbx_overlap_on(&box, &start, TBX_X)) continue;
        if (!best || solid->moved.y < best->moved.y ||
            (solid->moved.y == best->moved.y && solid->id > best->id))
            best = solid;
    }
    return best ? best->moved : tbx_xy(0, 0);
}

typedef struct {
    tbx_fixed least, most; // the motion that gets it out of the way of every full solid
    tbx_fixed lifted;      // by a one-way platform, which gives way and does not crush
} pressure;

static pressure pressure_on(const mover *self, tbx_axis axis) {
    tbx_box box = box_of(self);
    pressure on = {INT64_MIN, INT64_MAX, INT64_MAX};
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_box start = before_move(solid, axis);
        bool forward = solid->moved.on[axis] > 0;
        if (!tbx_overlap_on(&box, &start, !axis) || gap_ahead(&start, &box, axis, forward) < 0) continue;
        tbx_fixed depth = -gap_ahead(&solid->box, &box, axis, forward);
        if (depth <= 0) continue;
        if (!solid->one_way && forward)
            on.least = tbx_max(on.least, depth);
        else if (!solid->one_way)
            on.most = tbx_min(on.most, -depth);
        else if (axis == TBX_Y && !forward && holds_up(self, solid))
            on.lifted = tbx_min(on.lifted, -depth);
    }
    return on;
}

static void shove(mover *self, tbx_axis axis, tbx_fixed carried) {
    pressure on = pressure_on(self, axis);
    bool pressed = on.least > 0 || on.most < 0;
    if ((pressed || on.lifted < 0) && self->fields->on_wall == TBX_DESPAWN) {
        self->motion.result = TBX_STEP_DESPAWNED;
        return;
    }
    tbx_vec wanted = {{0, 0}};
    if (on.least <= on.most) wanted.on[axis] = tbx_clamp(tbx_min(carried, on.lifted), on.least, on.most);
    gather(self, wanted);
    travel way = measure(self, axis, wanted.on[axis], true);
    self->body->at.on[axis] += way.distance;
    self->motion.step_velocity.on[axis] = way.cut_short ? 0 : way.distance;
    if (way.distance >= on.least && way.distance <= on.most) return;
    bool off_edge = way.cut_short && !way.solid && self->on_edge == TBX_DESPAWN;
    self->motion.result = off_edge ? TBX_STEP_DESPAWNED : TBX_STEP_CRUSHED;
}

static void yield_to_solids(mover *self) {
    gather(self, tbx_xy(0, 0));
    tbx_vec carried = ride(self);
    shove(self, TBX_X, carried.x);
    // A rising platform pushes, so only a sinking one needs to carry.
    if (!self->motion.result) shove(self, TBX_Y, tbx_max(carried.y, 0));
}

static bool is_misplaced(const mover *self) {
    if (!self->meets_solids) return false;
    tbx_box box = box_of(self);
    return tbx_scene_blocks(self->scene, &box);
}

static bool make_room(mover *self) {
    self->motion.teleported = true;
    return tbx_depenetrate(self->scene, &self->body->at, tbx_size_of(self->fields));
}

static void advance(mover *self, tbx_axis axis, tbx_fixed external) {
    tbx_body *body = self->body;
    tbx_fixed *velocity = &body->velocity.on[axis], distance = *velocity + external;
    if (distance == 0) return;
    travel way = measure(self, axis, distance, false);
    body->at.on[axis] += way.distance;
    if (!way.cut_short) {
        self->motion.step_velocity.on[axis] += distance;
        return;
    }
    self->motion.stopped |= (uint8_t)(1U << (2 * axis + (distance > 0)));
    self->motion.stopper[axis] = way.solid;
    int64_t response = way.solid ? self->fields->on_wall : self->on_edge;
    if (response == TBX_DESPAWN) self->motion.result = TBX_STEP_DESPAWNED;
    *velocity = response == TBX_BOUNCE ? -tbx_sign(distance) * tbx_abs(*velocity) : 0;
    body->push.on[axis] = 0;
    self->motion.step_velocity.on[axis] += *velocity;
}

// It wraps as its centre crosses the edge, so both directions are alike and a lap is one world long.
static void wrap(mover *self) {
    tbx_vec centre = tbx_box_centre(box_of(self)), start = self->body->at;
    const tbx_box *bounds = &self->scene->bounds;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
        tbx_fixed lap = bounds->max.on[axis] - bounds->min.on[axis],
                  along = centre.on[axis] - bounds->min.on[axis];
        if (along < 0 || along > lap) self->body->at.on[axis] += (along % lap + lap) % lap - along;
    }
    if (tbx_same(start, self->body->at)) return;
    self->motion.teleported = true;
    gather(self, tbx_xy(0, 0));
    if (is_misplaced(self) && !make_room(self)) self->motion.result = TBX_STEP_CRUSHED;
}

static void find_footing(mover *self) {
    bool pulled_down = self->fields->gravity > 0 || self->motion.stopped >> TBX_SIDE_BOTTOM;
    self->body->grounded =
        pulled_down && self->body->velocity.y >= 0 && measure(self, TBX_Y, 1, false).cut_short;
}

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
    return !(fields->control | fields->gravity | fields->friction | fields->facing | fields->max_fall) &&
           tbx_max(tbx_abs(body->velocity.x), tbx_abs(body->velocity.y)) <= max_speed;
}

// Sets the velocity, and returns the motion that it is lent besides.
static inline tbx_vec drive(tbx_body *body, const tbx_fields *fields, const tbx_input *input,
                            const tbx_scene *scene) {
    if (!keeps_velocity(body, fields, scene->max_speed)) tbx_steer(body, fields, input, scene->max_speed);
    return take_external_motion(body);
}

static void move(mover *self, tbx_vec external, tbx_vec *start) {
    tbx_body *body = self->body;
    tbx_vec motion = tbx_add(body->velocity, external);
    gather(self, motion);
    if (is_misplaced(self)) {
        if (!make_room(self)) {
            self->motion.result = TBX_STEP_CRUSHED;
            return;
        }
        *start = body->at;
        gather(self, motion);
    }
    advance(self, TBX_X, external.x);
    advance(self, TBX_Y, external.y);
    find_footing(self);
}

static tbx_motion patrol(tbx_body *body, const tbx_fields *fields, const tbx_scene *scene) {
    const tbx_path *path = &scene->paths->items[fields->path - 1];
    tbx_vec place = tbx_path_place(path, fields->loop, fields->speed, scene->clock);
    tbx_vec moved = tbx_sub(place, body->at);
    body->at = place;
    // Further than its speed allows: a rule changed the speed, or moved it off its path.
    if (tbx_max(tbx_abs(moved.x), tbx_abs(moved.y)) > fields->speed + TBX_PX)
        return (tbx_motion){.teleported = true};
    body->velocity = moved;
    if (fields->facing && !tbx_is_zero(moved)) body->heading = tbx_scale(moved, TBX_ONE, tbx_length(moved));
    return (tbx_motion){.moved = moved, .step_velocity = moved};
}

static bool is_in_the_open(const tbx_scene *scene, const tbx_box *way) {
    const tbx_box *bounds = &scene->bounds;
    return way->min.x > bounds->min.x && way->min.y > bounds->min.y && way->max.x < bounds->max.x &&
           way->max.y < bounds->max.y && tbx_scene_is_clear(scene, way);
}

tbx_motion tbx_step(tbx_body *body, const tbx_fields *fields, const tbx_input *input, tbx_scene *scene) {
    if (fields->path) return patrol(body, fields, scene);
    tbx_vec start = body->at, external = tbx_xy(0, 0);
    bool solids_move = scene->solids.moving;
    if (!solids_move) {
        // Most steps meet nothing, and this is all that the rest would come to.
        external = drive(body, fields, input, scene);
        tbx_vec motion = tbx_add(body->velocity, external);
        tbx_box way = tbx_box_swept(tbx_box_at(start, tbx_size_of(fields)), motion);
        if (is_in_the_open(scene, &way)) {
            body->at = tbx_add(start, motion);
            body->grounded = false;
            return (tbx_motion){.moved = motion, .step_velocity = motion};
        }
    }

    mover self = mover_of(body, fields, scene);
    self.dropping = fields->drop_through && input->move_y > TBX_ONE / 2;
    if (solids_move && self.meets_solids) yield_to_solids(&self);
    if (!self.motion.result) move(&self, solids_move ? drive(body, fields, input, scene) : external, &start);
    tbx_vec end = body->at;
    if (!self.motion.result && self.on_edge == TBX_WRAP) wrap(&self);
    if (tbx_same(end, body->at)) self.motion.moved = tbx_sub(end, start);
    return self.motion;
}

bool tbx_settle(tbx_body *body, const tbx_fields *fields, tbx_scene *scene) {
    if (fields->path) {
        body->at =
            tbx_path_place(&scene->paths->items[fields->path - 1], fields->loop, fields->speed, scene->clock);
        return true;
    }
    mover self = mover_of(body, fields, scene);
    if (!self.meets_solids) return true;
    tbx_box box = box_of(&self), *bounds = &scene->bounds;
    bool outside = box.min.x < bounds->min.x || box.min.y < bounds->min.y || box.max.x > bounds->max.x ||
                   box.max.y > bounds->max.y;
    bool confined = self.on_edge == TBX_SLIDE || self.on_edge == TBX_BOUNCE;
    gather(&self, tbx_xy(0, 0));
    if ((outside && confined) || is_misplaced(&self)) {
        if (!make_room(&self)) return false;
        gather(&self, tbx_xy(0, 0));
    }
    find_footing(&self);
    return true;
}

tbx_vec tbx_reach(const tbx_body *body, const tbx_fields *fields, tbx_scene *scene, tbx_vec motion) {
    tbx_body scout = *body;
    mover self = mover_of(&scout, fields, scene);
    gather(&self, motion);
    scout.at.x += measure(&self, TBX_X, motion.x, false).distance;
    scout.at.y += measure(&self, TBX_Y, motion.y, false).distance;
    if (self.on_edge == TBX_WRAP) wrap(&self);
    return scout.at;
}
