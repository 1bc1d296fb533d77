#include "world/query.h"

#include "world/rewind.h"

// As measured in a full world. A unit of work is about 5 ns.
enum { SIGHT_WORK = 2 };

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
    if (!tbx_filter_accepts(&query->filter, &entity->actor)) return false;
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
        world->scene.work += TBX_SHAPE_WORK;
        if (tbx_shapes_meet(area, &shape)) TBX_PUSH(found, tbx_world_ref(world, entity).slot);
    }
    tbx_rewind_end(&rewind);
}

tbx_ray_hit tbx_query_ray(tbx_world *world, const tbx_query *query, tbx_vec from, tbx_vec to) {
    tbx_world_refresh_solids(world);
    tbx_ray ray = tbx_ray_begin(&world->scene, from, to, &query->filter);
    tbx_rewind rewind;
    tbx_rewind_begin(&rewind, world, query);
    world->scene.work += SIGHT_WORK * world->entities.count;
    TBX_EACH (tbx_entity, entity, &world->entities) {
        tbx_shape shape;
        if (tbx_is_detectable(entity) && sight(&rewind, entity, &shape))
            tbx_ray_offer(&ray, &shape, tbx_world_ref(world, entity));
    }
    tbx_rewind_end(&rewind);
    return tbx_ray_end(&ray);
}
