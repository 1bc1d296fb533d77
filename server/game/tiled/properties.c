// Reads custom properties, lets inner ones override outer ones, and copies them out for the game.
#include "game/tiled/properties.h"

#include <string.h>

// Before Tiled 1.2, JSON had {"properties": {NAME: VALUE}, "propertytypes": {NAME: TYPE}}.
static void convert_old_format(const tbx_node *node, json_t *keyed) {
    json_t *list = json_array(), *types = tbx_node_get(node, "propertytypes"), *value;
    const char *name;
    json_object_foreach(keyed, name, value) {
        json_array_append_new(list, json_pack("{ss sO sO*}", "name", name, "value", value, "type",
                                              json_object_get(types, name)));
    }
    json_object_set_new(node->json, "properties", list);
}

json_t *tbx_properties_read(const tbx_node *node) {
    json_t *written = tbx_node_get(node, "properties");
    if (json_is_object(written)) convert_old_format(node, written);
    json_t *list = tbx_node_list(node, "properties");
    for (size_t i = 0; i < json_array_size(list); i++) {
        tbx_node property = tbx_node_part(node, json_array_get(list, i));
        if (tbx_property_name(property.json)) continue;
        tbx_report_fail(&property, "\"properties\": expected each to have a \"name\"");
        return NULL;
    }
    return list;
}

const char *tbx_property_name(const json_t *property) {
    return json_string_value(json_object_get(property, "name"));
}

bool tbx_property_is_typed(const json_t *property, const char *type) {
    const char *written = json_string_value(json_object_get(property, "type"));
    return written && strcmp(written, type) == 0;
}

void tbx_properties_overlay(const tbx_node *at, json_t *by_name, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *property = json_array_get(list, i);
        // Budget the bytes, because every object gets its own copy of the properties that it inherits.
        size_t bytes = 2 * sizeof(tbx_map_property) + json_string_length(json_object_get(property, "name")) +
                       json_string_length(json_object_get(property, "value"));
        if (!tbx_report_spend(at, TBX_BUDGET_UNPACKED_BYTES, bytes)) return;
        json_object_set(by_name, tbx_property_name(property), property);
    }
}

static char *text_of(const json_t *value) {
    if (json_is_boolean(value)) return tbx_clone_text(json_is_true(value) ? "true" : "false");
    if (!json_is_number(value)) return tbx_clone_text(json_is_string(value) ? json_string_value(value) : "");
    char text[32];
    double number = json_number_value(value);
    snprintf(text, sizeof text, "%.15g", number);
    if (strtod(text, NULL) != number) snprintf(text, sizeof text, "%.17g", number);
    return tbx_clone_text(text);
}

static tbx_map_property convert(const char *name, const json_t *property, const json_t *value) {
    tbx_map_property out = {.name = tbx_clone_text(name), .text = text_of(value)};
    bool numeric = json_is_number(value) || tbx_property_is_typed(property, "int") ||
                   tbx_property_is_typed(property, "float") || tbx_property_is_typed(property, "object");
    double number;
    if (json_is_boolean(value) || tbx_property_is_typed(property, "bool")) {
        out.type = TBX_PROPERTY_BOOLEAN;
        out.number = strcmp(out.text, "true") == 0 || strcmp(out.text, "1") == 0;
    } else if (numeric && tbx_value_number(value, &number)) {
        out.type = TBX_PROPERTY_NUMBER;
        out.number = number;
    }
    return out;
}

void tbx_properties_export(json_t *by_name, tbx_map_properties *out) {
    const char *name;
    json_t *property;
    json_object_foreach(by_name, name, property) {
        const json_t *value = json_object_get(property, "value");
        bool nested = tbx_property_is_typed(property, "class") || tbx_property_is_typed(property, "list") ||
                      json_is_object(value) || json_is_array(value);
        if (!nested) TBX_PUSH(out, convert(name, property, value));
    }
}

void tbx_properties_free(tbx_map_properties *properties) {
    TBX_EACH (tbx_map_property, property, properties) {
        free(property->name);
        free(property->text);
    }
    free(properties->items);
}
