// Boxes, and the transforms that place a shape. They use only arithmetic that IEEE 754 defines exactly,
// so a level has the same walls on every machine.
#ifndef TBX_GAME_TILED_AFFINE_H
#define TBX_GAME_TILED_AFFINE_H

#include "game/tiled/map.h"

// A box stored as its edges, so that adjacent boxes share an edge exactly.
typedef struct {
    double left, top, right, bottom;
    bool one_way;
} tbx_edges;

typedef TBX_ARRAY(tbx_edges) tbx_edges_list;

// x' = xx * x + xy * y + dx, and y' = yx * x + yy * y + dy.
typedef struct {
    double xx, xy, dx, yx, yy, dy;
} tbx_affine;

tbx_affine tbx_affine_translation(double x, double y);
tbx_affine tbx_affine_rotation(double clockwise_degrees);
tbx_affine tbx_affine_then(tbx_affine first, tbx_affine second);
tbx_map_point tbx_affine_apply(tbx_affine transform, tbx_map_point point);
bool tbx_affine_keeps_axes(tbx_affine transform);

tbx_edges tbx_edges_between(tbx_map_point a, tbx_map_point b);
tbx_edges tbx_edges_union(tbx_edges a, tbx_edges b);
tbx_edges tbx_edges_translate(tbx_edges box, double x, double y);
bool tbx_edges_in_range(tbx_edges box); // within TBX_MAX_MAP_PX
tbx_map_rect tbx_edges_rect(tbx_edges box);

#endif
