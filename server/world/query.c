#include "world/query.h"

#include "motion/wide.h"
#include "world/rewind.h"

// As measured in a full world. A unit of work is about 5 ns.
enum { SIGHT_WORK = 2, SHAPE_WORK = 32, TIMING_WORK = 1000 };
enum { GRAZE_WIDTH = 64 }; // beyond any rounding

void tbx_history_reset(tbx_history *history, size_t ticks) {
    TBX_RESIZE(&history->frames, ticks);
    history->recorded = 0;
}

void tbx_history_record(tbx_history *history, const tbx_world *world) {
    if (history->frames.count == 0) return;
    tbx_frame *frame = &history->frames.items[history->recorded++ % (int64_t)history->frames.count];
    frame->count = 0;
    TBX_EACH (tbx_entity, entity, &world->entities)
        TBX_PUSH(frame, (tbx_past_position){tbx_is_alive(entity) ? entity->id : 0, entity->body.at});
}

void tbx_history_free(tbx_history *history) {
    TBX_EACH (tbx_frame, frame, &history->frames) free(frame->items);
    free(history->frames.items);
}

const tbx_frame *tbx_history_rewind(const tbx_history *history, int64_t ticks) {
    int64_t kept = (int64_t)history->frames.count;
    ticks = tbx_min(ticks, tbx_min(kept, history->recorded));
    return ticks > 0 ? &history->frames.items[(history->recorded - ticks) % kept] : NULL;
}

// Finds where the query sees an entity.
static bool sight(const tbx_rewind *rewind, const tbx_entity *entity, tbx_shape *shape) {
    const tbx_query *query = rewind->query;
    if (!tbx_is_alive(entity) || !entity->fields->collidable || entity->id == query->ignored) return false;
    if (query->ignored_team && entity->team == query->ignored_team) return false;
    if (!query->every_kind && !tbx_kind_set_has(&query->kinds, entity->kind)) return false;
    *shape = tbx_shape_of(&entity->body, entity->fields, tbx_xy(0, 0));
    if (!query->frame) return true;
    tbx_vec at;
    if (!tbx_rewind_place(rewind, entity, &at)) return false;
    shape->box = tbx_box_at(at, tbx_size_of(entity->fields));
    return true;
}

void tbx_query_area(tbx_world *world, const tbx_query *query, const tbx_shape *area, tbx_indices *found) {
    found->count = 0;
    tbx_rewind rewind;
    tbx_rewind_begin(&rewind, world, query);
    world->scene.work += SIGHT_WORK * world->entities.count;
    TBX_EACH (tbx_entity, entity, &world->entities) {
        tbx_shape shape;
        if (!sight(&rewind, entity, &shape) || !tbx_overlap(&shape.box, &area->box)) continue;
        world->scene.work += SHAPE_WORK;
        if (tbx_shapes_meet(area, &shape)) TBX_PUSH(found, tbx_world_ref(world, entity).slot);
    }
    tbx_rewind_end(&rewind);
}

bool tbx_query_blocked(tbx_world *world, const tbx_shape *area) {
    const tbx_box *box = &area->box, *bounds = &world->scene.bounds;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        if (box->min.on[axis] < bounds->min.on[axis] || box->max.on[axis] > bounds->max.on[axis]) return true;
    tbx_world_refresh_solids(world);
    tbx_scene_gather(&world->scene, *box);
    TBX_EACH (const tbx_solid *, solid, &world->scene.nearby) {
        world->scene.work += SHAPE_WORK;
        tbx_convex other = tbx_convex_of(&world->scene, *solid, false);
        if (!(*solid)->one_way && tbx_convex_overlap(&(tbx_convex){*box, area->round}, &other)) return true;
    }
    return false;
}

typedef struct {
    int64_t time;
    bool on_left;
} graze;

typedef struct {
    tbx_scene *scene;
    tbx_shape tip;
    tbx_box reach;
    int64_t time;
    tbx_ref entity;
    TBX_ARRAY(graze) grazes;
} ray;

static void offer_time(ray *cast, int64_t time, tbx_ref entity) {
    if (time > cast->time || (time == cast->time && entity.id < cast->entity.id)) return;
    cast->time = time;
    cast->entity = entity;
}

// Returns whether the ray meets it.
static bool offer(ray *cast, const tbx_shape *shape, tbx_ref entity) {
    if (!tbx_overlap(&cast->reach, &shape->box)) return false;
    cast->scene->work += SHAPE_WORK;
    if (!tbx_shapes_meet(&cast->tip, shape)) return false;
    cast->scene->work += TIMING_WORK;
    offer_time(cast, tbx_meeting_time(&cast->tip, shape), entity);
    return true;
}

static tbx_convex start_of(const ray *cast, tbx_fixed width) {
    return (tbx_convex){
        tbx_box_grown(tbx_box_moved(cast->tip.box, tbx_negate(cast->tip.motion)), tbx_xy(width, width))};
}

static int64_t whole_tick_time(int64_t fine_time) {
    return fine_time / (TBX_FINE_ONE / TBX_WHOLE_TICK);
}

static bool offer_slope(ray *cast, const tbx_solid *solid) {
    tbx_convex start = start_of(cast, 0), other = tbx_convex_of(cast->scene, solid, false);
    tbx_hit hit = {0};
    cast->scene->work += SHAPE_WORK;
    bool starts_inside = !solid->one_way && tbx_convex_overlap(&start, &other);
    if (!starts_inside && (!tbx_sweep(&start, cast->tip.motion, &other, &hit) ||
                           (solid->one_way && (hit.normal.y >= 0 || cast->tip.motion.y <= 0))))
        return false;
    offer_time(cast, whole_tick_time(hit.time), (tbx_ref){0});
    return true;
}

// A ray passes a corner that it only touches. If it touches a corner on each side at once, it is between
// solids that meet.
static void offer_graze(ray *cast, const tbx_solid *solid) {
    tbx_convex start = start_of(cast, GRAZE_WIDTH), other = tbx_convex_of(cast->scene, solid, false);
    tbx_vec motion = cast->tip.motion;
    tbx_hit hit;
    if (!tbx_sweep(&start, motion, &other, &hit)) return;
    const tbx_trapezoid *piece = other.trapezoid;
    tbx_vec inside =
        piece ? tbx_xy(tbx_box_centre(solid->box).x,
                       (piece->top[0].y + piece->top[1].y + piece->bottom[0].y + piece->bottom[1].y) / 4)
              : tbx_box_centre(solid->box);
    graze next = {hit.time,
                  tbx_wide_negative(tbx_dot(tbx_sub(inside, start.box.min), tbx_xy(motion.y, -motion.x)))};
    cast->scene->work += SHAPE_WORK + cast->grazes.count;
    TBX_EACH (graze, earlier, &cast->grazes)
        if (earlier->on_left != next.on_left &&
            tbx_longer_side(tbx_times(motion, earlier->time - next.time)) <= TBX_PX / 16)
            offer_time(cast, whole_tick_time(tbx_max(earlier->time, next.time)),
                       (tbx_ref){solid->slot * !solid->slanted, solid->id});
    TBX_PUSH(&cast->grazes, next);
}

static void offer_solid(ray *cast, const tbx_solid *solid) {
    tbx_vec motion = cast->tip.motion;
    bool from_above = motion.y > 0 && cast->tip.box.max.y - motion.y <= solid->box.min.y;
    bool met = solid->slanted
                   ? offer_slope(cast, solid)
                   : (!solid->one_way || from_above) &&
                         offer(cast, &(tbx_shape){.box = solid->box}, (tbx_ref){solid->slot, solid->id});
    if (!met && !solid->one_way && cast->scene->version >= 2 && !tbx_scene_is_overworked(cast->scene))
        offer_graze(cast, solid);
}

// Bisection leaves a hit slightly past the surface. This moves it back to a round number.
static tbx_fixed tidy(tbx_fixed length) {
    return tbx_divide(length, TBX_PX / 1024) * (TBX_PX / 1024);
}

tbx_ray_hit tbx_query_ray(tbx_world *world, const tbx_query *query, tbx_vec from, tbx_vec to) {
    tbx_vec motion = tbx_sub(to, from);
    // A horizontal ray gets a minimal width, or it would slip along the seam between two walls.
    tbx_box tip = tbx_box_grown((tbx_box){to, to}, tbx_xy(motion.x == 0, motion.y == 0));
    ray cast = {&world->scene, {tip, motion}, .time = INT64_MAX};
    cast.reach = tbx_shape_reach(&cast.tip);

    tbx_world_refresh_solids(world);
    tbx_scene_gather(&world->scene, cast.reach);
    TBX_EACH (const tbx_solid *, solid, &world->scene.nearby)
        if (!(*solid)->id || (*solid)->id != query->ignored) offer_solid(&cast, *solid);
    free(cast.grazes.items);
    tbx_rewind rewind;
    tbx_rewind_begin(&rewind, world, query);
    world->scene.work += SIGHT_WORK * world->entities.count;
    TBX_EACH (tbx_entity, entity, &world->entities) {
        tbx_shape shape;
        if (tbx_is_detectable(entity) && sight(&rewind, entity, &shape))
            offer(&cast, &shape, tbx_world_ref(world, entity));
    }
    tbx_rewind_end(&rewind);
    if (cast.time == INT64_MAX) return (tbx_ray_hit){.at = to};
    tbx_vec at = tbx_add(from, tbx_scale(motion, cast.time, TBX_WHOLE_TICK));
    return (tbx_ray_hit){true, cast.entity, tbx_xy(tidy(at.x), tidy(at.y))};
}
