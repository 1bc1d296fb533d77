// Decodes a tile layer's data, in every encoding.
#ifndef TBX_GAME_TILED_GIDS_H
#define TBX_GAME_TILED_GIDS_H

#include "game/tiled/node.h"

// Reads exactly `count` gids, flags included, from the "data" of `block`: the layer, or one of its chunks.
bool tbx_gids_decode(const tbx_node *layer, const tbx_node *block, uint32_t *gids, size_t count);

#endif
