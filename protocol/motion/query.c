#include "motion/query.h"

#include "motion/wide.h"

enum { TIMING_WORK = 1000 };
enum { GRAZE_WIDTH = 64 }; // beyond any rounding

bool tbx_scene_is_blocked(tbx_scene *scene, const tbx_shape *area, uint32_t ignored) {
    const tbx_box *box = &area->box, *bounds = &scene->bounds;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        if (box->min.on[axis] < bounds->min.on[axis] || box->max.on[axis] > bounds->max.on[axis]) return true;
    tbx_scene_gather(scene, *box);
    TBX_EACH (const tbx_solid *, solid, &scene->nearby) {
        scene->work += TBX_SHAPE_WORK;
        if (ignored && (*solid)->id == ignored) continue;
        tbx_convex other = tbx_convex_of(scene, *solid, false);
        if (!(*solid)->one_way && tbx_convex_overlap(&(tbx_convex){*box, area->round}, &other)) return true;
    }
    return false;
}

static void offer_time(tbx_ray *cast, int64_t time, tbx_ref entity) {
    if (time > cast->time || (time == cast->time && entity.id < cast->entity.id)) return;
    cast->time = time;
    cast->entity = entity;
}

bool tbx_ray_offer(tbx_ray *cast, const tbx_shape *shape, tbx_ref entity) {
    if (!tbx_overlap(&cast->reach, &shape->box)) return false;
    cast->scene->work += TBX_SHAPE_WORK;
    if (!tbx_shapes_meet(&cast->tip, shape)) return false;
    cast->scene->work += TIMING_WORK;
    offer_time(cast, tbx_meeting_time(&cast->tip, shape), entity);
    return true;
}

static tbx_convex start_of(const tbx_ray *cast, tbx_fixed width) {
    return (tbx_convex){
        tbx_box_grown(tbx_box_moved(cast->tip.box, tbx_negate(cast->tip.motion)), tbx_xy(width, width))};
}

static int64_t whole_tick_time(int64_t fine_time) {
    return fine_time / (TBX_FINE_ONE / TBX_WHOLE_TICK);
}

static bool offer_slope(tbx_ray *cast, const tbx_solid *solid) {
    tbx_convex start = start_of(cast, 0), other = tbx_convex_of(cast->scene, solid, false);
    tbx_hit hit = {0};
    cast->scene->work += TBX_SHAPE_WORK;
    bool starts_inside = !solid->one_way && tbx_convex_overlap(&start, &other);
    if (!starts_inside && (!tbx_sweep(&start, cast->tip.motion, &other, &hit) ||
                           (solid->one_way && (hit.normal.y >= 0 || cast->tip.motion.y <= 0))))
        return false;
    offer_time(cast, whole_tick_time(hit.time), (tbx_ref){0});
    return true;
}

// A ray passes a corner that it only touches. If it touches a corner on each side at once, it is between
// solids that meet.
static void offer_graze(tbx_ray *cast, const tbx_solid *solid) {
    tbx_convex start = start_of(cast, GRAZE_WIDTH), other = tbx_convex_of(cast->scene, solid, false);
    tbx_vec motion = cast->tip.motion;
    tbx_hit hit;
    if (!tbx_sweep(&start, motion, &other, &hit)) return;
    const tbx_trapezoid *piece = other.trapezoid;
    tbx_vec inside =
        piece ? tbx_xy(tbx_box_centre(solid->box).x,
                       (piece->top[0].y + piece->top[1].y + piece->bottom[0].y + piece->bottom[1].y) / 4)
              : tbx_box_centre(solid->box);
    tbx_graze next = {
        hit.time, tbx_wide_negative(tbx_dot(tbx_sub(inside, start.box.min), tbx_xy(motion.y, -motion.x)))};
    cast->scene->work += TBX_SHAPE_WORK + cast->grazes.count;
    TBX_EACH (tbx_graze, earlier, &cast->grazes)
        if (earlier->on_left != next.on_left &&
            tbx_longer_side(tbx_times(motion, earlier->time - next.time)) <= TBX_PX / 16)
            offer_time(cast, whole_tick_time(tbx_max(earlier->time, next.time)),
                       (tbx_ref){solid->slot * !solid->slanted, solid->id});
    TBX_PUSH(&cast->grazes, next);
}

static void offer_solid(tbx_ray *cast, const tbx_solid *solid) {
    tbx_vec motion = cast->tip.motion;
    bool from_above = motion.y > 0 && cast->tip.box.max.y - motion.y <= solid->box.min.y;
    bool met = solid->slanted
                   ? offer_slope(cast, solid)
                   : (!solid->one_way || from_above) && tbx_ray_offer(cast, &(tbx_shape){.box = solid->box},
                                                                      (tbx_ref){solid->slot, solid->id});
    if (!met && !solid->one_way && cast->scene->version >= 2 && !tbx_scene_is_overworked(cast->scene))
        offer_graze(cast, solid);
}

// Bisection leaves a hit slightly past the surface. This moves it back to a round number.
static tbx_fixed tidy(tbx_fixed length) {
    return tbx_divide(length, TBX_PX / 1024) * (TBX_PX / 1024);
}

tbx_ray tbx_ray_begin(tbx_scene *scene, tbx_vec from, tbx_vec to, const tbx_filter *filter) {
    tbx_vec motion = tbx_sub(to, from);
    // A level ray has the least width, or it would slip along the seam between two walls.
    tbx_box tip = tbx_box_grown((tbx_box){to, to}, tbx_xy(motion.x == 0, motion.y == 0));
    tbx_ray cast = {scene, from, {tip, motion}, .time = INT64_MAX};
    cast.reach = tbx_shape_reach(&cast.tip);
    tbx_scene_gather(scene, cast.reach);
    TBX_EACH (const tbx_solid *, solid, &scene->nearby)
        if (!(*solid)->id || ((*solid)->id != filter->ignored && (*solid)->id != filter->asker))
            offer_solid(&cast, *solid);
    free(cast.grazes.items);
    cast.grazes.items = NULL;
    return cast;
}

tbx_ray_hit tbx_ray_end(const tbx_ray *cast) {
    if (cast->time == INT64_MAX) return (tbx_ray_hit){.at = tbx_add(cast->from, cast->tip.motion)};
    tbx_vec at = tbx_add(cast->from, tbx_scale(cast->tip.motion, cast->time, TBX_WHOLE_TICK));
    return (tbx_ray_hit){true, cast->entity, tbx_xy(tidy(at.x), tidy(at.y))};
}
