// The collision shapes that a tileset gives a tile.
#ifndef TBX_GAME_TILED_COLLISION_H
#define TBX_GAME_TILED_COLLISION_H

#include "game/tiled/tileset.h"

typedef struct {
    size_t first_box, box_count, first_shape, shape_count;
} tbx_wall_range;

// The tags from the tile's class and properties.
tbx_tags tbx_tile_tags(tbx_file_cache *cache, tbx_tile *tile);

bool tbx_tile_has_shapes(tbx_file_cache *cache, tbx_tile *tile);

void tbx_tile_add_walls(tbx_file_cache *cache, tbx_tile *tile, tbx_affine transform, tbx_wall_parts *parts);

// The walls of a cell, as a range of the cache's `tile_walls`. They are computed once for each combination of
// flips.
tbx_wall_range tbx_tile_cell_walls(tbx_file_cache *cache, tbx_tile *tile, uint32_t gid, tbx_affine transform);

#endif
