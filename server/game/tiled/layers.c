// Flattens groups into a list of layers, and reads their objects.
#include "game/tiled/level.h"
#include "game/tiled/properties.h"

#include <string.h>

// Tiled's "visible" is not read: collision layers are often hidden.
static tbx_layer *read_layer(tbx_library *library, const tbx_node *node, const tbx_layer *group) {
    tbx_layer *layer = tbx_library_alloc(library, 1, sizeof *layer);
    if (group) *layer = (tbx_layer){.group = group, .offset = group->offset, .marks = group->marks};
    layer->node = *node;
    layer->offset.x += tbx_node_number(node, "offsetx", 0);
    layer->offset.y += tbx_node_number(node, "offsety", 0);
    layer->properties = tbx_properties_read(node);

    const char *class_name = tbx_node_text(node, "class", NULL), *name = tbx_node_text(node, "name", NULL);
    layer->marks =
        tbx_marks_over(layer->marks, tbx_marks_of_words(&library->words, class_name, name, &library->report));
    layer->marks = tbx_marks_over(layer->marks, tbx_marks_of_properties(&library->words, layer->properties));
    return layer;
}

static void read_objects(tbx_level *level, tbx_layer *layer) {
    json_t *list = tbx_node_list(&layer->node, "objects");
    layer->first_object = level->objects.count;
    for (size_t i = 0; i < json_array_size(list) && !level->library.report.failed; i++) {
        tbx_node node = tbx_node_child(&layer->node, json_array_get(list, i), "object");
        tbx_layer_object placed = {tbx_tiled_object_read(&level->library, &node, &level->tilesets), layer};
        placed.marks = tbx_marks_over(layer->marks, tbx_tiled_object_marks(&level->library, &placed.object));
        if (tbx_report_spend(&node, TBX_BUDGET_TREE_BYTES, sizeof placed)) TBX_PUSH(&level->objects, placed);
    }
    layer->object_count = level->objects.count - layer->first_object;
}

static void read_group(tbx_level *level, const tbx_node *parent, const tbx_layer *group, int depth) {
    if (depth > TBX_MAX_NESTING) tbx_report_fail(parent, "groups are past the limit of 32 deep");
    json_t *list = tbx_node_list(parent, "layers");
    for (size_t i = 0; i < json_array_size(list) && !level->library.report.failed; i++) {
        tbx_node node = tbx_node_child(parent, json_array_get(list, i), "layer");
        const char *type = tbx_node_text(&node, "type", "");
        if (strcmp(type, "imagelayer") == 0) continue;

        tbx_layer *layer = read_layer(&level->library, &node, group);
        layer->has_cells = strcmp(type, "tilelayer") == 0;
        if (strcmp(type, "group") == 0) {
            read_group(level, &node, layer, depth + 1);
        } else if (layer->has_cells || strcmp(type, "objectgroup") == 0) {
            read_objects(level, layer);
            TBX_PUSH(&level->layers, layer);
        } else {
            tbx_report_fail(&node, "\"type\": expected tilelayer, objectgroup, imagelayer or group");
        }
    }
}

void tbx_layers_read(tbx_level *level) {
    read_group(level, &level->root, NULL, 0);
}

tbx_affine tbx_layer_object_transform(const tbx_layer_object *placed) {
    return tbx_affine_then(tbx_tiled_object_transform(&placed->object),
                           tbx_affine_shift(placed->layer->offset.x, placed->layer->offset.y));
}
