#include "motion/sweep.h"

#include "motion/wide.h"

enum { ROUNDING = 8 };     // a mover this far under a slanted face is on it
#define LIP (2 * TBX_SKIN) // a flat face this low, at the end of a slanted one, counts as part of that

// The share of a motion during which a point is behind each of some faces.
typedef struct {
    int64_t enter, leave;
    bool missed;
} interval;

static int64_t time_to(tbx_fixed distance, tbx_fixed speed) {
    if (distance <= 0) return 0;
    return distance >= speed ? TBX_FINE_ONE : tbx_multiply_divide(distance, TBX_FINE_ONE, speed);
}

// The point starts `distance` in front of a face, and closes on it by `speed`. Returns when it goes behind,
// or -1 if it starts there.
static int64_t clip(interval *inside, tbx_fixed distance, tbx_fixed speed) {
    if (distance < 0) {
        if (speed < distance) inside->leave = tbx_min(inside->leave, time_to(-distance, -speed));
        return -1;
    }
    inside->missed |= distance >= speed;
    int64_t time = inside->missed ? TBX_FINE_ONE : time_to(distance, speed);
    inside->enter = tbx_max(inside->enter, time);
    return time;
}

// A slanted face is met at half the skin. From closer than that, any approach but a rounding error meets it.
static int64_t clip_slanted(interval *inside, tbx_fixed distance, tbx_fixed speed) {
    if (distance < -ROUNDING) return clip(inside, distance, speed);
    return clip(inside, tbx_max(distance - TBX_SKIN / 2, tbx_min(distance + ROUNDING, 2)), speed);
}

static bool is_entered(const interval *inside) {
    return !inside->missed && inside->enter >= 0 && inside->enter < inside->leave;
}

static tbx_hit flat_hit(int64_t time, tbx_axis axis, tbx_fixed motion, tbx_fixed gap) {
    return (tbx_hit){time, time, TBX_FACE_FLAT, tbx_on_axis(axis, -tbx_sign(motion) * TBX_FINE_ONE), gap};
}

static tbx_hit slanted_hit(int64_t time, tbx_vec normal, tbx_fixed distance, tbx_fixed speed) {
    int64_t stop = distance > TBX_SKIN + ROUNDING ? tbx_min(time_to(distance - TBX_SKIN, speed), time) : 0;
    return (tbx_hit){time, stop, TBX_FACE_SLANTED, normal, distance};
}

typedef struct {
    const tbx_vec *ends;
    tbx_vec normal;
} edge;

static edge edge_of(const tbx_trapezoid *trapezoid, int is_bottom) {
    return is_bottom ? (edge){trapezoid->bottom, trapezoid->down} : (edge){trapezoid->top, trapezoid->up};
}

static tbx_fixed box_to_edge(const tbx_box *box, edge face) {
    tbx_vec corner =
        tbx_xy(face.normal.x < 0 ? box->max.x : box->min.x, face.normal.y < 0 ? box->max.y : box->min.y);
    return tbx_along(tbx_sub(corner, face.ends[0]), face.normal);
}

static tbx_hit clip_box(interval *inside, const tbx_box *box, tbx_vec motion, const tbx_box *other) {
    tbx_hit hit = {.time = -1};
    for (tbx_axis axis = TBX_X; axis <= TBX_Y && !inside->missed; axis++) {
        tbx_fixed before = other->min.on[axis] - box->max.on[axis],
                  after = box->min.on[axis] - other->max.on[axis];
        int64_t time = tbx_max(clip(inside, before, motion.on[axis]), clip(inside, after, -motion.on[axis]));
        if (time < hit.time || time < 0) continue;
        // Corner to corner, x goes first, so it is y that is stopped.
        bool is_corner = time == hit.time;
        hit = flat_hit(time, axis, motion.on[axis], tbx_max(before, after));
        if (is_corner) hit.face = TBX_FACE_FLAT_CORNER;
    }
    return hit;
}

static bool sweep_box(const tbx_box *box, tbx_vec motion, const tbx_convex *other, tbx_hit *hit) {
    interval inside = {-1, TBX_FINE_ONE};
    *hit = clip_box(&inside, box, motion, &other->box);
    for (int side = 0; other->trapezoid && side < 2 && !inside.missed; side++) {
        edge face = edge_of(other->trapezoid, side);
        if (face.normal.x == 0) continue;
        tbx_fixed distance = box_to_edge(box, face), speed = -tbx_along(motion, face.normal);
        int64_t time = clip_slanted(&inside, distance, speed);
        bool is_lip = hit->time >= 0 && tbx_is_flat(hit) && distance - tbx_part(speed, hit->time) >= -LIP &&
                      tbx_along(hit->normal, face.normal) > 0;
        if (time > hit->time || is_lip) *hit = slanted_hit(inside.enter, face.normal, distance, speed);
    }
    return is_entered(&inside);
}

typedef struct {
    tbx_vec centre, motion;
    tbx_fixed radius;
    tbx_vec direction; // of the motion, with its length; worked out on first use
    tbx_fixed length;
    tbx_hit *hit;
    bool found;
} circle_sweep;

static void offer(circle_sweep *self, tbx_hit hit) {
    if (!self->found || tbx_hit_is_before(&hit, self->hit)) *self->hit = hit;
    self->found = true;
}

static void sweep_to_point(circle_sweep *self, tbx_vec point) {
    tbx_vec away = tbx_sub(self->centre, point);
    if (tbx_abs(away.x) - tbx_abs(self->motion.x) >= self->radius ||
        tbx_abs(away.y) - tbx_abs(self->motion.y) >= self->radius ||
        !tbx_wide_negative(tbx_dot(away, self->motion)))
        return;
    tbx_vec end = tbx_add(away, self->motion);
    bool ends_inside = tbx_wide_less(tbx_dot(end, end), tbx_wide_product(self->radius, self->radius));
    if (!ends_inside && tbx_wide_negative(tbx_dot(end, self->motion))) return;
    if (!self->length) {
        self->direction = tbx_direction(self->motion);
        self->length = tbx_along(self->motion, self->direction);
    }
    tbx_fixed ahead = -tbx_along(away, self->direction),
              aside = tbx_abs(tbx_along(away, tbx_xy(self->direction.y, -self->direction.x)));
    if (!ends_inside && aside >= self->radius - ROUNDING) return;
    aside = tbx_min(aside, self->radius);
    int64_t time =
        tbx_min(time_to(ahead - tbx_other_leg(self->radius, aside), self->length), TBX_FINE_ONE - 1);
    tbx_fixed clear = ahead - tbx_other_leg(self->radius + TBX_SKIN, aside);
    int64_t stop = clear > ROUNDING ? tbx_min(time_to(clear, self->length), time) : 0;
    tbx_vec contact = tbx_add(away, tbx_times(self->motion, stop));
    tbx_vec normal = tbx_direction(tbx_is_zero(contact) ? tbx_negate(self->motion) : contact);
    offer(self, (tbx_hit){time, stop, TBX_FACE_CURVED, normal, tbx_along(away, normal) - self->radius});
}

static void sweep_to_edge(circle_sweep *self, tbx_vec from, tbx_vec to, tbx_vec normal) {
    tbx_vec tangent = tbx_xy(-normal.y, normal.x);
    tbx_fixed distance = tbx_along(tbx_sub(self->centre, from), normal) - self->radius,
              speed = -tbx_along(self->motion, normal);
    bool flat = normal.x == 0 || normal.y == 0;
    if (speed <= 0 || distance < (flat ? 0 : -ROUNDING)) return;
    interval inside = {-1, TBX_FINE_ONE};
    (flat ? clip : clip_slanted)(&inside, distance, speed);
    if (inside.missed) return;
    tbx_fixed first = tbx_along(tbx_sub(from, self->centre), tangent),
              last = tbx_along(tbx_sub(to, self->centre), tangent), along = tbx_along(self->motion, tangent);
    int64_t meets_at = inside.enter;
    clip(&inside, tbx_min(first, last) - 1, along);
    clip(&inside, -tbx_max(first, last) - 1, -along);
    // A mover that comes from the side and behind the face has either hit the edge's end first, or passed it.
    if (!is_entered(&inside) ||
        (inside.enter > meets_at && (flat || distance - tbx_part(speed, inside.enter) < -ROUNDING)))
        return;
    tbx_axis axis = normal.x ? TBX_X : TBX_Y;
    offer(self, flat ? flat_hit(inside.enter, axis, self->motion.on[axis], distance)
                     : slanted_hit(inside.enter, normal, distance, speed));
}

static tbx_trapezoid as_trapezoid(const tbx_convex *shape) {
    const tbx_box *box = &shape->box;
    if (shape->trapezoid) return *shape->trapezoid;
    return (tbx_trapezoid){{box->min, tbx_xy(box->max.x, box->min.y)},
                           {tbx_xy(box->min.x, box->max.y), box->max},
                           tbx_xy(0, -TBX_FINE_ONE),
                           tbx_xy(0, TBX_FINE_ONE)};
}

static tbx_fixed radius_of(const tbx_convex *circle) {
    return (circle->box.max.x - circle->box.min.x) / 2;
}

static tbx_vec centre_of(const tbx_convex *circle) {
    return tbx_add(circle->box.min, tbx_xy(radius_of(circle), radius_of(circle)));
}

static bool sweep_circle(const tbx_convex *circle, tbx_vec motion, const tbx_convex *other, tbx_hit *hit) {
    circle_sweep self = {centre_of(circle), motion, radius_of(circle), .hit = hit};
    if (other->round) {
        self.radius += radius_of(other);
        sweep_to_point(&self, centre_of(other));
        return self.found;
    }
    tbx_trapezoid piece = as_trapezoid(other);
    sweep_to_edge(&self, piece.top[0], piece.top[1], piece.up);
    sweep_to_edge(&self, piece.bottom[0], piece.bottom[1], piece.down);
    for (int end = 0; end < 2; end++) {
        sweep_to_edge(&self, piece.top[end], piece.bottom[end],
                      tbx_xy(end ? TBX_FINE_ONE : -TBX_FINE_ONE, 0));
        sweep_to_point(&self, piece.top[end]);
        sweep_to_point(&self, piece.bottom[end]);
    }
    return self.found;
}

static bool is_within(tbx_vec a, tbx_vec b, tbx_fixed distance) {
    tbx_vec gap = tbx_sub(a, b);
    return tbx_wide_less(tbx_dot(gap, gap), tbx_wide_product(distance, distance));
}

static bool circle_overlaps_trapezoid(tbx_vec centre, tbx_fixed radius, const tbx_trapezoid *piece) {
    bool inside = centre.x >= piece->top[0].x && centre.x <= piece->top[1].x;
    for (int side = 0; side < 2; side++) {
        edge face = edge_of(piece, side);
        tbx_vec tangent = tbx_xy(-face.normal.y, face.normal.x);
        tbx_fixed distance = tbx_along(tbx_sub(centre, face.ends[0]), face.normal);
        if (distance >= radius - (face.normal.x ? ROUNDING : 0)) return false;
        inside &= distance <= 0;
        bool faces_it = tbx_sign(tbx_along(tbx_sub(face.ends[0], centre), tangent)) !=
                        tbx_sign(tbx_along(tbx_sub(face.ends[1], centre), tangent));
        if (faces_it && distance > -radius) return true;
        tbx_vec upright =
            tbx_xy(piece->top[side].x, tbx_clamp(centre.y, piece->top[side].y, piece->bottom[side].y));
        if (is_within(centre, upright, radius)) return true;
    }
    return inside;
}

static tbx_vec nearest_in(const tbx_box *box, tbx_vec point) {
    return tbx_xy(tbx_clamp(point.x, box->min.x, box->max.x), tbx_clamp(point.y, box->min.y, box->max.y));
}

bool tbx_convex_overlap(const tbx_convex *mover, const tbx_convex *other) {
    if (!tbx_overlap(&mover->box, &other->box)) return false;
    if (mover->round && other->round)
        return is_within(centre_of(mover), centre_of(other), radius_of(mover) + radius_of(other));
    if (mover->round && other->trapezoid)
        return circle_overlaps_trapezoid(centre_of(mover), radius_of(mover), other->trapezoid);
    if (mover->round || other->round) {
        const tbx_convex *circle = mover->round ? mover : other, *box = mover->round ? other : mover;
        return is_within(centre_of(circle), nearest_in(&box->box, centre_of(circle)), radius_of(circle));
    }
    for (int side = 0; other->trapezoid && side < 2; side++) {
        edge face = edge_of(other->trapezoid, side);
        if (face.normal.x && box_to_edge(&mover->box, face) >= -ROUNDING) return false;
    }
    return true;
}

bool tbx_sweep(const tbx_convex *mover, tbx_vec motion, const tbx_convex *other, tbx_hit *hit) {
    tbx_box way = tbx_box_swept(mover->box, motion);
    if (!tbx_overlap(&way, &other->box)) return false;
    if (!mover->round && !other->round) return sweep_box(&mover->box, motion, other, hit);
    if (tbx_convex_overlap(mover, other)) return false;
    if (mover->round) return sweep_circle(mover, motion, other, hit);
    if (!sweep_circle(other, tbx_negate(motion), mover, hit)) return false;
    hit->normal = tbx_negate(hit->normal);
    return true;
}

static tbx_fixed separate_boxes(const tbx_box *a, const tbx_box *b, tbx_vec *normal) {
    tbx_vec before = tbx_sub(b->min, a->max), after = tbx_sub(a->min, b->max);
    tbx_axis axis = tbx_max(before.x, after.x) > tbx_max(before.y, after.y) ? TBX_X : TBX_Y;
    *normal = tbx_on_axis(axis, tbx_sign(after.on[axis] - before.on[axis]) * TBX_FINE_ONE);
    return tbx_max(before.on[axis], after.on[axis]);
}

tbx_fixed tbx_separation(const tbx_convex *a, const tbx_convex *b, tbx_vec *normal) {
    if (!a->round && !b->round) return separate_boxes(&a->box, &b->box, normal);
    tbx_vec from = b->round ? centre_of(b) : nearest_in(&b->box, centre_of(a));
    tbx_vec away = tbx_sub(a->round ? centre_of(a) : nearest_in(&a->box, from), from);
    if (tbx_is_zero(away)) return separate_boxes(&a->box, &b->box, normal);
    *normal = tbx_direction(away);
    return tbx_along(away, *normal) - a->round * radius_of(a) - b->round * radius_of(b);
}

tbx_vec tbx_offset_from(const tbx_convex *solid, tbx_vec point) {
    if (solid->round) {
        tbx_vec away = tbx_sub(point, centre_of(solid));
        return tbx_is_zero(away) ? away : tbx_sub(away, tbx_times(tbx_direction(away), radius_of(solid)));
    }
    if (!solid->trapezoid) return tbx_sub(point, nearest_in(&solid->box, point));
    const tbx_trapezoid *piece = solid->trapezoid;
    tbx_vec ends[2];
    for (int side = 0; side < 2; side++) {
        edge face = edge_of(piece, side);
        tbx_fixed distance = tbx_along(tbx_sub(point, face.ends[0]), face.normal);
        tbx_vec away = tbx_times(face.normal, distance);
        if (distance > 0 && point.x - away.x >= face.ends[0].x && point.x - away.x <= face.ends[1].x)
            return away;
        ends[side] = tbx_sub(point, nearest_in(&(tbx_box){piece->top[side], piece->bottom[side]}, point));
    }
    return ends[tbx_wide_less(tbx_dot(ends[1], ends[1]), tbx_dot(ends[0], ends[0]))];
}

bool tbx_sweep_bodies(const tbx_convex *mover, tbx_vec motion, const tbx_convex *other, tbx_hit *hit) {
    if (!tbx_convex_overlap(mover, other)) return tbx_sweep(mover, motion, other, hit);
    *hit = (tbx_hit){.face = TBX_FACE_CURVED, .gap = TBX_SKIN};
    tbx_separation(mover, other, &hit->normal);
    if (hit->normal.x == 0 || hit->normal.y == 0)
        *hit = (tbx_hit){.face = TBX_FACE_FLAT, .normal = hit->normal};
    return tbx_along(motion, hit->normal) < -ROUNDING;
}

bool tbx_hit_is_before(const tbx_hit *a, const tbx_hit *b) {
    if (a->time != b->time) return a->time < b->time;
    if (a->face != b->face) return a->face < b->face;
    // Between two walls at once, x is settled first. Then the more level ground comes first.
    if (tbx_is_flat(a) && (a->normal.x == 0) != (b->normal.x == 0)) return a->normal.x != 0;
    if (a->normal.y != b->normal.y) return a->normal.y < b->normal.y;
    return a->normal.x != b->normal.x ? a->normal.x < b->normal.x : a->gap < b->gap;
}
