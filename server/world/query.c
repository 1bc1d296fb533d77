#include "world/query.h"

#include "motion/wide.h"
#include "world/rewind.h"

// As measured in a full world. A unit of work is about 5 ns.
enum { SIGHT_WORK = 2 };

#define STRETCH (128 * TBX_PX)
enum { MAX_STRETCHES = 64, ENTITIES_A_STRETCH = 128 };

void tbx_history_reset(tbx_history *history, size_t ticks) {
    TBX_RESIZE(&history->frames, ticks);
    history->recorded = 0;
}

void tbx_history_record(tbx_history *history, tbx_world *world) {
    world->last_recorded_id = world->last_id;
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
    if (!tbx_filter_accepts(&query->filter, &entity->actor)) return false;
    *shape = tbx_shape_of(&entity->body, entity->fields, tbx_xy(0, 0));
    if (!query->frame) return true;
    tbx_vec at;
    if (!tbx_rewind_place(rewind, entity, &at)) return false;
    shape->box = tbx_box_at(at, tbx_size_of(entity->fields));
    return true;
}

// With a frame, the active entities are looked at apart from the others, since the grid has only the present.
static bool is_among(const tbx_indices *slots, uint32_t slot) {
    return slots->count && bsearch(&slot, slots->items, slots->count, sizeof slot, tbx_compare_indices);
}

static void test_area(tbx_world *world, const tbx_rewind *rewind, uint32_t slot, const tbx_shape *area,
                      tbx_indices *found) {
    tbx_shape shape;
    world->scene.work += SIGHT_WORK;
    if (!sight(rewind, &world->entities.items[slot], &shape) || !tbx_overlap(&shape.box, &area->box)) return;
    world->scene.work += TBX_SHAPE_WORK;
    if (tbx_shapes_meet(area, &shape)) TBX_PUSH(found, slot);
}

void tbx_query_area(tbx_world *world, const tbx_query *query, const tbx_shape *area, tbx_indices *found) {
    found->count = 0;
    tbx_rewind rewind;
    tbx_rewind_begin(&rewind, world, query);
    TBX_EACH (uint32_t, slot, &rewind.active) test_area(world, &rewind, *slot, area, found);
    const tbx_indices *near = rewind.active.count < world->entities.count
                                  ? tbx_lookup_in_area(world, area->box)
                                  : &(tbx_indices){0};
    TBX_EACH (uint32_t, slot, near)
        if (!is_among(&rewind.active, *slot)) test_area(world, &rewind, *slot, area, found);
    tbx_rewind_end(&rewind);
}

static void offer_all(tbx_world *world, const tbx_rewind *rewind, const tbx_indices *slots, tbx_ray *ray) {
    world->scene.work += SIGHT_WORK * slots->count;
    TBX_EACH (uint32_t, slot, slots) {
        const tbx_entity *entity = &world->entities.items[*slot];
        tbx_shape shape;
        if (tbx_is_detectable(entity) && sight(rewind, entity, &shape))
            tbx_ray_offer(ray, &shape, tbx_world_ref(world, entity));
    }
}

// A long ray is looked up in stretches, up to its first hit. Its whole box could hold most of the world.
static void offer_along(tbx_world *world, const tbx_rewind *rewind, tbx_ray *ray) {
    tbx_vec way = ray->tip.motion;
    int64_t stretches = tbx_clamp(
        tbx_min(tbx_longer_side(way) / STRETCH, (int64_t)world->entities.count / ENTITIES_A_STRETCH), 1,
        MAX_STRETCHES);
    for (int64_t done = 0; done < stretches && ray->time >= TBX_WHOLE_TICK / stretches * done; done++) {
        tbx_vec start = tbx_add(ray->from, tbx_scale(way, done, stretches));
        tbx_box area = tbx_box_swept((tbx_box){start, start}, tbx_scale(way, 1, stretches));
        offer_all(world, rewind, tbx_lookup_in_area(world, tbx_box_grown(area, tbx_xy(TBX_PX, TBX_PX))), ray);
    }
}

tbx_ray_hit tbx_query_ray(tbx_world *world, const tbx_query *query, tbx_vec from, tbx_vec to) {
    tbx_world_refresh_solids(world);
    tbx_ray ray = tbx_ray_begin(&world->scene, from, to, &query->filter);
    tbx_rewind rewind;
    tbx_rewind_begin(&rewind, world, query);
    offer_all(world, &rewind, &rewind.active, &ray);
    if (rewind.active.count < world->entities.count) offer_along(world, &rewind, &ray);
    tbx_rewind_end(&rewind);
    return tbx_ray_end(&ray);
}
