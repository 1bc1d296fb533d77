// Finds ways round a scene's walls and solids. One search, outward from a goal, serves all who are going
// there.
//
// Its answers follow from the scene alone, in whole numbers: what it keeps only saves time. Every place is
// the top-left corner of the agent's box.
#ifndef TBX_NAVIGATION_PATHFINDER_H
#define TBX_NAVIGATION_PATHFINDER_H

#include "navigation/mesh.h"

enum { TBX_MAX_SEARCHED_CELLS = 250 * 1000 }; // beyond these, there is no way

typedef TBX_ARRAY(tbx_vec) tbx_waypoints;

typedef struct {
    tbx_agent agent;
    tbx_vec at;
    tbx_vec leeway; // if the agent does not fit there, the nearest place within this will do
    bool any_side;  // or any such place will, as for a goal that is itself solid
} tbx_goal;

typedef struct {
    tbx_vec at;
    // The search sets these.
    tbx_cell *cell;   // NULL if it has no way
    tbx_fixed length; // roughly
} tbx_start;

typedef struct {
    tbx_fixed rank;
    tbx_cell *cell;
} tbx_open_cell;

// A zeroed one is ready.
typedef struct {
    TBX_ARRAY(tbx_mesh *) meshes; // the most recently used last
    const tbx_solids *walls;      // that they were built for
    TBX_ARRAY(tbx_solid) solids;  // likewise
    uint64_t solids_hash, searches;
    size_t searched; // cells, in all its searches
    TBX_ARRAY(tbx_open_cell) open;
    tbx_cells found;
    TBX_ARRAY(tbx_box) portals;
} tbx_pathfinder;

// Call it before the rest, whenever solids may have changed. Refresh the scene's solids first.
void tbx_pathfinder_update(tbx_pathfinder *self, tbx_scene *scene);
void tbx_pathfinder_free(tbx_pathfinder *self);

// Whether the agent can go in a straight line.
bool tbx_way_is_clear(tbx_scene *scene, tbx_agent agent, tbx_vec from, tbx_vec to);

void tbx_pathfinder_search(tbx_pathfinder *self, tbx_scene *scene, const tbx_goal *goal, tbx_start *starts,
                           size_t count);

// Fills `way` with the corners of a start's way, after the last search, and then its end. It stops early, and
// returns false, once it has covered `length`.
bool tbx_pathfinder_trace(tbx_pathfinder *self, tbx_scene *scene, tbx_agent agent, const tbx_start *start,
                          tbx_fixed length, tbx_waypoints *way);

// Within 8% of the length, with no square root.
static inline tbx_fixed tbx_rough_distance(tbx_vec a, tbx_vec b) {
    tbx_fixed x = tbx_abs(a.x - b.x), y = tbx_abs(a.y - b.y);
    return tbx_max(x, y) + (tbx_min(x, y) * 3 >> 3);
}

#endif
