// An entity's order to chase another or to go to a place, and the way that it has planned.
#ifndef TBX_WORLD_NAVIGATOR_H
#define TBX_WORLD_NAVIGATOR_H

#include "motion/actor.h"
#include "navigation/pathfinder.h"

typedef struct {
    tbx_ref target; // or none, for a place
    tbx_vec goal;   // for its centre
    bool is_bots;   // a bot follows it with its input

    tbx_waypoints way; // for its top-left corner, the next one last
    tbx_vec leg_start;
    int64_t backs_off_until; // on the round's clock
    bool has_way;
    bool is_whole;     // the way was not cut short
    bool ends_at_goal; // and not merely near it, so the last leg can follow a goal that moves

    // These decide when to plan again.
    tbx_vec planned_goal, last_place, expected_place;
    uint64_t planned_solids;
    bool has_strayed;
    int64_t period;    // in ticks; a power of two
    int64_t due_since; // the round's clock, plus one; 0 while no plan is due
} tbx_navigator;

#endif
