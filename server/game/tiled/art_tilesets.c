// The tilesets of a map's art, their images, and the tiles that stand for kinds.
#include "game/tiled/art.h"

#include "files/files.h"
#include "game/tiled/properties.h"

#include <math.h>
#include <string.h>
#include <strings.h>

json_t *tbx_art_number(double number) {
    return number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

void tbx_art_copy_numbers(json_t *to, const tbx_node *from, const char *const *keys) {
    for (double number; *keys; keys++)
        if (tbx_value_number(tbx_node_get(from, *keys), &number))
            json_object_set_new(to, *keys, tbx_art_number(number));
}

void tbx_art_copy_texts(json_t *to, const tbx_node *from, const char *const *keys) {
    for (; *keys; keys++)
        if (tbx_node_text(from, *keys, NULL)) json_object_set(to, *keys, tbx_node_get(from, *keys));
}

// An image outside the game's folder is named without its folders, which would describe the server's disk.
void tbx_art_copy_image(tbx_art_builder *art, json_t *to, const tbx_node *from) {
    const char *name = tbx_node_text(from, "image", NULL);
    if (!name) return;
    char *path = tbx_path_beside(from->file, name),
         *inside = tbx_path_within(art->vocabulary->art_folder, path);
    const char *slash = strrchr(path, '/');
    json_object_set_new(to, "image", json_string(inside ? inside : slash ? slash + 1 : path));
    if (inside && !json_object_get(art->images, inside)) {
        json_object_set_new_nocheck(art->images, inside, json_true());
        TBX_PUSH(&from->report->map->art.images, tbx_clone_text(inside));
    } else if (!inside) {
        tbx_error warning;
        tbx_error_set(&warning, "the image %.200s is outside the game's folder, so it is not served", name);
        tbx_report_warn(from, warning.text);
    }
    free(path);
    free(inside);
    tbx_art_copy_numbers(to, from, TBX_KEYS("imagewidth", "imageheight"));
    const char *color = tbx_node_text(from, "transparentcolor", NULL);
    if (color) json_object_set_new(to, "transparentcolor", json_sprintf("#%s", color + (color[0] == '#')));
}

bool tbx_art_use_gid(tbx_art_builder *art, uint32_t gid) {
    const tbx_tilesets *tilesets = &art->loader->tilesets;
    const tbx_tileset_use *use = tbx_tilesets_find_use(tilesets, gid);
    if (!art->is_used) art->is_used = tbx_alloc(tilesets->count, sizeof *art->is_used);
    if (use) art->is_used[use->order] = true;
    return use != NULL;
}

// A class is a kind, or a kind, a dot and a pose. Returns false for any other.
static bool name_sprite(const tbx_art_builder *art, const char *class_name, char *name, size_t capacity) {
    if (!tbx_name_is_usable(class_name)) return false;
    const tbx_dictionary *dictionary = &art->loader->cache.dictionary;
    const char *pose = class_name + strcspn(class_name, ".");
    snprintf(name, capacity, "%.*s", (int)(pose - class_name), class_name);
    const char *kind = strcasecmp(name, "player") == 0 ? "player" : tbx_dictionary_kind(dictionary, name);
    if (kind) snprintf(name, capacity, "%s%s", kind, pose);
    return kind && kind != dictionary->spawn;
}

static bool is_on(const tbx_tile *tile, const char *name) {
    for (size_t index = 0; index < json_array_size(tile->properties); index++) {
        const json_t *property = json_array_get(tile->properties, index),
                     *value = json_object_get(property, "value");
        if (strcasecmp(tbx_property_name(property), name) == 0)
            return json_is_true(value) ||
                   (json_is_string(value) && strcasecmp(json_string_value(value), "true") == 0);
    }
    return false;
}

// The first tile of each class is its sprite.
static void add_sprites(tbx_art_builder *art) {
    const tbx_tilesets *tilesets = &art->loader->tilesets;
    for (size_t order = tilesets->count; order-- > 0;) {
        const tbx_tileset_use *use = &tilesets->uses[order];
        if (!tbx_report_spend(&use->tileset->node, TBX_BUDGET_TREE_BYTES,
                              use->tileset->count * sizeof(tbx_tile)))
            return;
        for (size_t index = use->tileset->count; index-- > 0;) {
            const tbx_tile *tile = &use->tileset->tiles[index];
            char name[2 * TBX_MAX_NAME_BYTES];
            if (!name_sprite(art, tile->class_name, name, sizeof name)) continue;
            tbx_art_use_gid(art, use->first_gid);
            json_object_set_new(art->sprites, name,
                                json_pack("{sI sb sb}", "gid", (json_int_t)use->first_gid + tile->id, "tint",
                                          is_on(tile, "tint"), "stretch", is_on(tile, "stretch")));
        }
    }
}

// Returns NULL for a tile that has nothing to draw beyond its place in the tileset's image.
static json_t *tile_of(tbx_art_builder *art, const tbx_tile *tile) {
    json_t *out = json_pack("{sI}", "id", (json_int_t)tile->id),
           *frames = tbx_node_list(&tile->node, "animation");
    char name[2 * TBX_MAX_NAME_BYTES];
    if (name_sprite(art, tile->class_name, name, sizeof name))
        json_object_set_new(out, "type", json_string(name));
    tbx_art_copy_image(art, out, &tile->node);
    if (json_object_get(out, "image"))
        tbx_art_copy_numbers(out, &tile->node, TBX_KEYS("x", "y", "width", "height"));
    if (json_array_size(frames) > 0) json_object_set_new(out, "animation", json_array());
    for (size_t index = 0; index < json_array_size(frames); index++) {
        tbx_node frame = tbx_node_part(&tile->node, json_array_get(frames, index));
        json_array_append_new(
            json_object_get(out, "animation"),
            json_pack("{sI sI}", "tileid", (json_int_t)tbx_node_integer(&frame, "tileid", 0, 0, TBX_GID_MASK),
                      "duration", (json_int_t)tbx_node_integer(&frame, "duration", 0, 0, INT32_MAX)));
    }
    if (json_object_size(out) > 1) return out;
    json_decref(out);
    return NULL;
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static double tiles_along(const json_t *tileset, const char *image_key, const char *tile_key) {
    double spacing = number_at(tileset, "spacing"), step = number_at(tileset, tile_key) + spacing;
    return step >= 1
               ? fmax(floor((number_at(tileset, image_key) - number_at(tileset, "margin") + spacing) / step),
                      0)
               : 0;
}

static json_t *tileset_of(tbx_art_builder *art, const tbx_tileset_use *use) {
    const tbx_tileset *tileset = use->tileset;
    const tbx_node *node = &tileset->node;
    json_t *tiles = json_array(),
           *out = json_pack("{sI ss so so si si}", "firstgid", (json_int_t)use->first_gid, "name",
                            tileset->name ? tileset->name : "", "tilewidth",
                            tbx_art_number(tileset->plain.width), "tileheight",
                            tbx_art_number(tileset->plain.height), "margin", 0, "spacing", 0);
    tbx_art_copy_numbers(out, node, TBX_KEYS("margin", "spacing"));
    tbx_art_copy_texts(out, node, TBX_KEYS("objectalignment", "tilerendersize", "fillmode"));
    tbx_art_copy_image(art, out, node);
    // Old versions of Tiled write neither count.
    double columns = tiles_along(out, "imagewidth", "tilewidth"),
           count = columns * tiles_along(out, "imageheight", "tileheight");
    json_object_set_new(out, "columns", tbx_art_number(columns));
    json_object_set_new(out, "tilecount", tbx_art_number(count > 0 ? count : (double)tileset->count));
    tbx_art_copy_numbers(out, node, TBX_KEYS("columns", "tilecount"));
    tbx_map_point offset = tileset->plain.drawing.offset;
    if (offset.x != 0 || offset.y != 0)
        json_object_set_new(
            out, "tileoffset",
            json_pack("{so so}", "x", tbx_art_number(offset.x), "y", tbx_art_number(offset.y)));
    for (size_t index = 0; index < tileset->count; index++) {
        json_t *tile = tile_of(art, &tileset->tiles[index]);
        if (tile) json_array_append_new(tiles, tile);
    }
    if (json_array_size(tiles) > 0) json_object_set(out, "tiles", tiles);
    json_decref(tiles);
    return out;
}

json_t *tbx_art_tilesets(tbx_art_builder *art) {
    const tbx_tilesets *tilesets = &art->loader->tilesets;
    json_t *list = json_array();
    add_sprites(art);
    for (size_t index = 0; art->is_used && !art->loader->cache.report.failed && index < tilesets->count;
         index++)
        if (art->is_used[tilesets->uses[index].order])
            json_array_append_new(list, tileset_of(art, &tilesets->uses[index]));
    return list;
}
