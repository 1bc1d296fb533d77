// Polygons and polylines as walls. Each is cut into trapezoids with upright sides, so that every piece is
// convex and has a tight box for the broad phase. The server and its clients cut them with this same code.
#ifndef TBX_MOTION_POLYGON_H
#define TBX_MOTION_POLYGON_H

#include "motion/solids.h"

enum {
    TBX_MAX_POLYGON_POINTS = 1024,    // in one
    TBX_MAX_LEVEL_POINTS = 1 << 20,   // in all of a level's
    TBX_MAX_POLYGON_WORK = 100 << 20, // pairs of edges looked at, for all of a level's
};

typedef enum {
    TBX_POLYGON_ADDED,
    TBX_POLYGON_TOO_FEW_POINTS, // fewer than 2 different ones
    TBX_POLYGON_TOO_MANY_POINTS,
    TBX_POLYGON_CROSSES_ITSELF,
    TBX_POLYGON_LEVEL_IS_FULL, // past TBX_MAX_LEVEL_POINTS or TBX_MAX_POLYGON_WORK
} tbx_polygon_result;

// Adds a polygon or polyline with `polygon.count` points, each within TBX_MAX_PLACE of the origin. Its
// `first` and `pieces` are ignored. It may be concave, wind either way, repeat points and touch itself. A
// polyline may cross itself, and a polygon with no area is a line. After a failure, nothing has been added.
tbx_polygon_result tbx_solids_add_polygon(tbx_solids *walls, const tbx_vec *points, tbx_polygon polygon);

// Where an edge that runs from left to right is at `x`.
tbx_fixed tbx_edge_y(const tbx_vec *ends, tbx_fixed x);

#endif
