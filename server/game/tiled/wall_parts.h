// The walls that an outline makes: boxes if all of its sides are level or upright, and otherwise a shape.
#ifndef TBX_GAME_TILED_WALL_PARTS_H
#define TBX_GAME_TILED_WALL_PARTS_H

#include "game/tiled/outline.h"

// Zeroed, it is empty.
typedef struct {
    tbx_edges_list boxes;
    TBX_ARRAY(tbx_map_shape) shapes;
    tbx_map_points points; // of the shapes
} tbx_wall_parts;

void tbx_wall_parts_add(tbx_wall_parts *parts, const tbx_node *at, const tbx_outline *outline,
                        tbx_affine transform, bool one_way);
void tbx_wall_parts_free(tbx_wall_parts *parts);

// Adds a copy of one of the shapes to the map, moved to `cell` and then by `offset`.
void tbx_wall_parts_export(const tbx_wall_parts *parts, const tbx_node *at, tbx_map_shape shape,
                           tbx_map_point cell, tbx_map_point offset);

#endif
