// The collision shapes that a tileset gives a tile.
#ifndef TBX_GAME_TILED_COLLISION_H
#define TBX_GAME_TILED_COLLISION_H

#include "game/tiled/tileset.h"

typedef struct {
    size_t first, count;
} tbx_tile_box_range;

// The tags from the tile's class and properties.
tbx_tags tbx_tile_tags(tbx_file_cache *cache, tbx_tile *tile);

bool tbx_tile_has_shapes(tbx_file_cache *cache, tbx_tile *tile);

// Appends the boxes of the tile's shapes, and returns whether they are exact. If not, warns once for each
// tile.
bool tbx_tile_cover(tbx_file_cache *cache, tbx_tile *tile, tbx_affine transform, tbx_edges_list *boxes);

// As tbx_tile_cover for a cell, but returns a range of the cache's `tile_boxes`. The boxes are computed once
// for each combination of flips.
tbx_tile_box_range tbx_tile_cover_cell(tbx_file_cache *cache, tbx_tile *tile, uint32_t gid,
                                       tbx_affine transform);

#endif
