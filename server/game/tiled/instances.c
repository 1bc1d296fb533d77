// Adds an object or a cell of a kind to the map, with its path and the properties that it inherits.
#include "game/tiled/art.h"
#include "game/tiled/properties.h"

#include <string.h>

static void overlay_layer(const tbx_node *at, json_t *by_name, const tbx_layer *layer) {
    if (layer->group) overlay_layer(at, by_name, layer->group);
    tbx_properties_overlay(at, by_name, layer->properties);
}

static void overlay_object(const tbx_node *at, json_t *by_name, const tbx_tiled_object *object) {
    if (object->base) overlay_object(at, by_name, object->base);
    tbx_properties_overlay(at, by_name, object->properties);
}

static void export_properties(const tbx_node *at, const tbx_kind_instance *instance, bool is_wall,
                              tbx_map_properties *out) {
    json_t *by_name = json_object();
    overlay_layer(at, by_name, instance->layer);
    if (instance->tile) tbx_properties_overlay(at, by_name, instance->tile->properties);
    if (instance->placed) overlay_object(at, by_name, &instance->placed->object);

    if (instance->tags.path) json_object_del(by_name, tbx_property_name(instance->tags.path));
    // A wall's tags have already decided `solid`, however the map spelt it.
    if (is_wall) json_object_del(by_name, "solid");
    if (is_wall && instance->box.one_way)
        json_object_set_new(by_name, "solid", json_pack("{ss}", "value", "top"));
    tbx_properties_export(by_name, out);
    json_decref(by_name);
}

void tbx_instance_export(tbx_map_loader *loader, const tbx_kind_instance *instance) {
    const tbx_tiled_object *source = instance->placed ? &instance->placed->object : NULL;
    const tbx_node *at = source ? &source->node : &instance->layer->node;
    const char *name = source && source->name ? source->name : "";
    if (!tbx_edges_in_range(instance->box))
        tbx_report_fail(at, "an object is past the limit of %d px from the origin", TBX_MAX_MAP_PX);
    if (!tbx_report_spend(at, TBX_BUDGET_OBJECTS, 1)) return;
    if (!tbx_report_spend(at, TBX_BUDGET_UNPACKED_BYTES, strlen(name))) return;

    tbx_map_object object = {.kind = instance->tags.kind,
                             .name = tbx_clone_text(name),
                             .id = source ? source->id : 0,
                             .rect = tbx_edges_rect(instance->box),
                             .ellipse = source && source->outline.form == TBX_FORM_ELLIPSE};
    if (source && tbx_outline_has_points(&source->outline)) {
        tbx_map_paths_copy(instance->placed, &object);
    } else if (instance->tags.path) {
        tbx_map_paths_resolve(loader, at, instance->tags.path, &object);
    }
    export_properties(at, instance, object.kind == loader->cache.dictionary.wall, &object.properties);
    TBX_PUSH(&at->report->map->objects, object);
    if (loader->art) tbx_art_add_instance(loader->art, instance);
}
