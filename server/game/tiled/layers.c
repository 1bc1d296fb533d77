// Flattens groups into a list of layers, and reads their objects.
#include "game/tiled/loader.h"
#include "game/tiled/properties.h"

#include "game/tiled/hints.h"
#include <string.h>

// Tiled's "visible" is not read: collision layers are often hidden.
static tbx_layer *read_layer(tbx_file_cache *cache, const tbx_node *node, const tbx_layer *group) {
    tbx_layer *layer = tbx_file_cache_alloc(cache, 1, sizeof *layer);
    if (group) *layer = (tbx_layer){.group = group, .offset = group->offset, .tags = group->tags};
    layer->node = *node;
    layer->offset.x += tbx_node_number(node, "offsetx", 0);
    layer->offset.y += tbx_node_number(node, "offsety", 0);
    layer->properties = tbx_properties_read(node);

    const char *class_name = tbx_node_text(node, "class", NULL), *name = tbx_node_text(node, "name", NULL);
    tbx_tags words = tbx_tags_of_words(&cache->dictionary, class_name, name, &cache->report),
             properties = tbx_tags_of_properties(&cache->dictionary, layer->properties);
    if (!words.kind && !layer->tags.kind)
        words = tbx_tags_merge(words, tbx_tags_of_parts(&cache->dictionary, name));
    if (words.kind) properties.kind = NULL;
    layer->tags = tbx_tags_merge(tbx_tags_merge(layer->tags, words), properties);
    tbx_hints_note_properties(cache->report.map, layer->properties);
    return layer;
}

// A saw on a layer of spawn points is not a spawn point. On a layer of walls it is still solid.
static tbx_tags tags_on_layer(tbx_file_cache *cache, const tbx_tiled_object *object, const tbx_layer *layer) {
    tbx_tags own = tbx_tiled_object_tags(cache, object), inherited = layer->tags;
    if (own.has_unknown_class && !own.kind && tbx_tags_have_kind(&cache->dictionary, &inherited)) {
        tbx_error warning;
        tbx_error_set(
            &warning,
            "it is left out, since the game has no kind for its class: remove the class to make it a %s",
            inherited.kind);
        tbx_report_warn(&object->node, warning.text);
        inherited.kind = NULL;
    }
    return tbx_tags_merge(inherited, own);
}

static void read_objects(tbx_map_loader *loader, tbx_layer *layer) {
    json_t *list = tbx_node_list(&layer->node, "objects");
    layer->first_object = loader->objects.count;
    for (size_t i = 0; i < json_array_size(list) && !loader->cache.report.failed; i++) {
        tbx_node node = tbx_node_child(&layer->node, json_array_get(list, i), "object");
        tbx_layer_object placed = {tbx_tiled_object_read(&loader->cache, &node, &loader->tilesets), layer};
        placed.tags = tags_on_layer(&loader->cache, &placed.object, layer);
        tbx_hints_note_properties(loader->cache.report.map, placed.object.properties);
        if (tbx_report_spend(&node, TBX_BUDGET_TREE_BYTES, sizeof placed)) TBX_PUSH(&loader->objects, placed);
    }
    layer->object_count = loader->objects.count - layer->first_object;
}

static void add_image_layer(tbx_map_loader *loader, const tbx_node *node, const tbx_layer *group) {
    tbx_layer *layer = tbx_file_cache_alloc(&loader->cache, 1, sizeof *layer);
    *layer = (tbx_layer){*node, group, .is_image = true};
    layer->offset.x = tbx_node_number(node, "offsetx", 0) + (group ? group->offset.x : 0);
    layer->offset.y = tbx_node_number(node, "offsety", 0) + (group ? group->offset.y : 0);
    TBX_PUSH(&loader->layers, layer);
}

static void read_group(tbx_map_loader *loader, const tbx_node *parent, const tbx_layer *group, int depth) {
    if (depth > TBX_MAX_NESTING) tbx_report_fail(parent, "groups are past the limit of 32 deep");
    json_t *list = tbx_node_list(parent, "layers");
    for (size_t i = 0; i < json_array_size(list) && !loader->cache.report.failed; i++) {
        tbx_node node = tbx_node_child(parent, json_array_get(list, i), "layer");
        const char *type = tbx_node_text(&node, "type", "");
        if (strcmp(type, "imagelayer") == 0) {
            if (loader->art) add_image_layer(loader, &node, group);
            continue;
        }
        tbx_layer *layer = read_layer(&loader->cache, &node, group);
        layer->has_cells = strcmp(type, "tilelayer") == 0;
        if (strcmp(type, "group") == 0) {
            read_group(loader, &node, layer, depth + 1);
        } else if (layer->has_cells || strcmp(type, "objectgroup") == 0) {
            read_objects(loader, layer);
            TBX_PUSH(&loader->layers, layer);
        } else {
            tbx_report_fail(&node, "\"type\": expected tilelayer, objectgroup, imagelayer or group");
        }
    }
}

void tbx_layers_read(tbx_map_loader *loader) {
    read_group(loader, &loader->root, NULL, 0);
}

tbx_affine tbx_layer_object_transform(const tbx_layer_object *placed) {
    return tbx_affine_then(tbx_tiled_object_transform(&placed->object),
                           tbx_affine_translation(placed->layer->offset.x, placed->layer->offset.y));
}
