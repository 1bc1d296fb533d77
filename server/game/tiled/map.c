// Loads a map: its header, tilesets and layers, then what they place.
#include "game/tiled/map.h"

#include "game/tiled/art.h"
#include "game/tiled/properties.h"

#include "game/tiled/hints.h"
#include <string.h>

static int64_t read_size(const tbx_node *root, const char *key, int64_t low) {
    tbx_node_require(root, key);
    return tbx_node_integer(root, key, 1, low, INT32_MAX);
}

static void set_bounds(const tbx_node *root, tbx_edges box) {
    tbx_map_rect bounds = tbx_edges_rect(box);
    if (bounds.w > TBX_MAX_WORLD_PX || bounds.h > TBX_MAX_WORLD_PX)
        tbx_report_fail(root, "the map is %.0f by %.0f px, past the limit of 262,144 px a side", bounds.w,
                        bounds.h);
    if (!tbx_edges_in_range(box))
        tbx_report_fail(root, "a chunk is past the limit of %d px from the origin", TBX_MAX_MAP_PX);
    if (bounds.w == 0 || bounds.h == 0) tbx_report_fail(root, "expected the map to have a size, or chunks");
    root->report->map->bounds = bounds;
}

static tbx_edges header_bounds(const tbx_map *map) {
    return (tbx_edges){0, 0, (double)(map->width * map->tile_width),
                       (double)(map->height * map->tile_height)};
}

static void read_header(const tbx_node *root, tbx_map *map) {
    const char *orientation = tbx_node_text(root, "orientation", "orthogonal");
    if (strcmp(orientation, "orthogonal") != 0)
        tbx_report_fail(root, "\"orientation\": %.40s maps are not supported: expected orthogonal",
                        orientation);
    map->infinite = tbx_node_flag(root, "infinite");
    map->width = read_size(root, "width", map->infinite ? 0 : 1);
    map->height = read_size(root, "height", map->infinite ? 0 : 1);
    map->tile_width = read_size(root, "tilewidth", 1);
    map->tile_height = read_size(root, "tileheight", 1);
    if (!map->infinite) set_bounds(root, header_bounds(map));

    json_t *by_name = json_object();
    tbx_properties_overlay(root, by_name, tbx_properties_read(root));
    tbx_properties_export(by_name, &map->properties);
    json_decref(by_name);
}

static void place_layer(tbx_map_loader *loader, const tbx_layer *layer) {
    tbx_map *map = loader->cache.report.map;
    int64_t cells_before = map->cell_count;
    if (loader->art) tbx_art_begin_layer(loader->art, layer);
    if (layer->is_image) return;
    bool used =
        layer->has_cells ? tbx_layer_place_cells(loader, layer) : tbx_layer_place_objects(loader, layer);
    if (layer->tags.kind) return;
    const char *name = tbx_node_text(&layer->node, "name", NULL);
    int64_t cells = map->cell_count - cells_before;
    if (!used) tbx_report_ignored(&loader->cache.report, name);
    if (cells > 0 || (!used && layer->object_count > 0))
        tbx_hints_note_layer(map, name, !map->infinite && cells == map->width * map->height);
}

static void read_map(tbx_map_loader *loader, tbx_map *map) {
    const tbx_report *report = &loader->cache.report;
    read_header(&loader->root, map);
    loader->tilesets = tbx_tilesets_read(&loader->cache, &loader->root);
    tbx_layers_read(loader);
    map->object_count = (int64_t)loader->objects.count;
    tbx_map_paths_index(loader);
    for (size_t i = 0; i < loader->layers.count && !report->failed; i++)
        place_layer(loader, loader->layers.items[i]);
    if (map->infinite)
        set_bounds(&loader->root, loader->has_chunks ? loader->chunk_bounds : header_bounds(map));
    if (!report->failed) tbx_merger_finish(&loader->walls, &loader->root);
}

bool tbx_map_load(const char *path, const tbx_map_vocabulary *vocabulary, tbx_map *map, tbx_error *error) {
    *map = (tbx_map){0};
    tbx_map_loader loader = {.cache.report = {.map = map, .error = error}};
    tbx_dictionary_init(&loader.cache.dictionary, vocabulary);
    const tbx_document *document = tbx_file_cache_open(&loader.cache, NULL, path, "map");
    if (document) {
        loader.root = document->root;
        if (vocabulary->art_folder) loader.art = tbx_art_builder_new(&loader, vocabulary);
        read_map(&loader, map);
        if (loader.art) tbx_art_builder_finish(loader.art);
    }
    free(loader.layers.items);
    free(loader.objects.items);
    json_decref(loader.line_by_id);
    json_decref(loader.line_by_name);
    tbx_merger_free(&loader.walls);
    tbx_file_cache_free(&loader.cache);
    return !loader.cache.report.failed;
}

void tbx_map_free(tbx_map *map) {
    TBX_EACH (tbx_map_object, object, &map->objects) {
        free(object->name);
        free(object->path.items);
        tbx_properties_free(&object->properties);
    }
    free(map->objects.items);
    free(map->walls.items);
    free(map->shapes.items);
    free(map->points.items);
    tbx_texts_free(&map->sources);
    tbx_properties_free(&map->properties);
    tbx_texts_free(&map->warnings);
    tbx_texts_free(&map->ignored);
    tbx_texts_free(&map->layers);
    tbx_texts_free(&map->flags);
    tbx_texts_free(&map->files);
    free(map->art.json);
    json_decref(map->art.entry);
    tbx_texts_free(&map->art.images);
    *map = (tbx_map){0};
}
