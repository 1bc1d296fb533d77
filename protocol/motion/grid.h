// The broad phase: finds the boxes near a box.
//
// Each box lies in one cell of the layer whose cells are at least its size, so a huge box costs what a small
// one does. Long, thin boxes get layers of long, thin cells, or thousands of lanes would share one cell.
// Cells are hashed, so an empty world costs nothing.
#ifndef TBX_MOTION_GRID_H
#define TBX_MOTION_GRID_H

#include "base/memory.h"
#include "motion/fixed.h"

typedef struct {
    uint32_t left, top, right, bottom; // coarse, and rounded outwards
    uint32_t value;                    // below UINT32_MAX
} tbx_grid_item;

typedef TBX_ARRAY(tbx_grid_item) tbx_grid_items;

typedef struct {
    tbx_grid_items added, sorted;
    tbx_indices starts; // of each bucket in `sorted`
    uint32_t widest, tallest, mask;
    int column_shift, row_shift; // a cell's sides, as powers of two
} tbx_grid_layer;

enum { TBX_GRID_SIZES = 11 }; // of a cell's side

typedef struct {
    TBX_ARRAY(tbx_grid_layer) layers;
    uint8_t layer_of[TBX_GRID_SIZES][TBX_GRID_SIZES]; // by width and height; from 1
    uint32_t least_side; // cells are larger than this, in coarse units. Large cells suit large queries.
} tbx_grid;

static inline uint32_t tbx_coarse(tbx_fixed length) {
    const int shift = 22; // a coarse unit is a little over a pixel
    const int64_t limit = INT64_C(1) << (22 + shift);
    return (uint32_t)((tbx_clamp(length, -limit, limit - 1) + limit) >> shift);
}

static inline tbx_grid_item tbx_grid_item_of(tbx_box box, uint32_t value) {
    return (tbx_grid_item){tbx_coarse(box.min.x), tbx_coarse(box.min.y), tbx_coarse(box.max.x),
                           tbx_coarse(box.max.y), value};
}

// Clear, add, finish, then query. A zeroed grid is empty and finished.
void tbx_grid_clear(tbx_grid *grid);
void tbx_grid_add(tbx_grid *grid, tbx_box box, uint32_t value);
void tbx_grid_add_all(tbx_grid *grid, const tbx_grid_item *items, size_t count);
void tbx_grid_finish(tbx_grid *grid);
void tbx_grid_free(tbx_grid *grid);

// Fills `found` with the value of each box that overlaps or touches `area`, once, and perhaps of others
// within two pixels. Returns the work done, in boxes and rows looked at.
size_t tbx_grid_query(const tbx_grid *grid, tbx_box area, tbx_indices *found);

// The same for several areas in turn, whose waits for memory then overlap. It adds to `found`, and for each
// value there `askers` has that of the area. No area finds a box with its own value.
size_t tbx_grid_query_all(const tbx_grid *grid, const tbx_grid_item *areas, size_t count, tbx_indices *found,
                          tbx_indices *askers);

typedef struct {
    uint32_t low, high;
} tbx_grid_pair;

typedef TBX_ARRAY(tbx_grid_pair) tbx_grid_pairs;

// Fills `pairs` with the values of each two of the grid's own boxes that a query would find, once, in no
// order. It stops early once the work, which it returns, is past `max_work`.
size_t tbx_grid_pair_up(const tbx_grid *grid, tbx_grid_pairs *pairs, size_t max_work);

#endif
