#include "motion/grid.h"

#include "base/prefetch.h"

#include <string.h>

enum {
    // Far from any simple fraction of a power of two, so that neighbouring rows fall far apart in any table.
    ROW_STRIDE = 0x61c88647,
    SCAN_BELOW = 12, // so few boxes are quicker to scan than to look up
    THIN_FROM = 3,   // sizes between a box's sides; more layers would slow every query
    BLOCK = 4,       // boxes tested at a time. Few runs are longer, so the loop over a run is predictable.
    MOST_RUNS = 64,
};

static int cell_shift(int size) {
    return 3 + 2 * size;
}

static int size_for(uint32_t length) {
    int size = 0;
    while (length >> cell_shift(size)) size++;
    return size;
}

static tbx_grid_layer *layer_for(tbx_grid *grid, uint32_t width, uint32_t height) {
    int across = size_for(width | grid->least_side), down = size_for(height | grid->least_side);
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

// Whether the layer is larger than a core's own cache. Prefetching a smaller one only costs time.
static bool is_large(const tbx_grid_layer *layer) {
    return layer->added.count > 16384;
}

void tbx_grid_clear(tbx_grid *grid) {
    TBX_EACH (tbx_grid_layer, layer, &grid->layers) layer->added.count = layer->widest = layer->tallest = 0;
}

void tbx_grid_add_all(tbx_grid *grid, const tbx_grid_item *items, size_t count) {
    for (size_t index = 0; index < count; index++) {
        uint32_t width = items[index].right - items[index].left,
                 height = items[index].bottom - items[index].top;
        tbx_grid_layer *layer = layer_for(grid, width, height);
        TBX_PUSH(&layer->added, items[index]);
        if (width > layer->widest) layer->widest = width;
        if (height > layer->tallest) layer->tallest = height;
    }
}

void tbx_grid_add(tbx_grid *grid, tbx_box box, uint32_t value) {
    tbx_grid_item item = tbx_grid_item_of(box, value);
    tbx_grid_add_all(grid, &item, 1);
}

static void sort_layer(tbx_grid_layer *layer) {
    size_t buckets = 64;
    while (buckets < 2 * layer->added.count) buckets *= 2;
    layer->mask = (uint32_t)buckets - 1;
    layer->starts.count = 0;
    TBX_RESIZE(&layer->starts, buckets + 1);
    layer->sorted.count = layer->added.count;
    TBX_RESERVE(&layer->sorted, layer->added.count);

    uint32_t *starts = layer->starts.items;
    const tbx_grid_layer cells = *layer; // a copy, so the compiler knows that stores cannot alias it
    TBX_EACH (tbx_grid_item, item, &cells.added) starts[home_of(&cells, item)]++;
    for (uint32_t bucket = 0, total = 0; bucket <= buckets; bucket++)
        starts[bucket] = total += starts[bucket];
    const tbx_grid_item *end = cells.added.items + cells.added.count;
    TBX_EACH (tbx_grid_item, item, &cells.added) {
        if (is_large(&cells) && end - item > TBX_LOOK_AHEAD + TBX_LOOK_AHEAD) {
            TBX_PREFETCH(&starts[home_of(&cells, item + TBX_LOOK_AHEAD + TBX_LOOK_AHEAD)]);
            TBX_PREFETCH(&cells.sorted.items[starts[home_of(&cells, item + TBX_LOOK_AHEAD)] - 1]);
        }
        cells.sorted.items[--starts[home_of(&cells, item)]] = *item;
    }
}

// A query reads up to a block past the end.
static void pad(tbx_grid_items *items) {
    TBX_RESERVE(items, items->count + BLOCK);
    memset(items->items + items->count, 0, BLOCK * sizeof *items->items);
}

void tbx_grid_finish(tbx_grid *grid) {
    TBX_EACH (tbx_grid_layer, layer, &grid->layers) {
        pad(&layer->added);
        if (layer->added.count < SCAN_BELOW) continue;
        sort_layer(layer);
        pad(&layer->sorted);
    }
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

// Two coordinates in a word, so that one subtraction compares both.
static uint64_t corner_of(uint32_t x, uint32_t y) {
    return (uint64_t)y << 32 | x;
}

static inline bool touches(const tbx_grid_item *a, const tbx_grid_item *b) {
    uint64_t gaps = (corner_of(a->right, a->bottom) - corner_of(b->left, b->top)) |
                    (corner_of(b->right, b->bottom) - corner_of(a->left, a->top));
    return (gaps & corner_of(1U << 31, 1U << 31)) == 0;
}

// Boxes that lie together in a layer's table, and may touch an area.
typedef struct {
    const tbx_grid_item *area, *items;
    uint32_t count;
    uint32_t row_top, row_height; // filters out other rows that share these buckets
} run;

// Runs are listed first and read afterwards, so that no load from the table waits for the one before.
typedef struct {
    tbx_indices *found, *askers;
    size_t run_count, work;
    run runs[MOST_RUNS];
} grid_search;

static inline size_t read_run(const run *boxes, uint32_t *found, uint32_t *askers, size_t kept) {
    const tbx_grid_item area = *boxes->area, *item = boxes->items, *end = item + boxes->count;
    const uint32_t row_top = boxes->row_top, row_height = boxes->row_height;
    do {
        for (int step = 0; step < BLOCK; step++, item++) {
            if (askers) askers[kept] = area.value;
            found[kept] = item->value;
            kept += touches(item, &area) & (item->value != area.value) & (item < end) &
                    (item->top - row_top < row_height);
        }
    } while (item < end);
    return kept;
}

static void read_runs(grid_search *self) {
    size_t kept = self->found->count, boxes = 0;
    for (size_t index = 0; index < self->run_count; index++) boxes += self->runs[index].count;
    TBX_RESERVE(self->found, kept + boxes + 1);
    if (self->askers) TBX_RESERVE(self->askers, kept + boxes + 1);
    uint32_t *found = self->found->items, *askers = self->askers ? self->askers->items : NULL;
    for (size_t index = 0; index < self->run_count; index++)
        kept = read_run(&self->runs[index], found, askers, kept);
    self->found->count = kept;
    self->work += boxes + self->run_count;
    self->run_count = 0;
}

static inline void add_run(grid_search *self, run boxes) {
    if (self->run_count == MOST_RUNS) read_runs(self);
    TBX_PREFETCH(boxes.items);
    TBX_PREFETCH(&boxes.items[BLOCK - 1].value);
    self->runs[self->run_count++] = boxes;
}

static inline void list_runs(grid_search *self, const tbx_grid_layer *layer, const tbx_grid_item *area) {
    int shift = layer->row_shift;
    uint32_t first_column =
        (area->left > layer->widest ? area->left - layer->widest : 0) >> layer->column_shift;
    uint32_t first_row = (area->top > layer->tallest ? area->top - layer->tallest : 0) >> shift;
    uint32_t columns = (area->right >> layer->column_shift) - first_column + 1;
    uint32_t rows = (area->bottom >> shift) - first_row + 1;
    uint32_t count = (uint32_t)layer->added.count;
    if (count < SCAN_BELOW || (uint64_t)columns * rows > count) {
        add_run(self, (run){area, layer->added.items, count, 0, UINT32_MAX});
        return;
    }

    const tbx_grid_item *sorted = layer->sorted.items;
    const uint32_t *starts = layer->starts.items, buckets = layer->mask + 1;
    for (uint32_t row = first_row; row < first_row + rows; row++) {
        uint32_t first = bucket_of(layer, first_column, row), end = first + columns;
        if (end > buckets) {
            add_run(self, (run){area, sorted, starts[end - buckets], row << shift, 1U << shift});
            end = buckets;
        }
        add_run(self,
                (run){area, sorted + starts[first], starts[end] - starts[first], row << shift, 1U << shift});
    }
}

static void prefetch_starts(const tbx_grid_layer *layer, const tbx_grid_item *areas, size_t count) {
    for (const tbx_grid_item *area = areas; area < areas + count; area++) {
        uint32_t column = area->left >> layer->column_shift;
        TBX_PREFETCH(
            &layer->starts.items[bucket_of(layer, column, (area->top - layer->tallest) >> layer->row_shift)]);
        TBX_PREFETCH(&layer->starts.items[bucket_of(layer, column, area->bottom >> layer->row_shift)]);
    }
}

size_t tbx_grid_query_all(const tbx_grid *grid, const tbx_grid_item *areas, size_t count, tbx_indices *found,
                          tbx_indices *askers) {
    grid_search self; // its runs are too many to zero each time
    self.found = found;
    self.askers = askers;
    self.run_count = self.work = 0;
    TBX_EACH (const tbx_grid_layer, layer, &grid->layers)
        if (is_large(layer)) prefetch_starts(layer, areas, count);
    for (size_t index = 0; index < count; index++)
        TBX_EACH (const tbx_grid_layer, layer, &grid->layers)
            if (layer->added.count > 0) list_runs(&self, layer, &areas[index]);
    read_runs(&self);
    if (askers) askers->count = found->count;
    return self.work;
}

size_t tbx_grid_query(const tbx_grid *grid, tbx_box area, tbx_indices *found) {
    tbx_grid_item asker = tbx_grid_item_of(area, UINT32_MAX);
    found->count = 0;
    return tbx_grid_query_all(grid, &asker, 1, found, NULL);
}

// Branch-free, since in a crowd it is unpredictable whether two neighbours touch.
static inline size_t pair_with_run(tbx_grid_pairs *pairs, const tbx_grid_item *item,
                                   const tbx_grid_item *others, uint32_t count, uint32_t row_top,
                                   uint32_t row_height) {
    TBX_RESERVE(pairs, pairs->count + count + BLOCK);
    tbx_grid_pair *next = pairs->items + pairs->count;
    const tbx_grid_item own = *item;
    uint32_t index = 0;
    do {
        for (int step = 0; step < BLOCK; step++, index++) {
            const tbx_grid_item *other = &others[index];
            *next = (tbx_grid_pair){own.value < other->value ? own.value : other->value,
                                    own.value < other->value ? other->value : own.value};
            next += touches(&own, other) & (index < count) & (other->top - row_top < row_height);
        }
    } while (index < count);
    pairs->count = (size_t)(next - pairs->items);
    return count + 1;
}

// A box is no larger than a cell, so it can touch only boxes in the cells round its own. Of those, it takes
// what follows it in its row and what is in the row below.
static size_t pair_within(const tbx_grid_layer *layer, const tbx_grid_item *item, tbx_grid_pairs *pairs) {
    const tbx_grid_item *sorted = layer->sorted.items;
    const uint32_t *starts = layer->starts.items, height = 1U << layer->row_shift, buckets = layer->mask + 1;
    uint32_t column = item->left >> layer->column_shift, row = item->top >> layer->row_shift;
    uint32_t last = item->right >> layer->column_shift,
             first = (item->left - layer->widest) >> layer->column_shift;
    if (item->left < layer->widest) first = 0;
    size_t work = 0;
    for (uint32_t below = 0; below <= (item->bottom >> layer->row_shift) - row; below++) {
        uint32_t from = bucket_of(layer, below ? first : column, row + below),
                 end = from + last - (below ? first : column) + 1;
        const tbx_grid_item *others = below ? sorted + starts[from] : item + 1;
        if (end > buckets)
            work += pair_with_run(pairs, item, sorted, starts[end - buckets], (row + below) * height, height);
        work += pair_with_run(pairs, item, others,
                              (uint32_t)(sorted + starts[end > buckets ? buckets : end] - others),
                              (row + below) * height, height);
    }
    return work;
}

static size_t pair_across(const tbx_grid_layer *layer, const tbx_grid_item *item, tbx_grid_pairs *pairs,
                          grid_search *self) {
    self->found->count = self->run_count = self->work = 0;
    list_runs(self, layer, item);
    read_runs(self);
    TBX_EACH (uint32_t, other, self->found)
        TBX_PUSH(pairs, (tbx_grid_pair){item->value < *other ? item->value : *other,
                                        item->value < *other ? *other : item->value});
    return self->work;
}

size_t tbx_grid_pair_up(const tbx_grid *grid, tbx_grid_pairs *pairs, size_t max_work) {
    tbx_indices found = {0};
    grid_search across = {&found};
    size_t work = pairs->count = 0;
    TBX_EACH (const tbx_grid_layer, layer, &grid->layers) {
        bool is_sorted = layer->added.count >= SCAN_BELOW;
        const tbx_grid_item *items = is_sorted ? layer->sorted.items : layer->added.items,
                            *end = items + layer->added.count;
        for (const tbx_grid_item *item = items; item < end && work <= max_work; item++) {
            work += is_sorted
                        ? pair_within(layer, item, pairs)
                        : pair_with_run(pairs, item, item + 1, (uint32_t)(end - item - 1), 0, UINT32_MAX);
            for (const tbx_grid_layer *other = grid->layers.items; other < layer; other++)
                if (other->added.count > 0) work += pair_across(other, item, pairs, &across);
        }
    }
    free(found.items);
    return work;
}
