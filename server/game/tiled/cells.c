// Turns the cells of a tile layer into walls and objects of the game's kinds.
#include "game/tiled/art.h"
#include "game/tiled/collision.h"
#include "game/tiled/gids.h"
#include "game/tiled/loader.h"

#include <math.h>
#include <string.h>

enum { CELL_BOX_COST = 4 }; // in TBX_BUDGET_SHAPE_STEPS

// What one gid produces on one layer, relative to the top-left corner of its cell.
typedef struct {
    uint32_t gid;
    enum { NOTHING, KIND, FULL_WALL, SHAPES } leaves;
    tbx_tile *tile;
    tbx_tags tags;
    tbx_edges box;
    tbx_wall_range walls;
} cell_stamp;

typedef struct {
    tbx_map_loader *loader;
    const tbx_layer *layer;
    double cell_width, cell_height;
    cell_stamp stamp; // cached, because a gid often repeats
    bool used;
} cell_placer;

static void fit_stamp(const cell_placer *placer, cell_stamp *stamp) {
    const tbx_tile *tile = stamp->tile;
    bool diagonal = stamp->gid & TBX_GID_FLIP_DIAGONAL;
    double width = diagonal ? tile->height : tile->width, height = diagonal ? tile->width : tile->height;
    if (tile->drawing.fits_cell) {
        width = placer->cell_width;
        height = placer->cell_height;
    }
    // A tile stands on its cell's bottom-left corner, so a large one grows up and right.
    tbx_tile_fit fit = tbx_tile_fit_to(tile, stamp->gid, width, height);
    fit.image.dy += placer->cell_height - height;
    stamp->box = tbx_edges_translate(fit.frame, 0, placer->cell_height - height);
    if (stamp->leaves == SHAPES)
        stamp->walls = tbx_tile_cell_walls(&placer->loader->cache, stamp->tile, stamp->gid, fit.image);
    if (stamp->leaves == FULL_WALL) {
        // Grow the box to fill the cell, so that walls painted with a small marker tile have no gaps.
        stamp->box.right = fmax(stamp->box.right, stamp->box.left + placer->cell_width);
        stamp->box.top = fmin(stamp->box.top, stamp->box.bottom - placer->cell_height);
    }
}

static cell_stamp make_stamp(const cell_placer *placer, uint32_t gid) {
    tbx_file_cache *cache = &placer->loader->cache;
    cell_stamp stamp = {.gid = gid, .tile = tbx_tilesets_find(&placer->loader->tilesets, gid)};
    stamp.tags = placer->layer->tags;
    size_t ranges = cache->dictionary.ranges.count;
    if (ranges && stamp.tags.solid != TBX_NO &&
        tbx_report_spend(&placer->layer->node, TBX_BUDGET_SHAPE_STEPS, ranges / 8))
        stamp.tags = tbx_tags_merge(
            stamp.tags, tbx_tilesets_tags_of_number(&placer->loader->tilesets, &cache->dictionary, gid));
    stamp.tags = tbx_tags_merge(stamp.tags, tbx_tile_tags(cache, stamp.tile));
    if (tbx_tags_have_kind(&cache->dictionary, &stamp.tags)) {
        stamp.leaves = KIND;
    } else if (stamp.tags.solid != TBX_NO && tbx_tile_has_shapes(cache, stamp.tile)) {
        stamp.leaves = SHAPES;
    } else if (stamp.tags.solid == TBX_YES) {
        stamp.leaves = FULL_WALL;
    }
    if (stamp.leaves != NOTHING) fit_stamp(placer, &stamp);
    return stamp;
}

// The layer's offset is added last. Otherwise a fractional offset would round differently for adjacent cells.
static tbx_edges in_world(const cell_placer *placer, tbx_edges box, int64_t column, int64_t row) {
    box = tbx_edges_translate(box, (double)column * placer->cell_width, (double)row * placer->cell_height);
    box.one_way |= placer->stamp.tags.one_way == TBX_YES;
    return tbx_edges_translate(box, placer->layer->offset.x, placer->layer->offset.y);
}

static void place_shapes(const cell_placer *placer, int64_t column, int64_t row) {
    const tbx_node *at = &placer->layer->node;
    const tbx_wall_parts *parts = &placer->loader->cache.tile_walls;
    tbx_wall_range range = placer->stamp.walls;
    if (!tbx_report_spend(at, TBX_BUDGET_SHAPE_STEPS, (uint64_t)range.box_count * CELL_BOX_COST)) return;
    for (size_t i = 0; i < range.box_count; i++)
        tbx_merger_add(&placer->loader->walls, at,
                       in_world(placer, parts->boxes.items[range.first_box + i], column, row));

    tbx_map_point cell = {(double)column * placer->cell_width, (double)row * placer->cell_height};
    for (size_t i = 0; i < range.shape_count; i++) {
        tbx_map_shape shape = parts->shapes.items[range.first_shape + i];
        shape.one_way |= placer->stamp.tags.one_way == TBX_YES;
        tbx_wall_parts_export(parts, at, shape, cell, placer->layer->offset);
    }
}

static void place_cell(cell_placer *placer, uint32_t gid, int64_t column, int64_t row) {
    if (gid != placer->stamp.gid) placer->stamp = make_stamp(placer, gid);
    const cell_stamp *stamp = &placer->stamp;
    const tbx_node *at = &placer->layer->node;
    tbx_map_loader *loader = placer->loader;
    placer->used |= stamp->leaves != NOTHING;

    if (stamp->leaves == KIND) {
        tbx_instance_export(loader, &(tbx_kind_instance){placer->layer, stamp->tile, NULL, stamp->tags,
                                                         in_world(placer, stamp->box, column, row), gid});
    } else if (stamp->leaves == FULL_WALL) {
        tbx_merger_add(&loader->walls, at, in_world(placer, stamp->box, column, row));
    } else if (stamp->leaves == SHAPES) {
        place_shapes(placer, column, row);
    }
}

static void place_block(cell_placer *placer, const tbx_node *block, tbx_cell_area area) {
    tbx_report *report = block->report;
    if (!tbx_report_spend(block, TBX_BUDGET_CELLS, (uint64_t)(area.width * area.height))) return;
    size_t count = (size_t)(area.width * area.height);
    uint32_t *gids = tbx_alloc(count, sizeof *gids);
    bool has_walls = false;
    tbx_gids_decode(&placer->layer->node, block, gids, count);
    for (size_t i = 0; i < count && !report->failed; i++) {
        if (!(gids[i] & TBX_GID_MASK)) continue;
        report->map->cell_count++;
        place_cell(placer, gids[i], area.column + (int64_t)i % area.width,
                   area.row + (int64_t)i / area.width);
        if (placer->stamp.leaves == KIND)
            gids[i] = 0; // it is drawn as an entity, if it may be seen
        else
            has_walls |= placer->stamp.leaves != NOTHING;
    }
    if (placer->loader->art && !report->failed) tbx_art_add_cells(placer->loader->art, area, gids, has_walls);
    free(gids);
}

static tbx_cell_area read_size(const tbx_node *block) {
    const tbx_map *map = block->report->map;
    tbx_cell_area area = {.width = tbx_node_integer(block, "width", map->width, 0, INT32_MAX)};
    area.height = tbx_node_integer(block, "height", map->height, 0, INT32_MAX);
    return area;
}

static void place_chunk(cell_placer *placer, const tbx_node *chunk) {
    tbx_cell_area area = read_size(chunk);
    area.column = tbx_node_integer(chunk, "x", 0, -TBX_MAX_MAP_PX, TBX_MAX_MAP_PX);
    area.row = tbx_node_integer(chunk, "y", 0, -TBX_MAX_MAP_PX, TBX_MAX_MAP_PX);
    place_block(placer, chunk, area);

    tbx_map_loader *loader = placer->loader;
    tbx_edges size = {0, 0, (double)area.width * placer->cell_width,
                      (double)area.height * placer->cell_height};
    tbx_edges box = in_world(placer, size, area.column, area.row);
    loader->chunk_bounds = loader->has_chunks ? tbx_edges_union(loader->chunk_bounds, box) : box;
    loader->has_chunks = true;
}

// An empty layer of an infinite map has neither chunks nor cells.
static bool has_data(const tbx_node *layer) {
    const json_t *data = tbx_node_get(layer, "data");
    const char *text = json_string_value(data);
    return text ? text[strspn(text, " \t\r\n")] != 0 : json_array_size(data) > 0;
}

bool tbx_layer_place_cells(tbx_map_loader *loader, const tbx_layer *layer) {
    const tbx_report *report = &loader->cache.report;
    cell_placer placer = {loader, layer, (double)report->map->tile_width, (double)report->map->tile_height};
    json_t *chunks = tbx_node_list(&layer->node, "chunks");
    for (size_t i = 0; i < json_array_size(chunks) && !report->failed; i++) {
        tbx_node chunk = tbx_node_part(&layer->node, json_array_get(chunks, i));
        place_chunk(&placer, &chunk);
    }
    if (json_array_size(chunks) > 0) return placer.used;
    if (!report->map->infinite) {
        place_block(&placer, &layer->node, read_size(&layer->node));
    } else if (has_data(&layer->node)) {
        place_chunk(&placer, &layer->node);
    }
    return placer.used;
}
