// Moves the entities that chase something, or go to a place.
#ifndef TBX_MATCH_NAVIGATION_H
#define TBX_MATCH_NAVIGATION_H

#include "world/world.h"

typedef struct {
    tbx_goal goal;
    int64_t due_since;
    uint32_t slot;
} tbx_plan_request;

// Working space.
typedef struct {
    tbx_pathfinder pathfinder;
    TBX_ARRAY(tbx_plan_request) requests;
    TBX_ARRAY(tbx_start) starts;
    tbx_indices moving;
    tbx_waypoints route; // the last that tbx_find_route found
} tbx_navigation;

// `target` is NULL to go to `place`. An order like the last keeps the plan, so it can be given in every tick.
void tbx_navigate(tbx_world *world, tbx_entity *entity, const tbx_entity *target, tbx_vec place,
                  bool is_bots);
void tbx_navigation_cancel(tbx_entity *entity); // also stops it

// Call it before the step. It makes the plans that are due, and sets the velocities.
void tbx_navigation_tick(tbx_navigation *self, tbx_world *world);

// The motion that takes the entity along its way in this tick.
tbx_vec tbx_navigator_advance(tbx_entity *entity);

// Returns false if there is no way. The pathfinder's `searched` counts the cost.
bool tbx_find_route(tbx_navigation *self, tbx_world *world, tbx_box from, tbx_vec to);

void tbx_navigation_free(tbx_navigation *self);

#endif
