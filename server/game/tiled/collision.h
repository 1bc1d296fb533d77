// The collision shapes that a tileset gives a tile.
#ifndef TBX_GAME_TILED_COLLISION_H
#define TBX_GAME_TILED_COLLISION_H

#include "game/tiled/tileset.h"

typedef struct {
    size_t first, count;
} tbx_tile_box_range;

// What the tile's class and properties say.
tbx_marks tbx_tile_marks(tbx_library *library, tbx_tile *tile);

bool tbx_tile_has_shapes(tbx_library *library, tbx_tile *tile);

// Appends the boxes of its shapes. Returns whether they are exact; if not, it warns, once a tile.
bool tbx_tile_cover(tbx_library *library, tbx_tile *tile, tbx_affine transform, tbx_edges_list *boxes);

// The same for a cell, as a range of the library's `tile_boxes`. They are made once for each way to flip.
tbx_tile_box_range tbx_tile_cover_cell(tbx_library *library, tbx_tile *tile, uint32_t gid,
                                       tbx_affine transform);

#endif
