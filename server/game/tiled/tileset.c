// Reads embedded and external tilesets. Their images are never opened.
#include "game/tiled/tileset.h"

#include "game/tiled/properties.h"

#include <math.h>
#include <string.h>

static tbx_map_point read_anchor(const tbx_node *node) {
    static const char *const names[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    const char *name = tbx_node_text(node, "objectalignment", "unspecified");
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (strcmp(name, names[row * 3 + column]) == 0) return (tbx_map_point){column / 2.0, row / 2.0};
    if (strcmp(name, "unspecified") != 0)
        tbx_report_fail(node, "\"objectalignment\": expected a place such as topleft, found \"%.40s\"", name);
    return (tbx_map_point){0, 1};
}

// Tiled writes 0 or -1 for the size of an image that it could not find.
static double read_size(const tbx_node *node, const char *key, double fallback) {
    int64_t size = tbx_node_integer(node, key, 0, -1, TBX_MAX_WORLD_PX);
    return size > 0 ? (double)size : fallback;
}

static tbx_tile read_plain_tile(const tbx_node *node) {
    const tbx_map *map = node->report->map;
    tbx_node offset = tbx_node_part(node, tbx_node_get(node, "tileoffset"));
    tbx_tile tile = {.node = tbx_node_part(node, NULL)};
    tile.width = read_size(node, "tilewidth", (double)map->tile_width);
    tile.height = read_size(node, "tileheight", (double)map->tile_height);
    tile.drawing.offset.x = tbx_node_number(&offset, "x", 0);
    tile.drawing.offset.y = tbx_node_number(&offset, "y", 0);
    tile.drawing.anchor = read_anchor(node);
    tile.drawing.fits_cell = strcmp(tbx_node_text(node, "tilerendersize", ""), "grid") == 0;
    tile.drawing.keeps_aspect = strcmp(tbx_node_text(node, "fillmode", ""), "preserve-aspect-fit") == 0;
    return tile;
}

static tbx_tile read_tile(tbx_file_cache *cache, const tbx_node *node, tbx_tile tile) {
    tbx_node_require(node, "id");
    tile.node = *node;
    tile.id = (uint32_t)tbx_node_integer(node, "id", 0, 0, TBX_GID_MASK);
    tile.width = read_size(node, "width", read_size(node, "imagewidth", tile.width));
    tile.height = read_size(node, "height", read_size(node, "imageheight", tile.height));
    tile.class_name = tbx_node_class(node, NULL);
    tile.properties = tbx_properties_read(node);
    tile.property_tags = tbx_tags_of_properties(&cache->dictionary, tile.properties);
    return tile;
}

// Before Tiled 1.2, JSON had "tiles", "tileproperties" and "tilepropertytypes", each keyed by id.
static void convert_old_format(const tbx_node *node) {
    json_t *written = tbx_node_get(node, "tiles"), *value;
    if (written && !json_is_object(written)) return;
    json_t *keyed = written ? json_incref(written) : json_object(), *list = json_array();
    const char *id;
    json_object_foreach(tbx_node_get(node, "tileproperties"), id, value) {
        if (!json_object_get(keyed, id)) json_object_set_new(keyed, id, json_object());
        json_t *tile = json_object_get(keyed, id);
        json_object_set(tile, "properties", value);
        json_object_set(tile, "propertytypes", json_object_get(tbx_node_get(node, "tilepropertytypes"), id));
    }
    json_object_foreach(keyed, id, value) {
        json_object_set_new(value, "id", json_string(id));
        json_array_append(list, value);
    }
    json_object_set_new(node->json, "tiles", list);
    json_decref(keyed);
}

static int by_id(const void *first, const void *second) {
    const tbx_tile *a = first, *b = second;
    return a->id != b->id ? TBX_ORDER(a->id, b->id) : TBX_ORDER(a->order, b->order);
}

// Tile ids repeat among the tilesets of one file.
static const char *tile_noun(tbx_file_cache *cache, const tbx_node *tileset) {
    const char *name = tbx_node_text(tileset, "name", NULL);
    if (!tbx_name_is_usable(name)) return "tile";
    size_t size = strlen(name) + sizeof "tileset \"\", tile";
    char *noun = tbx_file_cache_alloc(cache, size, 1);
    snprintf(noun, size, "tileset \"%s\", tile", name);
    return noun;
}

static tbx_tileset *read_tileset(tbx_file_cache *cache, const tbx_node *node) {
    convert_old_format(node);
    json_t *list = tbx_node_list(node, "tiles");
    tbx_tileset *tileset = tbx_file_cache_alloc(cache, 1, sizeof *tileset);
    tileset->node = *node;
    tileset->name = tbx_node_text(node, "name", NULL);
    tileset->plain = read_plain_tile(node);
    tileset->count = json_array_size(list);
    tileset->tiles = tbx_file_cache_alloc(cache, tileset->count, sizeof *tileset->tiles);
    const char *noun = tile_noun(cache, node);
    for (size_t i = 0; i < tileset->count; i++) {
        tbx_node tile = tbx_node_child(node, json_array_get(list, i), noun);
        tileset->tiles[i] = read_tile(cache, &tile, tileset->plain);
        tileset->tiles[i].order = i;
    }
    qsort(tileset->tiles, tileset->count, sizeof *tileset->tiles, by_id);
    return tileset;
}

static tbx_tileset *open_tileset(tbx_file_cache *cache, const tbx_node *node) {
    const char *source = tbx_node_text(node, "source", NULL);
    if (!source) return read_tileset(cache, node);
    tbx_document *document = tbx_file_cache_open(cache, node, source, "tileset");
    if (!document) return NULL;
    if (tbx_node_get(&document->root, "source"))
        tbx_report_fail(&document->root, "expected a tileset's own tiles, found another \"source\"");
    if (!document->parsed) document->parsed = read_tileset(cache, &document->root);
    return document->parsed;
}

static int by_first_gid(const void *first, const void *second) {
    const tbx_tileset_use *a = first, *b = second;
    return a->first_gid != b->first_gid ? TBX_ORDER(a->first_gid, b->first_gid)
                                        : TBX_ORDER(a->order, b->order);
}

tbx_tilesets tbx_tilesets_read(tbx_file_cache *cache, const tbx_node *file) {
    json_t *list = tbx_node_list(file, "tilesets"), *single = tbx_node_get(file, "tileset");
    size_t count = single ? 1 : json_array_size(list);
    tbx_tilesets tilesets = {.uses = tbx_file_cache_alloc(cache, count, sizeof *tilesets.uses),
                             .unknown = tbx_file_cache_alloc(cache, 1, sizeof *tilesets.unknown)};
    tbx_node nothing = tbx_node_part(file, NULL);
    *tilesets.unknown = read_plain_tile(&nothing);
    for (size_t i = 0; i < count; i++) {
        tbx_node node = tbx_node_child(file, single ? single : json_array_get(list, i), "tileset");
        uint32_t first_gid = (uint32_t)tbx_node_integer(&node, "firstgid", 1, 1, TBX_GID_MASK);
        tbx_tileset *tileset = open_tileset(cache, &node);
        if (cache->report.failed) break;
        tilesets.uses[tilesets.count++] = (tbx_tileset_use){first_gid, i, tileset};
    }
    qsort(tilesets.uses, tilesets.count, sizeof *tilesets.uses, by_first_gid);
    return tilesets;
}

// Not bsearch, which may return either of two entries with one id.
static tbx_tile *find_tile(tbx_tileset *tileset, uint32_t id) {
    size_t low = 0;
    for (size_t high = tileset->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (tileset->tiles[middle].id <= id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low && tileset->tiles[low - 1].id == id ? &tileset->tiles[low - 1] : &tileset->plain;
}

const tbx_tileset_use *tbx_tilesets_find_use(const tbx_tilesets *tilesets, uint32_t gid) {
    gid &= TBX_GID_MASK;
    size_t low = 0;
    for (size_t high = tilesets->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (tilesets->uses[middle].first_gid <= gid) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low ? &tilesets->uses[low - 1] : NULL;
}

tbx_tile *tbx_tilesets_find(const tbx_tilesets *tilesets, uint32_t gid) {
    const tbx_tileset_use *use = tbx_tilesets_find_use(tilesets, gid &= TBX_GID_MASK);
    return use ? find_tile(use->tileset, gid - use->first_gid) : tilesets->unknown;
}

tbx_tags tbx_tilesets_tags_of_number(const tbx_tilesets *tilesets, const tbx_dictionary *dictionary,
                                     uint32_t gid) {
    const tbx_tileset_use *use = tbx_tilesets_find_use(tilesets, gid &= TBX_GID_MASK);
    return tbx_tags_of_number(dictionary, use ? use->tileset->name : NULL, use ? gid - use->first_gid : 0,
                              gid);
}

tbx_tile_fit tbx_tile_fit_to(const tbx_tile *tile, uint32_t gid, double width, double height) {
    bool diagonal = gid & TBX_GID_FLIP_DIAGONAL;
    double own_width = diagonal ? tile->height : tile->width,
           own_height = diagonal ? tile->width : tile->height;
    tbx_affine image = diagonal ? (tbx_affine){.xy = 1, .yx = 1} : tbx_affine_translation(0, 0);
    if (gid & TBX_GID_FLIP_X)
        image = tbx_affine_then(image, (tbx_affine){.xx = -1, .yy = 1, .dx = own_width});
    if (gid & TBX_GID_FLIP_Y)
        image = tbx_affine_then(image, (tbx_affine){.xx = 1, .yy = -1, .dy = own_height});

    tbx_affine scale = {.xx = width / own_width, .yy = height / own_height};
    if (tile->drawing.keeps_aspect) {
        scale.xx = scale.yy = fmin(scale.xx, scale.yy);
        scale.dx = (width - own_width * scale.xx) / 2;
        scale.dy = (height - own_height * scale.yy) / 2;
    }
    double x = tile->drawing.offset.x * scale.xx, y = tile->drawing.offset.y * scale.yy;
    return (tbx_tile_fit){{x, y, x + width, y + height},
                          tbx_affine_then(tbx_affine_then(image, scale), tbx_affine_translation(x, y))};
}
