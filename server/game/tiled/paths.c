// Finds the line that a `path` property names, by Tiled's id or by name.
#include "game/tiled/loader.h"
#include "game/tiled/properties.h"

typedef struct {
    char text[32];
} id_key;

static id_key key_of(double id) {
    id_key key;
    snprintf(key.text, sizeof key.text, "%.17g", id);
    return key;
}

static bool holds_id(const json_t *property, double *id) {
    const json_t *value = json_object_get(property, "value");
    bool numeric = json_is_number(value) || tbx_property_is_typed(property, "object") ||
                   tbx_property_is_typed(property, "int");
    return numeric && tbx_value_number(value, id);
}

static tbx_layer_object *find_line(tbx_map_loader *loader, const json_t *property) {
    const char *name = json_string_value(json_object_get(property, "value"));
    const json_t *index = NULL;
    double id;
    if (holds_id(property, &id)) {
        id_key key = key_of(id);
        index = json_object_get(loader->line_by_id, key.text);
    } else if (tbx_name_is_usable(name)) {
        index = json_object_get(loader->line_by_name, name);
    }
    return index ? &loader->objects.items[json_integer_value(index)] : NULL;
}

static void remember(json_t *table, const char *key, size_t index) {
    if (!json_object_get(table, key)) json_object_set_new(table, key, json_integer((json_int_t)index));
}

void tbx_map_paths_index(tbx_map_loader *loader) {
    loader->line_by_id = json_object();
    loader->line_by_name = json_object();
    for (size_t i = 0; i < loader->objects.count; i++) {
        const tbx_tiled_object *object = &loader->objects.items[i].object;
        if (!tbx_outline_has_points(&object->outline)) continue;
        id_key key = key_of(object->id);
        if (object->id) remember(loader->line_by_id, key.text, i);
        if (tbx_name_is_usable(object->name)) remember(loader->line_by_name, object->name, i);
    }
    TBX_EACH (const tbx_layer_object, placed, &loader->objects) {
        tbx_layer_object *line = placed->tags.path ? find_line(loader, placed->tags.path) : NULL;
        if (line) line->is_path = true;
    }
}

void tbx_map_paths_copy(const tbx_layer_object *line, tbx_map_object *out) {
    const tbx_node *at = &line->object.node;
    const tbx_outline *outline = &line->object.outline;
    if (outline->point_count > TBX_MAX_PATH_POINTS)
        tbx_report_fail(at, "a path is past the limit of 1,024 points");
    if (!tbx_report_spend(at, TBX_BUDGET_UNPACKED_BYTES, outline->point_count * sizeof(tbx_map_point)))
        return;

    tbx_affine transform = tbx_layer_object_transform(line);
    out->path_closed = outline->form == TBX_FORM_POLYGON;
    for (size_t i = 0; i < outline->point_count; i++) {
        tbx_map_point point = tbx_affine_apply(transform, outline->points[i]);
        if (!tbx_edges_in_range(tbx_edges_between(point, point)))
            tbx_report_fail(at, "a path is past the limit of %d px from the origin", TBX_MAX_MAP_PX);
        TBX_PUSH(&out->path, point);
    }
}

void tbx_map_paths_resolve(tbx_map_loader *loader, const tbx_node *at, const json_t *property,
                           tbx_map_object *out) {
    const tbx_layer_object *line = find_line(loader, property);
    double id;
    // Tiled writes 0 or "" for a property that was left unset.
    bool unset =
        holds_id(property, &id) ? id == 0 : json_string_length(json_object_get(property, "value")) == 0;
    if (line) {
        tbx_map_paths_copy(line, out);
    } else if (!unset) {
        tbx_report_warn(at, "its \"path\" is ignored: expected the id or name of a polyline or polygon");
    }
}
