// Questions about the world: what lies in an area or along a ray, now or as a player saw it.
#ifndef TBX_WORLD_QUERY_H
#define TBX_WORLD_QUERY_H

#include "motion/query.h"
#include "world/world.h"

typedef struct {
    uint32_t id; // 0 where the slot held nothing alive
    tbx_vec at;
} tbx_past_position;

typedef TBX_ARRAY(tbx_past_position) tbx_frame; // by slot

// Returns NULL if the entity was not alive then.
static inline const tbx_vec *tbx_frame_place(const tbx_frame *frame, uint32_t slot, uint32_t id) {
    return slot < frame->count && frame->items[slot].id == id ? &frame->items[slot].at : NULL;
}

// Where everything was in the last few ticks.
typedef struct {
    TBX_ARRAY(tbx_frame) frames; // a ring
    int64_t recorded;
} tbx_history;

void tbx_history_reset(tbx_history *history, size_t ticks);
void tbx_history_record(tbx_history *history, tbx_world *world);
void tbx_history_free(tbx_history *history);

// The frame of `ticks` ago, or the oldest kept. NULL for the present.
const tbx_frame *tbx_history_rewind(const tbx_history *history, int64_t ticks);

typedef struct {
    const tbx_frame *frame;   // NULL for the present
    const tbx_entity *viewer; // who saw that frame; what it predicts stays in the present
    size_t near_body_limit;   // see tbx_near_body_limit
    tbx_filter filter;
} tbx_query;

// Fills `found` with the slots of the living, collidable entities that overlap the shape.
void tbx_query_area(tbx_world *world, const tbx_query *query, const tbx_shape *area, tbx_indices *found);

// Returns the first thing that the ray meets: a solid of any kind, or an entity that the query wants.
tbx_ray_hit tbx_query_ray(tbx_world *world, const tbx_query *query, tbx_vec from, tbx_vec to);

#endif
