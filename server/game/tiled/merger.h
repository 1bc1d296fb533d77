// Gathers the boxes of a level's walls, and joins neighbours into large rectangles.
#ifndef TBX_GAME_TILED_MERGER_H
#define TBX_GAME_TILED_MERGER_H

#include "game/tiled/affine.h"
#include "game/tiled/report.h"

// A zeroed merger is empty.
typedef struct {
    tbx_edges_list boxes; // the last may still grow to the right
    uint32_t *latest;     // for each left edge, one more than the index of the last box that began there
} tbx_merger;

void tbx_merger_add(tbx_merger *merger, const tbx_node *at, tbx_edges box);

// Fills the map's walls.
void tbx_merger_finish(tbx_merger *merger, const tbx_node *at);
void tbx_merger_free(tbx_merger *merger);

#endif
