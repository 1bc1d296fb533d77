// What a mover would meet: the world's edge, the solids near it, and the bodies in its way.
#include "motion/mover.h"

#include "motion/wide.h"

#define GROUND_PROBE (64 * TBX_SKIN) // reaches through the skin of ground as steep as 89 degrees
enum { SWEEP_WORK = 4 };

tbx_mover tbx_mover_of(tbx_body *body, const tbx_fields *fields, tbx_scene *scene) {
    int64_t as_wall = fields->on_wall == TBX_PASS ? TBX_SLIDE : fields->on_wall;
    return (tbx_mover){.body = body,
                       .fields = fields,
                       .scene = scene,
                       .on_edge = fields->on_edge == TBX_AS_WALL ? as_wall : fields->on_edge,
                       .meets_solids = fields->on_wall != TBX_PASS && !fields->solid,
                       .round = fields->radius && tbx_is_body(fields)};
}

void tbx_mover_gather(tbx_mover *self, tbx_box area) {
    tbx_scene *scene = self->scene;
    self->gathered = area;
    self->near_slopes = false;
    scene->nearby.count = 0;
    if (!self->meets_solids) return;
    tbx_scene_gather(scene, area);
    if (scene->walls->trapezoids.count == 0) return;
    TBX_EACH (const tbx_solid *, solid, &scene->nearby) self->near_slopes |= (*solid)->slanted;
}

static void cast_at_edge(const tbx_mover *self, tbx_vec motion, tbx_collision *first) {
    tbx_box box = tbx_mover_box(self);
    const tbx_box *bounds = &self->scene->bounds;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y && self->on_edge != TBX_WRAP; axis++) {
        tbx_fixed distance = tbx_abs(motion.on[axis]);
        tbx_fixed gap = tbx_max(motion.on[axis] > 0 ? bounds->max.on[axis] - box.max.on[axis]
                                                    : box.min.on[axis] - bounds->min.on[axis],
                                0);
        if (gap >= distance) continue;
        int64_t time = tbx_multiply_divide(gap, TBX_FINE_ONE, distance);
        tbx_hit hit = {time, time, TBX_FACE_FLAT,
                       tbx_on_axis(axis, -tbx_sign(motion.on[axis]) * TBX_FINE_ONE), gap};
        if (tbx_hit_is_before(&hit, &first->hit)) *first = (tbx_collision){hit};
    }
}

static void cast_at_solids(const tbx_mover *self, tbx_vec motion, bool firm, tbx_collision *first) {
    tbx_convex shape = tbx_mover_shape(self);
    self->scene->work += SWEEP_WORK * self->scene->nearby.count;
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_convex other = tbx_convex_of(self->scene, solid, self->round);
        tbx_hit hit;
        if (!tbx_sweep(&shape, motion, &other, &hit) || (firm && !tbx_is_zero(solid->moved))) continue;
        if (solid->one_way && (hit.normal.y >= 0 || self->dropping)) continue;
        bool wins_tie =
            !tbx_hit_is_before(&first->hit, &hit) && (!first->solid || solid->id > first->solid->id);
        if (wins_tie || tbx_hit_is_before(&hit, &first->hit)) *first = (tbx_collision){hit, solid};
    }
}

// A body that the mover already overlaps only stops it from going deeper.
static void cast_at_obstacles(const tbx_mover *self, tbx_vec motion, tbx_collision *first) {
    tbx_convex shape = tbx_mover_shape(self);
    self->scene->work += SWEEP_WORK * self->obstacle_count;
    for (size_t index = 0; index < self->obstacle_count; index++) {
        const tbx_obstacle *obstacle = &self->obstacles[index];
        tbx_hit hit;
        if (tbx_sweep_bodies(&shape, motion, &obstacle->shape, &hit) && tbx_hit_is_before(&hit, &first->hit))
            *first = (tbx_collision){hit, NULL, obstacle};
    }
}

static bool cast(tbx_mover *self, tbx_vec motion, bool firm, tbx_collision *first) {
    tbx_box way = tbx_box_swept(tbx_mover_box(self), motion);
    if (!tbx_box_contains(&self->gathered, &way)) tbx_mover_gather(self, way);
    first->hit.time = INT64_MAX;
    first->solid = NULL;
    cast_at_edge(self, motion, first);
    cast_at_solids(self, motion, firm, first);
    if (!firm) cast_at_obstacles(self, motion, first);
    return first->hit.time != INT64_MAX;
}

bool tbx_mover_cast(tbx_mover *self, tbx_vec motion, tbx_collision *first) {
    return cast(self, motion, false, first);
}

bool tbx_mover_is_in_solid(const tbx_mover *self, bool may_exit) {
    tbx_convex shape = tbx_mover_shape(self);
    TBX_EACH (const tbx_solid *, each, &self->scene->nearby) {
        const tbx_solid *solid = *each;
        if (!tbx_overlap(&shape.box, &solid->box) || solid->one_way || (solid->after_exit && may_exit))
            continue;
        tbx_convex other = tbx_convex_of(self->scene, solid, self->round);
        if (tbx_convex_overlap(&shape, &other)) return true;
    }
    return false;
}

// Taylor's series, since the C library's cosine differs between machines. The angle is in degrees out of
// TBX_ONE.
static int64_t cosine(int64_t angle) {
    const int64_t degree = 19190098069; // in radians, out of TBX_FINE_ONE
    int64_t radians = angle * degree / TBX_ONE, square = tbx_part(radians, radians), sum = TBX_FINE_ONE;
    for (int64_t term = 12; term > 0; term -= 2)
        sum = TBX_FINE_ONE - tbx_part(sum, square) / (term * (term - 1));
    return sum;
}

bool tbx_mover_can_stand_on(const tbx_mover *self, tbx_vec normal) {
    // A hundredth of a degree more, so that ground drawn at just that angle counts.
    return normal.y < 0 && (normal.x == 0 || -normal.y >= cosine(self->fields->max_slope + TBX_ONE / 100));
}

bool tbx_mover_has_ground(tbx_mover *self, bool firm) {
    tbx_collision ground;
    return cast(self, tbx_xy(0, GROUND_PROBE), firm, &ground) &&
           tbx_mover_can_stand_on(self, ground.hit.normal) &&
           ground.hit.gap <= (tbx_is_flat(&ground.hit) ? 0 : 4 * TBX_SKIN);
}
