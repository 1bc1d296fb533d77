// The layers of a map's art, and the map around them.
#include "game/tiled/art.h"

#include <math.h>
#include <string.h>

static bool is_hidden(const tbx_node *node) {
    return tbx_node_get(node, "visible") && !tbx_node_flag(node, "visible");
}

static bool is_object_hidden(const tbx_tiled_object *object) {
    while (object->base && !tbx_node_get(&object->node, "visible")) object = object->base;
    return is_hidden(&object->node);
}

tbx_art_builder *tbx_art_builder_new(tbx_map_loader *loader, const tbx_map_vocabulary *vocabulary) {
    tbx_art_builder fresh = {loader,        vocabulary,    json_array(), NULL,
                             json_object(), json_object(), json_array(), json_object()};
    return tbx_clone(&fresh, sizeof fresh);
}

static bool is_empty(const json_t *layer) {
    return !json_object_get(layer, "image") && !json_object_get(layer, "data") &&
           !json_object_get(layer, "chunks") && json_array_size(json_object_get(layer, "objects")) == 0;
}

// A layer that draws nothing is left out, with its name.
static void end_layer(tbx_art_builder *art) {
    if (art->layer && !is_empty(art->layer)) {
        json_object_set_new(art->layer, "id", json_integer((json_int_t)json_array_size(art->layers) + 1));
        json_array_append(art->layers, art->layer);
    }
    json_decref(art->layer);
    art->layer = NULL;
}

// Groups are flattened, so a layer takes on what its groups do to it.
void tbx_art_begin_layer(tbx_art_builder *art, const tbx_layer *layer) {
    end_layer(art);
    double opacity = 1, parallax_x = 1, parallax_y = 1;
    const char *tint = NULL;
    for (const tbx_layer *each = layer; each; each = each->group) {
        opacity *= is_hidden(&each->node) ? 0 : tbx_node_number(&each->node, "opacity", 1);
        parallax_x *= tbx_node_number(&each->node, "parallaxx", 1);
        parallax_y *= tbx_node_number(&each->node, "parallaxy", 1);
        if (!tint) tint = tbx_node_text(&each->node, "tintcolor", NULL);
    }
    if (opacity <= 0) return;
    const tbx_node *node = &layer->node;
    art->layer =
        json_pack("{ss ss sb si si so so so so so ss*}", "type", tbx_node_text(node, "type", ""), "name",
                  tbx_node_text(node, "name", ""), "visible", true, "x", 0, "y", 0, "opacity",
                  tbx_art_number(fmin(opacity, 1)), "offsetx", tbx_art_number(layer->offset.x), "offsety",
                  tbx_art_number(layer->offset.y), "parallaxx", tbx_art_number(parallax_x), "parallaxy",
                  tbx_art_number(parallax_y), "tintcolor", tint);
    if (layer->is_image) {
        tbx_art_copy_image(art, art->layer, node);
        json_object_set_new(art->layer, "repeatx", json_boolean(tbx_node_flag(node, "repeatx")));
        json_object_set_new(art->layer, "repeaty", json_boolean(tbx_node_flag(node, "repeaty")));
    } else if (!layer->has_cells) {
        json_object_set_new(art->layer, "draworder",
                            json_string(tbx_node_text(node, "draworder", "topdown")));
        json_object_set_new(art->layer, "objects", json_array());
    }
}

static void set_whole(json_t *object, const char *key, int64_t value) {
    json_object_set_new(object, key, json_integer(value));
}

static int64_t whole_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void add_chunk(json_t *layer, tbx_cell_area area, json_t *data) {
    if (!json_object_get(layer, "chunks")) {
        json_object_set_new(layer, "chunks", json_array());
        set_whole(layer, "startx", area.column);
        set_whole(layer, "starty", area.row);
    }
    json_array_append_new(json_object_get(layer, "chunks"),
                          json_pack("{sI sI sI sI so}", "x", (json_int_t)area.column, "y",
                                    (json_int_t)area.row, "width", (json_int_t)area.width, "height",
                                    (json_int_t)area.height, "data", data));
    const struct {
        const char *start_key, *length_key;
        int64_t start, length;
    } axes[] = {{"startx", "width", area.column, area.width}, {"starty", "height", area.row, area.height}};
    for (size_t axis = 0; axis < TBX_COUNT(axes); axis++) {
        int64_t start = whole_at(layer, axes[axis].start_key),
                end = start + whole_at(layer, axes[axis].length_key);
        if (axes[axis].start < start) start = axes[axis].start;
        if (axes[axis].start + axes[axis].length > end) end = axes[axis].start + axes[axis].length;
        set_whole(layer, axes[axis].start_key, start);
        set_whole(layer, axes[axis].length_key, end - start);
    }
}

static json_t *cell_of(tbx_art_builder *art, uint32_t gid) {
    json_t **shared = &art->gids[(gid ^ gid >> 22) % TBX_SHARED_GIDS];
    if (*shared && json_integer_value(*shared) == gid) return *shared;
    if (gid && !tbx_art_use_gid(art, gid)) return cell_of(art, 0);
    json_decref(*shared);
    return *shared = json_integer(gid);
}

void tbx_art_add_cells(tbx_art_builder *art, tbx_cell_area area, const uint32_t *gids, bool has_walls) {
    const uint32_t hexagon_flag = UINT32_C(0x10000000);
    size_t count = (size_t)(area.width * area.height), first = 0;
    while (first < count && !(gids[first] & TBX_GID_MASK)) first++;
    if (!art->layer || first == count) return;
    art->has_tile_walls |= has_walls;
    json_t *data = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append(data, cell_of(art, gids[index] & ~hexagon_flag));
    if (art->loader->cache.report.map->infinite) {
        add_chunk(art->layer, area, data);
    } else {
        json_object_set_new(art->layer, "data", data);
        set_whole(art->layer, "width", area.width);
        set_whole(art->layer, "height", area.height);
    }
}

// A template counts its gid in a tileset of its own. Returns 0 if the map lacks that tileset.
static uint32_t gid_in_map(tbx_art_builder *art, const tbx_tiled_object *object) {
    const tbx_tilesets *tilesets = &art->loader->tilesets;
    const tbx_tileset_use *own = object->tileset, *use = tbx_tilesets_find_use(tilesets, object->gid);
    for (size_t index = 0; own && (!use || use->tileset != own->tileset); index++) {
        if (index == tilesets->count) return 0;
        use = &tilesets->uses[index];
    }
    uint32_t gid = own ? object->gid - own->first_gid + use->first_gid : 0;
    return gid && tbx_art_use_gid(art, gid) ? gid : 0;
}

void tbx_art_add_instance(tbx_art_builder *art, const tbx_kind_instance *instance) {
    const tbx_tiled_object *object = instance->placed ? &instance->placed->object : NULL;
    if (!art->layer || (object && is_object_hidden(object))) return;
    if (object) art->entities_above = json_array_size(art->layers);
    const char *kind = instance->tags.kind;
    if (kind == art->loader->cache.dictionary.spawn) return;
    uint32_t gid = object                                     ? gid_in_map(art, object)
                   : tbx_art_use_gid(art, instance->cell_gid) ? instance->cell_gid
                                                              : 0;
    if (!gid) return;
    char id[16];
    snprintf(id, sizeof id, "%u", object ? object->id : 0);
    if (object && object->id) json_object_set_new(art->placed, id, json_integer(gid));
    // A tile with the kind's class replaces this one.
    if (!json_object_get(art->sprites, kind) && kind != art->loader->cache.dictionary.wall)
        json_object_set_new(art->sprites, kind, json_pack("{sI}", "gid", (json_int_t)(gid & TBX_GID_MASK)));
}

void tbx_art_add_scenery(tbx_art_builder *art, const tbx_layer_object *placed) {
    const tbx_tiled_object *object = &placed->object;
    uint32_t gid = art->layer && !is_object_hidden(object) ? gid_in_map(art, object) : 0;
    if (!gid) return;
    json_array_append_new(
        json_object_get(art->layer, "objects"),
        json_pack("{sI sI ss ss sb so so so so so}", "id", (json_int_t)object->id, "gid", (json_int_t)gid,
                  "name", "", "type", "", "visible", true, "x", tbx_art_number(object->x), "y",
                  tbx_art_number(object->y), "width", tbx_art_number(object->outline.width), "height",
                  tbx_art_number(object->outline.height), "rotation", tbx_art_number(object->rotation)));
}

static void add_point(json_t *points, double x, double y) {
    json_array_append_new(points, tbx_art_number(x));
    json_array_append_new(points, tbx_art_number(y));
}

void tbx_art_add_plain_walls(tbx_art_builder *art, const tbx_layer_object *placed,
                             const tbx_wall_parts *parts) {
    if (!art->layer || is_object_hidden(&placed->object)) return;
    TBX_EACH (const tbx_edges, box, &parts->boxes) {
        json_t *points = json_array();
        add_point(points, box->left, box->top);
        add_point(points, box->right, box->bottom);
        json_array_append_new(art->plain_walls, json_pack("{ss sb so}", "type", "box", "one_way",
                                                          box->one_way, "points", points));
    }
    TBX_EACH (const tbx_map_shape, shape, &parts->shapes) {
        json_t *points = json_array();
        for (const tbx_map_point *point = parts->points.items + shape->first;
             point < parts->points.items + shape->first + shape->count; point++)
            add_point(points, point->x, point->y);
        json_array_append_new(art->plain_walls,
                              json_pack("{ss sb so}", "type", shape->closed ? "polygon" : "polyline",
                                        "one_way", shape->one_way, "points", points));
    }
}

static json_t *map_of(tbx_art_builder *art) {
    const tbx_node *root = &art->loader->root;
    json_t *map =
        json_pack("{ss ss ss ss sb sO so}", "type", "map", "version", "1.10", "orientation", "orthogonal",
                  "renderorder", "right-down", "infinite", root->report->map->infinite, "layers", art->layers,
                  "tilesets", tbx_art_tilesets(art));
    tbx_art_copy_numbers(
        map, root,
        TBX_KEYS("width", "height", "tilewidth", "tileheight", "parallaxoriginx", "parallaxoriginy"));
    tbx_art_copy_texts(map, root, TBX_KEYS("renderorder", "backgroundcolor"));
    return map;
}

// In a map whose tiles make no walls, the wall objects were drawn over its art, and so have some.
void tbx_art_builder_finish(tbx_art_builder *art) {
    end_layer(art);
    tbx_report *report = &art->loader->cache.report;
    json_t *map = report->failed ? NULL : map_of(art);
    if (!art->has_tile_walls) json_array_clear(art->plain_walls);
    size_t below = art->entities_above ? art->entities_above : json_array_size(art->layers);
    report->map->art.json = map ? json_dumps(map, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    report->map->art.entry = json_pack("{sI so so so}", "layers_below", (json_int_t)below, "sprites",
                                       art->sprites, "placed", art->placed, "plain_walls", art->plain_walls);
    json_decref(map);
    json_decref(art->layers);
    json_decref(art->images);
    for (size_t index = 0; index < TBX_SHARED_GIDS; index++) json_decref(art->gids[index]);
    free(art->is_used);
    free(art);
}
