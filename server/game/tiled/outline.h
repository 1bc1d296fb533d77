// The shapes that Tiled draws.
#ifndef TBX_GAME_TILED_OUTLINE_H
#define TBX_GAME_TILED_OUTLINE_H

#include "game/tiled/affine.h"
#include "game/tiled/report.h"

typedef enum {
    TBX_FORM_RECTANGLE,
    TBX_FORM_ELLIPSE,
    TBX_FORM_CAPSULE,
    TBX_FORM_POINT,
    TBX_FORM_TEXT,
    TBX_FORM_POLYGON,
    TBX_FORM_POLYLINE,
} tbx_form;

// A shape in its own coordinates: a rectangle starts at 0, 0.
typedef struct {
    tbx_form form;
    double width, height;
    const tbx_map_point *points;
    size_t point_count;
} tbx_outline;

bool tbx_outline_has_points(const tbx_outline *outline);
bool tbx_outline_can_block(const tbx_outline *outline); // a point or a label cannot

// Fills an empty list with the outline's points. A closed one ends with its first point again. A round one is
// four arcs of equal numbers of points, each of which leaves room for two more within TBX_MAX_SHAPE_POINTS.
void tbx_outline_trace(const tbx_outline *outline, tbx_affine transform, tbx_map_points *points);

// The bounding box of a shape that is given by a width and a height, not by points.
tbx_edges tbx_outline_bounds(const tbx_outline *outline, tbx_affine transform);

#endif
