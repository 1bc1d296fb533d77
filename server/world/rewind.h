// Lag compensation: where a player's client drew each entity when it sent its input.
#ifndef TBX_WORLD_REWIND_H
#define TBX_WORLD_REWIND_H

#include "motion/riders.h"
#include "world/near_bodies.h"
#include "world/query.h"

typedef struct {
    const tbx_world *world;
    const tbx_query *query;
    const tbx_entity *near[TBX_MAX_NEAR_BODIES]; // the bodies that the viewer predicted
    size_t near_count;
    tbx_riders riders;
    tbx_indices active; // see tbx_lookup_active; empty for a query with no frame
} tbx_rewind;

// For a query with no frame, it does nothing.
void tbx_rewind_begin(tbx_rewind *self, tbx_world *world, const tbx_query *query);
void tbx_rewind_end(tbx_rewind *self);

// For a query with a frame. Returns false if the entity had yet to appear.
bool tbx_rewind_place(const tbx_rewind *self, const tbx_entity *entity, tbx_vec *at);

#endif
