#include "motion/grid.h"

enum {
    COARSE_SHIFT = 22, // a coarse unit is a little over a pixel
    COARSE_ORIGIN = 1 << 22,
    // Far from any simple fraction of a power of two, so that neighbouring rows fall far apart in any table.
    ROW_STRIDE = 0x61c88647,
    SCAN_BELOW = 12, // so few boxes are quicker to scan than to look up
    THIN_FROM = 3,   // sizes between a box's sides; more layers would slow every query
};

static uint32_t coarse(tbx_fixed length) {
    const int64_t limit = (int64_t)COARSE_ORIGIN << COARSE_SHIFT;
    return (uint32_t)((tbx_clamp(length, -limit, limit - 1) + limit) >> COARSE_SHIFT);
}

static tbx_grid_item coarse_box(tbx_box box, uint32_t value) {
    return (tbx_grid_item){coarse(box.min.x), coarse(box.min.y), coarse(box.max.x), coarse(box.max.y), value};
}

static int cell_shift(int size) {
    return 3 + 2 * size;
}

static int size_for(uint32_t length) {
    int size = 0;
    while (length >> cell_shift(size)) size++;
    return size;
}

static tbx_grid_layer *layer_for(tbx_grid *grid, uint32_t width, uint32_t height) {
    int across = size_for(width), down = size_for(height);
    if (abs(across - down) < THIN_FROM) across = down = across > down ? across : down;
    uint8_t *place = &grid->layer_of[across][down];
    if (*place == 0) {
        TBX_PUSH(&grid->layers,
                 (tbx_grid_layer){.column_shift = cell_shift(across), .row_shift = cell_shift(down)});
        *place = (uint8_t)grid->layers.count;
    }
    return &grid->layers.items[*place - 1];
}

// A row's cells are neighbours in the table, so a query reads one run of boxes a row.
static uint32_t bucket_of(const tbx_grid_layer *layer, uint32_t column, uint32_t row) {
    return (row * (uint32_t)ROW_STRIDE + column) & layer->mask;
}

static uint32_t home_of(const tbx_grid_layer *layer, const tbx_grid_item *item) {
    return bucket_of(layer, item->left >> layer->column_shift, item->top >> layer->row_shift);
}

void tbx_grid_clear(tbx_grid *grid) {
    TBX_EACH (tbx_grid_layer, layer, &grid->layers) layer->added.count = layer->widest = layer->tallest = 0;
}

void tbx_grid_add(tbx_grid *grid, tbx_box box, uint32_t value) {
    tbx_grid_item item = coarse_box(box, value);
    uint32_t width = item.right - item.left, height = item.bottom - item.top;
    tbx_grid_layer *layer = layer_for(grid, width, height);
    TBX_PUSH(&layer->added, item);
    if (width > layer->widest) layer->widest = width;
    if (height > layer->tallest) layer->tallest = height;
}

static void sort_layer(tbx_grid_layer *layer) {
    size_t buckets = 64;
    while (buckets < 2 * layer->added.count) buckets *= 2;
    layer->mask = (uint32_t)buckets - 1;
    layer->starts.count = 0;
    TBX_RESIZE(&layer->starts, buckets + 1);
    TBX_RESERVE(&layer->sorted, layer->added.count);

    uint32_t *starts = layer->starts.items;
    TBX_EACH (tbx_grid_item, item, &layer->added) starts[home_of(layer, item)]++;
    for (size_t bucket = 0; bucket < buckets; bucket++) starts[bucket + 1] += starts[bucket];
    TBX_EACH (tbx_grid_item, item, &layer->added) layer->sorted.items[--starts[home_of(layer, item)]] = *item;
}

void tbx_grid_finish(tbx_grid *grid) {
    TBX_EACH (tbx_grid_layer, layer, &grid->layers)
        if (layer->added.count >= SCAN_BELOW) sort_layer(layer);
}

void tbx_grid_free(tbx_grid *grid) {
    TBX_EACH (tbx_grid_layer, layer, &grid->layers) {
        free(layer->added.items);
        free(layer->sorted.items);
        free(layer->starts.items);
    }
    free(grid->layers.items);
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

static size_t query_layer(const tbx_grid_layer *layer, const tbx_grid_item *area, tbx_indices *found) {
    int shift = layer->row_shift;
    uint32_t first_column =
        (area->left > layer->widest ? area->left - layer->widest : 0) >> layer->column_shift;
    uint32_t first_row = (area->top > layer->tallest ? area->top - layer->tallest : 0) >> shift;
    uint32_t columns = (area->right >> layer->column_shift) - first_column + 1;
    uint32_t rows = (area->bottom >> shift) - first_row + 1;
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
    TBX_EACH (const tbx_grid_layer, layer, &grid->layers)
        if (layer->added.count > 0) work += query_layer(layer, &coarse_area, found);
    return work;
}
