#include "motion/grid.h"

enum {
    COARSE_SHIFT = 22, // a coarse unit is a little over a pixel
    COARSE_ORIGIN = 1 << 22,
    // Far from any simple fraction of a power of two, so that neighbouring rows fall far apart in any table.
    ROW_STRIDE = 0x61c88647,
    SCAN_BELOW = 12, // so few boxes are quicker to scan than to look up
};

static uint32_t coarse(tbx_fixed length) {
    const int64_t limit = (int64_t)COARSE_ORIGIN << COARSE_SHIFT;
    return (uint32_t)((tbx_clamp(length, -limit, limit - 1) + limit) >> COARSE_SHIFT);
}

static tbx_grid_item coarse_box(tbx_box box, uint32_t value) {
    return (tbx_grid_item){coarse(box.min.x), coarse(box.min.y), coarse(box.max.x), coarse(box.max.y), value};
}

static int cell_shift(int layer) {
    return 3 + 2 * layer;
}

// A row's cells are neighbours in the table, so a query reads one run of boxes a row.
static uint32_t bucket_of(const tbx_grid_layer *layer, uint32_t column, uint32_t row) {
    return (row * (uint32_t)ROW_STRIDE + column) & layer->mask;
}

void tbx_grid_clear(tbx_grid *grid) {
    for (int index = 0; grid->used >> index; index++) {
        tbx_grid_layer *layer = &grid->layers[index];
        layer->added.count = layer->widest = layer->tallest = 0;
    }
    grid->used = 0;
}

void tbx_grid_add(tbx_grid *grid, tbx_box box, uint32_t value) {
    tbx_grid_item item = coarse_box(box, value);
    uint32_t width = item.right - item.left, height = item.bottom - item.top;
    int index = 0;
    while ((width | height) >> cell_shift(index)) index++;
    tbx_grid_layer *layer = &grid->layers[index];
    TBX_PUSH(&layer->added, item);
    if (width > layer->widest) layer->widest = width;
    if (height > layer->tallest) layer->tallest = height;
    grid->used |= 1U << index;
}

static void sort_layer(tbx_grid_layer *layer, int shift) {
    size_t buckets = 64;
    while (buckets < 2 * layer->added.count) buckets *= 2;
    layer->mask = (uint32_t)buckets - 1;
    layer->starts.count = 0;
    TBX_RESIZE(&layer->starts, buckets + 1);
    TBX_RESERVE(&layer->sorted, layer->added.count);

    uint32_t *starts = layer->starts.items;
    TBX_EACH (tbx_grid_item, item, &layer->added)
        starts[bucket_of(layer, item->left >> shift, item->top >> shift)]++;
    for (size_t bucket = 0; bucket < buckets; bucket++) starts[bucket + 1] += starts[bucket];
    TBX_EACH (tbx_grid_item, item, &layer->added)
        layer->sorted.items[--starts[bucket_of(layer, item->left >> shift, item->top >> shift)]] = *item;
}

void tbx_grid_finish(tbx_grid *grid) {
    for (int index = 0; grid->used >> index; index++)
        if (grid->layers[index].added.count >= SCAN_BELOW)
            sort_layer(&grid->layers[index], cell_shift(index));
}

void tbx_grid_free(tbx_grid *grid) {
    for (int index = 0; index < TBX_GRID_LAYERS; index++) {
        free(grid->layers[index].added.items);
        free(grid->layers[index].sorted.items);
        free(grid->layers[index].starts.items);
    }
    *grid = (tbx_grid){0};
}

// Keeps the boxes that touch `area` and whose row is `row`: other rows share these buckets, and have their
// own turn. No branch depends on a box, since none could be predicted.
static size_t collect(const tbx_grid_item *items, size_t count, const tbx_grid_item *area, int shift,
                      uint32_t row, tbx_indices *found) {
    TBX_RESERVE(found, found->count + count);
    uint32_t *next = found->items + found->count;
    for (const tbx_grid_item *item = items; item < items + count; item++) {
        *next = item->value;
        next += (item->left <= area->right) & (area->left <= item->right) & (item->top <= area->bottom) &
                (area->top <= item->bottom) & (item->top >> shift == row);
    }
    found->count = (size_t)(next - found->items);
    return count + 1;
}

static size_t query_layer(const tbx_grid_layer *layer, int shift, const tbx_grid_item *area,
                          tbx_indices *found) {
    uint32_t first_column = (area->left > layer->widest ? area->left - layer->widest : 0) >> shift;
    uint32_t first_row = (area->top > layer->tallest ? area->top - layer->tallest : 0) >> shift;
    uint32_t columns = (area->right >> shift) - first_column + 1,
             rows = (area->bottom >> shift) - first_row + 1;
    size_t count = layer->added.count, work = 0;
    if (count < SCAN_BELOW || (uint64_t)columns * rows > count)
        return collect(layer->added.items, count, area, 31, 0, found);

    const uint32_t *starts = layer->starts.items, buckets = layer->mask + 1;
    for (uint32_t row = first_row; row < first_row + rows; row++) {
        uint32_t first = bucket_of(layer, first_column, row), end = first + columns;
        if (end > buckets) {
            work += collect(layer->sorted.items, starts[end - buckets], area, shift, row, found);
            end = buckets;
        }
        work += collect(layer->sorted.items + starts[first], starts[end] - starts[first], area, shift, row,
                        found);
    }
    return work;
}

size_t tbx_grid_query(const tbx_grid *grid, tbx_box area, tbx_indices *found) {
    tbx_grid_item coarse_area = coarse_box(area, 0);
    size_t work = 0;
    found->count = 0;
    for (int index = 0; grid->used >> index; index++)
        if (grid->used >> index & 1)
            work += query_layer(&grid->layers[index], cell_shift(index), &coarse_area, found);
    return work;
}
