// A set of things that stop movers, with its broad phase: a level's walls, or the entities that are solid.
#ifndef TBX_MOTION_SOLIDS_H
#define TBX_MOTION_SOLIDS_H

#include "motion/grid.h"
#include "motion/occupancy.h"

typedef struct {
    tbx_box box;   // where it ended the tick
    tbx_vec moved; // how it got there
    uint32_t id;   // its entity's; 0 for a wall
    uint32_t slot; // its actor's; for a slanted one, its place in `trapezoids`
    bool one_way, hidden;
    bool after_exit; // what overlaps it may leave
    bool round;      // a circle to a round body, and its box to everything else
    bool in_polygon; // a piece of one of `polygons`
    bool slanted;    // such a piece that is a trapezoid, and not its whole box
} tbx_solid;

// A convex piece of a polygon, with upright sides. A piece of a polyline has its bottom on its top.
typedef struct {
    tbx_vec top[2], bottom[2]; // from left to right
    tbx_vec up, down;          // their outward normals, of length TBX_FINE_ONE
} tbx_trapezoid;

// A wall as it was drawn, kept to be sent and drawn. Movers meet its pieces.
typedef struct {
    uint32_t first, count; // in `points`
    bool closed;           // a polygon; otherwise a polyline
    bool one_way, hidden;
    uint32_t pieces; // how many it was cut into
} tbx_polygon;

typedef struct {
    tbx_solid *items;
    size_t count, capacity;
    tbx_grid grid;
    bool moving; // any of them
    tbx_occupancy occupancy;

    // polygon.h adds to these.
    TBX_ARRAY(tbx_polygon) polygons;
    TBX_ARRAY(tbx_vec) points;
    TBX_ARRAY(tbx_trapezoid) trapezoids;
    size_t polygon_work;
} tbx_solids;

// Clear, add, finish, then query.
void tbx_solids_clear(tbx_solids *solids);
void tbx_solids_add(tbx_solids *solids, tbx_solid solid);
void tbx_solids_finish(tbx_solids *solids);
void tbx_solids_free(tbx_solids *solids);

// For finished solids that will last, such as a level's walls. It makes steps among them quicker.
void tbx_solids_build_occupancy(tbx_solids *solids, tbx_box bounds);

// NULL unless it is slanted.
static inline const tbx_trapezoid *tbx_trapezoid_of(const tbx_solids *walls, const tbx_solid *solid) {
    return solid->slanted ? &walls->trapezoids.items[solid->slot] : NULL;
}

#endif
