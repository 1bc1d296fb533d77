#include "world/query.h"

#include "motion/wide.h"

// As measured in a full world. A unit of work is about 5 ns.
enum { SIGHT_WORK = 2, SHAPE_WORK = 32, TIMING_WORK = 1000 };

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

// Finds where the query sees an entity. Clients draw what they predict at their own time, not in the past.
static bool sight(const tbx_query *query, const tbx_world *world, const tbx_entity *entity,
                  tbx_shape *shape) {
    if (!tbx_is_alive(entity) || !entity->fields->collidable || entity->id == query->ignored) return false;
    if (query->ignored_team && entity->team == query->ignored_team) return false;
    if (!query->every_kind && !tbx_kind_set_has(&query->kinds, entity->kind)) return false;
    *shape = tbx_shape_of(&entity->body, entity->fields, tbx_xy(0, 0));
    bool drawn_ahead = entity->player ? entity->id == query->viewer : tbx_is_predicted(entity->fields);
    if (!query->frame || drawn_ahead) return true;
    uint32_t slot = tbx_world_ref(world, entity).slot;
    if (slot >= query->frame->count || query->frame->items[slot].id != entity->id) return false;
    shape->box = tbx_box_at(query->frame->items[slot].at, tbx_size_of(entity->fields));
    return true;
}

void tbx_query_area(tbx_world *world, const tbx_query *query, const tbx_shape *area, tbx_indices *found) {
    found->count = 0;
    world->scene.work += SIGHT_WORK * world->entities.count;
    TBX_EACH (tbx_entity, entity, &world->entities) {
        tbx_shape shape;
        if (!sight(query, world, entity, &shape) || !tbx_overlap(&shape.box, &area->box)) continue;
        world->scene.work += SHAPE_WORK;
        if (tbx_shapes_meet(area, &shape)) TBX_PUSH(found, tbx_world_ref(world, entity).slot);
    }
}

bool tbx_query_blocked(tbx_world *world, const tbx_shape *area) {
    const tbx_box *box = &area->box, *bounds = &world->scene.bounds;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        if (box->min.on[axis] < bounds->min.on[axis] || box->max.on[axis] > bounds->max.on[axis]) return true;
    tbx_world_refresh_solids(world);
    tbx_scene_gather(&world->scene, *box);
    TBX_EACH (const tbx_solid *, solid, &world->scene.nearby) {
        world->scene.work += SHAPE_WORK;
        if (!(*solid)->one_way && tbx_shapes_meet(area, &(tbx_shape){.box = (*solid)->box})) return true;
    }
    return false;
}

typedef struct {
    tbx_shape tip;
    tbx_box reach;
    int64_t time;
    tbx_ref entity;
    size_t *work;
} ray;

static void offer(ray *cast, const tbx_shape *shape, tbx_ref entity) {
    if (!tbx_overlap(&cast->reach, &shape->box)) return;
    *cast->work += SHAPE_WORK;
    if (!tbx_shapes_meet(&cast->tip, shape)) return;
    *cast->work += TIMING_WORK;
    int64_t time = tbx_meeting_time(&cast->tip, shape);
    if (time > cast->time || (time == cast->time && entity.id < cast->entity.id)) return;
    cast->time = time;
    cast->entity = entity;
}

// The bisection leaves a hit a hair past the surface. This puts it back on a round number.
static tbx_fixed tidy(tbx_fixed length) {
    return tbx_divide(length, TBX_PX / 1024) * (TBX_PX / 1024);
}

tbx_ray_hit tbx_query_ray(tbx_world *world, const tbx_query *query, tbx_vec from, tbx_vec to) {
    tbx_vec motion = tbx_sub(to, from);
    // A level ray has the least width, or it would slip along the seam between two walls.
    tbx_box tip = tbx_box_grown((tbx_box){to, to}, tbx_xy(motion.x == 0, motion.y == 0));
    ray cast = {.tip = {tip, motion}, .time = INT64_MAX, .work = &world->scene.work};
    cast.reach = tbx_shape_reach(&cast.tip);

    tbx_world_refresh_solids(world);
    tbx_scene_gather(&world->scene, cast.reach);
    TBX_EACH (const tbx_solid *, each, &world->scene.nearby) {
        const tbx_solid *solid = *each;
        bool passes = solid->one_way && (motion.y <= 0 || from.y > solid->box.min.y);
        if (!passes && !(solid->id && solid->id == query->ignored))
            offer(&cast, &(tbx_shape){.box = solid->box}, (tbx_ref){solid->slot, solid->id});
    }
    world->scene.work += SIGHT_WORK * world->entities.count;
    TBX_EACH (tbx_entity, entity, &world->entities) {
        tbx_shape shape;
        if (tbx_is_detectable(entity) && sight(query, world, entity, &shape))
            offer(&cast, &shape, tbx_world_ref(world, entity));
    }
    if (cast.time == INT64_MAX) return (tbx_ray_hit){.at = to};
    tbx_vec at = tbx_add(from, tbx_scale(motion, cast.time, TBX_WHOLE_TICK));
    return (tbx_ray_hit){true, cast.entity, tbx_xy(tidy(at.x), tidy(at.y))};
}
