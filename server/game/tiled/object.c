// Reads objects and their templates.
#include "game/tiled/object.h"

#include "game/tiled/properties.h"

static const struct {
    const char *key;
    tbx_form form;
} forms[] = {
    {"ellipse", TBX_FORM_ELLIPSE}, {"capsule", TBX_FORM_CAPSULE}, {"point", TBX_FORM_POINT},
    {"text", TBX_FORM_TEXT},       {"polygon", TBX_FORM_POLYGON}, {"polyline", TBX_FORM_POLYLINE},
};

static void read_points(tbx_file_cache *cache, const tbx_node *node, const char *key, tbx_outline *outline) {
    json_t *list = tbx_node_list(node, key);
    tbx_map_point *points = tbx_file_cache_alloc(cache, json_array_size(list), sizeof *points);
    for (size_t i = 0; i < json_array_size(list); i++) {
        tbx_node point = tbx_node_part(node, json_array_get(list, i));
        points[i].x = tbx_node_number(&point, "x", 0);
        points[i].y = tbx_node_number(&point, "y", 0);
    }
    outline->points = points;
    outline->point_count = json_array_size(list);
}

static void read_outline(tbx_file_cache *cache, const tbx_node *node, tbx_outline *outline) {
    outline->width = tbx_node_number(node, "width", outline->width);
    outline->height = tbx_node_number(node, "height", outline->height);
    for (size_t i = 0; i < TBX_COUNT(forms); i++) {
        const json_t *value = tbx_node_get(node, forms[i].key);
        if (!value || json_is_false(value)) continue;
        outline->form = forms[i].form;
        if (tbx_outline_has_points(outline)) read_points(cache, node, forms[i].key, outline);
    }
}

static tbx_tiled_object read_object(tbx_file_cache *cache, const tbx_node *node, const tbx_tilesets *tilesets,
                                    int depth);

static void refuse_depth(const tbx_node *node) {
    tbx_report_fail(node, "\"template\": templates are past the limit of %d deep", TBX_MAX_NESTING);
}

static const tbx_tiled_object *open_template(tbx_file_cache *cache, const tbx_node *from, int depth) {
    const char *name = tbx_node_text(from, "template", NULL);
    if (!name) return NULL;
    if (depth == TBX_MAX_NESTING) refuse_depth(from);
    tbx_document *document = tbx_file_cache_open(cache, from, name, "template");
    if (!document) return NULL;
    if (document->begun) {
        if (!document->parsed) tbx_report_fail(from, "the template %s includes itself", document->root.file);
        return document->parsed;
    }
    document->begun = true;
    if (!json_is_object(tbx_node_get(&document->root, "object")))
        tbx_report_fail(&document->root, "expected a template to hold an \"object\"");

    // A template's gid refers to the template's own tileset, not the map's.
    tbx_tilesets tilesets = tbx_tilesets_read(cache, &document->root);
    tbx_node node = tbx_node_child(&document->root, tbx_node_get(&document->root, "object"), "object");
    tbx_tiled_object *object = tbx_file_cache_alloc(cache, 1, sizeof *object);
    *object = read_object(cache, &node, &tilesets, depth + 1);
    document->parsed = object;
    return object;
}

static tbx_tiled_object read_object(tbx_file_cache *cache, const tbx_node *node, const tbx_tilesets *tilesets,
                                    int depth) {
    const tbx_tiled_object *base = open_template(cache, node, depth);
    tbx_tiled_object object = base ? *base : (tbx_tiled_object){0};
    object.node = *node;
    object.base = base;
    // `depth` alone would miss a chain that ends in templates already cached.
    if (base && ++object.template_depth > TBX_MAX_NESTING) refuse_depth(node);

    object.id = (uint32_t)tbx_node_integer(node, "id", 0, 0, UINT32_MAX);
    object.name = tbx_node_text(node, "name", object.name);
    object.class_name = tbx_node_class(node, object.class_name);
    object.x = tbx_node_number(node, "x", 0);
    object.y = tbx_node_number(node, "y", 0);
    object.rotation = tbx_node_number(node, "rotation", object.rotation);
    read_outline(cache, node, &object.outline);

    uint32_t gid = (uint32_t)tbx_node_integer(node, "gid", 0, 0, UINT32_MAX);
    if (gid & TBX_GID_MASK) {
        object.gid = gid;
        object.tile = tilesets ? tbx_tilesets_find(tilesets, gid) : NULL;
        object.tileset = tilesets ? tbx_tilesets_find_use(tilesets, gid) : NULL;
    }
    object.properties = tbx_properties_read(node);
    object.property_tags =
        tbx_tags_merge(object.property_tags, tbx_tags_of_properties(&cache->dictionary, object.properties));
    return object;
}

tbx_tiled_object tbx_tiled_object_read(tbx_file_cache *cache, const tbx_node *node,
                                       const tbx_tilesets *tilesets) {
    tbx_tiled_object object = read_object(cache, node, tilesets, 0);
    if (object.outline.form == TBX_FORM_POINT) object.outline.width = object.outline.height = 0;
    if (!object.tile) return object;
    // Old versions of Tiled write no size for a tile object.
    object.outline = (tbx_outline){TBX_FORM_RECTANGLE,
                                   object.outline.width > 0 ? object.outline.width : object.tile->width,
                                   object.outline.height > 0 ? object.outline.height : object.tile->height};
    return object;
}

tbx_affine tbx_tiled_object_transform(const tbx_tiled_object *object) {
    tbx_map_point anchor = object->tile ? object->tile->drawing.anchor : (tbx_map_point){0, 0};
    tbx_affine anchored =
        tbx_affine_translation(-anchor.x * object->outline.width, -anchor.y * object->outline.height);
    return tbx_affine_then(tbx_affine_then(anchored, tbx_affine_rotation(object->rotation)),
                           tbx_affine_translation(object->x, object->y));
}

tbx_tags tbx_tiled_object_tags(tbx_file_cache *cache, const tbx_tiled_object *object) {
    const tbx_tile *tile = object->tile;
    bool class_is_tiles = tile && tile->class_name && !object->class_name;
    tbx_tags tags =
        tbx_tags_of_words(&cache->dictionary, class_is_tiles ? tile->class_name : object->class_name,
                          object->name, &cache->report);
    // A tile's properties override its class, and the object's override both.
    if (tile)
        tags = class_is_tiles ? tbx_tags_with_properties(tags, tile->property_tags)
                              : tbx_tags_merge(tile->property_tags, tags);
    return tbx_tags_with_properties(tags, object->property_tags);
}
