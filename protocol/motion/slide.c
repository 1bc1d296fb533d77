// Moves a mover along its straight line to the first thing that it meets, turns what is left of its motion
// along that face, and goes on.
#include "motion/mover.h"

#include "motion/wide.h"

enum { MAX_LEGS = 8 };

typedef struct {
    tbx_mover *mover;
    tbx_vec wish;   // what is left of the motion that it asked for
    tbx_vec motion; // that, turned along the last face
    int kept_axis;  // along which a face takes nothing from the motion; -1 to go by the kind of mover
    bool place_only;
    bool may_step_up, turned, wedged;

    // For bounces under gravity
    int64_t time_left; // of the tick, out of TBX_FINE_ONE
    tbx_vec external;  // the part of the tick's motion that is not its velocity
    bool bounced;
} slide;

// Rounding a place can leave it a unit inside a second solid. It then stays where it was.
static void move_unless_in_solid(tbx_mover *self, tbx_vec motion) {
    if (tbx_is_zero(motion)) return;
    self->body->at = tbx_add(self->body->at, motion);
    if (tbx_mover_is_in_solid(self, true)) self->body->at = tbx_sub(self->body->at, motion);
}

static tbx_axis axis_of(const tbx_hit *hit) {
    return hit->normal.x ? TBX_X : TBX_Y;
}

static void move_to_contact(tbx_mover *self, tbx_vec motion, const tbx_hit *hit) {
    tbx_vec part = tbx_times(motion, hit->stop);
    if (tbx_is_flat(hit)) part.on[axis_of(hit)] = tbx_sign(motion.on[axis_of(hit)]) * hit->gap;
    move_unless_in_solid(self, part);
}

static tbx_vec within_reach(const tbx_mover *self, tbx_vec motion) {
    tbx_box box = tbx_mover_box(self);
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
        tbx_fixed room = tbx_max(motion.on[axis] > 0 ? self->reach->max.on[axis] - box.max.on[axis]
                                                     : box.min.on[axis] - self->reach->min.on[axis],
                                 0);
        if (tbx_abs(motion.on[axis]) > room) motion = tbx_scale(motion, room, tbx_abs(motion.on[axis]));
    }
    return motion;
}

// Returns whether anything was in the way.
static bool move_until_hit(tbx_mover *self, tbx_vec motion, tbx_collision *first) {
    if (self->reach) motion = within_reach(self, motion);
    bool hits = tbx_mover_cast(self, motion, first);
    if (hits)
        move_to_contact(self, motion, &first->hit);
    else
        self->body->at = tbx_add(self->body->at, motion);
    return hits;
}

static bool is_level(const tbx_mover *self, tbx_vec normal) {
    return tbx_mover_can_stand_on(self, tbx_xy(normal.x, -tbx_abs(normal.y)));
}

// A walker keeps its x on ground, so that a slope neither slows it nor makes it slide. It keeps its y on a
// steep face, so that it gains no height there. Any other mover keeps the motion that lies along the face.
static int axis_to_keep(const slide *self, tbx_vec normal) {
    if (self->kept_axis >= 0 && tbx_abs(normal.on[!self->kept_axis]) >= TBX_FINE_ONE / 2)
        return self->kept_axis;
    if (!tbx_mover_walks(self->mover)) return -1;
    return is_level(self->mover, normal) ? TBX_X : TBX_Y;
}

static tbx_vec along_face(tbx_vec motion, tbx_vec normal, int kept_axis) {
    tbx_fixed into = -tbx_along(motion, normal);
    if (into <= 0) return motion;
    if (kept_axis < 0 || normal.on[!kept_axis] == 0) return tbx_add(motion, tbx_times(normal, into));
    tbx_fixed across = normal.on[!kept_axis];
    motion.on[!kept_axis] =
        tbx_multiply_divide(motion.on[kept_axis], -tbx_sign(across) * normal.on[kept_axis], tbx_abs(across));
    return motion;
}

// A mover placed exactly on a slanted face has no skin yet, and would catch on the next piece.
static void restore_skin(const slide *self, const tbx_hit *hit) {
    if (tbx_is_flat(hit) || hit->gap >= TBX_SKIN / 2 || hit->stop > 0) return;
    tbx_vec inward = tbx_times(hit->normal, tbx_max(hit->gap, -4 * TBX_SKIN) - TBX_SKIN);
    tbx_collision other;
    move_until_hit(self->mover,
                   tbx_sub(along_face(inward, hit->normal, axis_to_keep(self, hit->normal)), inward), &other);
}

// Takes away the part of its velocity that goes into a face that moves at `velocity`.
static void absorb_velocity(const slide *self, tbx_vec normal, tbx_vec velocity) {
    tbx_body *body = self->mover->body;
    tbx_vec relative = tbx_sub(body->velocity, velocity);
    int kept_axis = axis_to_keep(self, normal);
    if (kept_axis < 0) {
        body->velocity = tbx_add(velocity, along_face(relative, normal, -1));
        body->push = along_face(body->push, normal, -1);
        return;
    }
    tbx_axis axis = !kept_axis;
    if (tbx_sign(relative.on[axis]) == -tbx_sign(normal.on[axis]))
        body->velocity.on[axis] = velocity.on[axis];
    if (tbx_sign(body->push.on[axis]) == -tbx_sign(normal.on[axis])) body->push.on[axis] = 0;
}

// A tick's straight line is a chord of the mover's parabola, and its velocity is the parabola's in the middle
// of the tick. Reflecting that velocity would add energy. This reflects the one at the moment of contact, and
// follows the new parabola for the rest of the tick. Returns whether it bounced.
static bool bounce_in_flight(slide *self, const tbx_hit *hit, int64_t bounciness, bool always) {
    tbx_body *body = self->mover->body;
    tbx_vec normal = hit->normal;
    tbx_fixed gravity = self->mover->fields->gravity, pull = tbx_part(gravity, normal.y);
    tbx_fixed since_middle = tbx_part(gravity, TBX_FINE_ONE / 2 - self->time_left);
    tbx_vec velocity = tbx_add(body->velocity, tbx_xy(0, since_middle));
    tbx_fixed speed = -tbx_along(velocity, normal);
    tbx_fixed rebound = always ? tbx_abs(speed) : tbx_rebound(speed, bounciness, pull);
    if (!always && rebound == 0) return false;
    // A mover let go from rest is half a tick past the top of its parabola. With the chord's sag, this takes
    // away that extra height.
    rebound = tbx_other_leg(rebound, tbx_min(tbx_abs(since_middle), rebound));
    if (tbx_is_flat(hit) && normal.y) self->time_left = 0;

    velocity = tbx_add(velocity, tbx_times(normal, speed + rebound));
    tbx_fixed fall = tbx_part(gravity, self->time_left);
    tbx_vec mean = tbx_add(velocity, tbx_xy(0, fall / 2));
    body->velocity = tbx_add(velocity, tbx_xy(0, fall - gravity / 2));
    // A hop that would end within the tick is a slide.
    if (tbx_along(mean, normal) < 0) {
        mean = along_face(mean, normal, -1);
        body->velocity = tbx_sub(body->velocity, tbx_times(normal, tbx_along(body->velocity, normal)));
    }
    self->external = along_face(self->external, normal, -1);
    self->wish = tbx_times(tbx_add(mean, self->external), self->time_left);
    return true;
}

// Returns whether it bounced.
static bool reflect(slide *self, const tbx_hit *hit, int64_t bounciness, bool always) {
    tbx_body *body = self->mover->body;
    tbx_fixed speed = -tbx_along(body->velocity, hit->normal),
              pull = tbx_part(self->mover->fields->gravity, hit->normal.y);
    tbx_fixed rebound = always ? tbx_abs(speed) : tbx_rebound(speed, bounciness, pull);
    if (!always && rebound == 0) return false;
    body->velocity = tbx_add(body->velocity, tbx_times(hit->normal, speed + rebound));
    // At a flat face it stays flush for the rest of the tick.
    tbx_fixed into = tbx_max(-tbx_along(self->wish, hit->normal), 0);
    if (!tbx_is_flat(hit)) into += into * bounciness / TBX_ONE;
    self->wish = tbx_add(self->wish, tbx_times(hit->normal, into));
    return true;
}

// Returns whether it bounced. A plain reflection adds no energy at an upright wall or a level floor.
static bool bounce(slide *self, const tbx_hit *hit, bool always) {
    tbx_body *body = self->mover->body;
    const tbx_fields *fields = self->mover->fields;
    int64_t bounciness = always ? TBX_ONE : tbx_is_body(fields) ? fields->bounciness : 0;
    bool plain =
        !fields->gravity || (tbx_is_flat(hit) && tbx_sign(hit->normal.y) != tbx_sign(fields->gravity));
    if (!(plain ? reflect : bounce_in_flight)(self, hit, bounciness, always)) return false;
    body->push = along_face(body->push, hit->normal, -1);
    self->motion = self->wish;
    return self->bounced = true;
}

// A bounce counts on falling for the rest of the tick, but a corner or a second face may cut that short. This
// takes away any speed that the actual `fall` does not account for. The tick began with `velocity`.
static void limit_energy(tbx_mover *mover, tbx_vec velocity, tbx_fixed fall) {
    tbx_fixed gravity = mover->fields->gravity;
    tbx_vec half = tbx_xy(0, gravity / 2), before = tbx_sub(velocity, half),
            after = tbx_add(mover->body->velocity, half);
    tbx_wide most = tbx_wide_sum(tbx_dot(before, before), tbx_wide_product(2 * gravity, fall));
    if (tbx_wide_negative(most)) most = (tbx_wide){0, 0};
    if (!tbx_wide_less(most, tbx_dot(after, after))) return;
    tbx_fixed speed = tbx_length(after);
    mover->body->velocity = tbx_sub(tbx_scale(after, tbx_square_root(most, speed), speed), half);
}

static void note_stop(const slide *self, const tbx_collision *collision) {
    tbx_vec normal = collision->hit.normal;
    int kept_axis = axis_to_keep(self, normal);
    if (kept_axis >= 0) normal.on[kept_axis] = 0;
    tbx_motion_stop(&self->mover->motion, tbx_side_facing(normal),
                    collision->obstacle ? collision->obstacle->slot + 1 : tbx_stopper_of(collision->solid));
}

// Changes its velocity. Returns whether it goes on to slide along the face.
static bool react(slide *self, const tbx_collision *collision) {
    tbx_mover *mover = self->mover;
    const tbx_obstacle *obstacle = collision->obstacle;
    note_stop(self, collision);
    // The body solver has already exchanged momentum between the two. What is left goes into the wall behind
    // them.
    if (obstacle && !obstacle->held) return true;
    int64_t response = obstacle ? TBX_SLIDE : collision->solid ? mover->fields->on_wall : mover->on_edge;
    if (response == TBX_DESPAWN) {
        mover->motion.result = TBX_STEP_DESPAWNED;
        self->motion = tbx_xy(0, 0);
        return false;
    }
    if (!obstacle && bounce(self, &collision->hit, response == TBX_BOUNCE)) return false;
    absorb_velocity(self, collision->hit.normal, obstacle ? obstacle->velocity : tbx_xy(0, 0));
    mover->held = true;
    return true;
}

// Climbs a step by moving up, across and down. The result is kept only if the mover ends further on, and on
// ground.
static bool step_up(slide *self, const tbx_hit *wall) {
    tbx_mover *mover = self->mover;
    if (!self->may_step_up || tbx_mover_can_stand_on(mover, wall->normal) ||
        tbx_sign(self->wish.x) != -tbx_sign(wall->normal.x) || self->wish.x == 0)
        return false;
    tbx_vec start = mover->body->at;
    tbx_collision met;
    move_until_hit(mover, tbx_xy(0, -mover->fields->step_height - 2 * TBX_SKIN), &met);
    move_until_hit(mover, tbx_xy(self->wish.x, 0), &met);
    bool lands = move_until_hit(mover, tbx_xy(0, start.y - mover->body->at.y + TBX_SKIN), &met) &&
                 tbx_mover_can_stand_on(mover, met.hit.normal);
    tbx_vec gained = tbx_sub(mover->body->at, start);
    if (!lands || tbx_abs(gained.x) <= 4 * TBX_SKIN) {
        mover->body->at = start;
        return false;
    }
    self->wish.x -= gained.x;
    self->motion = self->wish;
    return self->turned = true;
}

// Two faces in a row that the mover cannot leave make a corner. Its remaining velocity would only press into
// that corner.
static void stop_in_corner(slide *self) {
    tbx_mover *mover = self->mover;
    if (self->place_only || !mover->held) return;
    self->wedged = self->wish.y > 0 && mover->fields->gravity > 0;
    mover->body->velocity = tbx_xy(0, 0);
}

static void run(slide *self) {
    tbx_mover *mover = self->mover;
    tbx_vec last = tbx_xy(0, 0), before_last = last; // the normals of the faces that it is at
    for (int leg = 0; leg < MAX_LEGS && !tbx_is_zero(self->motion); leg++) {
        tbx_collision collision;
        const tbx_hit *hit = &collision.hit;
        tbx_vec start = mover->body->at;
        if (!move_until_hit(mover, self->motion, &collision)) return;
        self->wish = tbx_sub(self->wish, tbx_times(self->wish, hit->stop));
        self->time_left -= tbx_part(self->time_left, hit->stop);
        self->turned |= !tbx_is_flat(hit);
        restore_skin(self, hit);
        if (step_up(self, hit) || (!self->place_only && !react(self, &collision))) continue;

        if (tbx_longer_side(tbx_sub(mover->body->at, start)) > 4 * TBX_SKIN) before_last = tbx_xy(0, 0);
        if (tbx_along(hit->normal, before_last) > TBX_FINE_ONE - TBX_FINE_ONE / 4096) {
            stop_in_corner(self);
            return;
        }
        self->motion = along_face(self->wish, hit->normal, axis_to_keep(self, hit->normal));
        // Two flat faces each block their own axis. Along a slanted face, the whole of `wish` applies again.
        if (tbx_is_flat(hit) && (last.x == 0 || last.y == 0) && !tbx_is_zero(last))
            self->motion = along_face(self->motion, last, -1);
        before_last = last;
        last = hit->normal;
    }
}

// Ground may fall away under a walker: past a crest, down a slope, or down a step.
static void stay_on_ground(slide *self, tbx_vec moved) {
    tbx_mover *mover = self->mover;
    tbx_fixed across = tbx_abs(moved.x),
              step = mover->fields->step_height + tbx_max(-moved.y, 0) + 4 * TBX_SKIN;
    tbx_collision ground;
    // No walkable slope falls by more than 64 times its run; most fall by less than twice.
    tbx_vec down = tbx_xy(0, step + across * (mover->fields->max_slope > 60 * TBX_ONE ? 64 : 2));
    if (!tbx_mover_cast(mover, down, &ground) || !tbx_mover_can_stand_on(mover, ground.hit.normal)) return;
    tbx_fixed drop = tbx_part(down.y, ground.hit.stop);
    if (drop > step && !tbx_mover_can_stand_on(mover, tbx_direction(tbx_xy(drop - step, -across)))) return;
    move_to_contact(mover, down, &ground.hit);
    self->turned |= drop > 0;
    self->wish = tbx_xy(0, 0);
    self->time_left = 0;
    react(self, &ground);
}

void tbx_mover_slide(tbx_mover *self, tbx_vec motion) {
    tbx_body *body = self->body;
    bool walking = body->grounded && self->fields->gravity > 0 && motion.y >= 0 && tbx_mover_walks(self);
    bool follows_ground = walking && (self->near_slopes || self->round || self->fields->step_height);
    slide state = {self,
                   motion,
                   motion,
                   -1,
                   .may_step_up = walking && self->fields->step_height,
                   .time_left = TBX_FINE_ONE,
                   .external = tbx_sub(motion, body->velocity)};
    tbx_vec start = body->at, velocity = body->velocity;
    run(&state);
    if (state.bounced && self->fields->gravity)
        limit_energy(self, velocity, body->at.y - start.y - (motion.y - velocity.y));
    if (follows_ground && !self->motion.result && body->velocity.y >= 0)
        stay_on_ground(&state, tbx_sub(body->at, start));

    // Along a slope, the next step is most likely this one again.
    bool follows_slope = state.turned && self->held && self->fields->gravity;
    tbx_vec next =
        follows_slope ? tbx_sub(body->at, start) : tbx_add(motion, tbx_sub(body->velocity, velocity));
    for (tbx_axis axis = TBX_X; axis <= TBX_Y && !follows_slope; axis++)
        if (self->motion.stopped >> 2 * axis & 3) next.on[axis] = body->velocity.on[axis];
    self->motion.step_velocity = tbx_add(self->motion.step_velocity, next);

    bool was_stopped_below = self->motion.stopped >> TBX_SIDE_BOTTOM;
    bool is_leaving = body->velocity.y < 0 && !(self->round && self->held && was_stopped_below);
    body->grounded = state.wedged || ((self->fields->gravity > 0 || was_stopped_below) && !is_leaving &&
                                      tbx_mover_has_ground(self, false));
}

void tbx_mover_slide_along(tbx_mover *self, tbx_axis axis, tbx_fixed distance) {
    tbx_vec motion = tbx_on_axis(axis, distance);
    run(&(slide){self, motion, motion, (int)axis, .place_only = true});
}

void tbx_mover_nudge(tbx_mover *self, tbx_vec motion) {
    run(&(slide){self, motion, motion, -1, .place_only = true});
}
