// Reads the keys of a node, and reports what was expected when a value is wrong.
#include "game/tiled/node.h"

#include <math.h>
#include <string.h>

enum { MAX_NUMBER_BYTES = 64 };

tbx_node tbx_node_child(const tbx_node *parent, json_t *json, const char *noun) {
    return (tbx_node){parent->report, parent->file, json, noun, json};
}

tbx_node tbx_node_part(const tbx_node *parent, json_t *json) {
    return (tbx_node){parent->report, parent->file, json, parent->noun, parent->owner};
}

json_t *tbx_node_get(const tbx_node *node, const char *key) {
    json_t *value = json_object_get(node->json, key);
    return json_is_null(value) ? NULL : value;
}

bool tbx_node_require(const tbx_node *node, const char *key) {
    return tbx_node_get(node, key) || tbx_report_fail(node, "expected \"%s\", which is missing", key);
}

static void refuse(const tbx_node *node, const char *key, const char *expected) {
    if (node->report->failed) return;
    char *found = json_dumps(json_object_get(node->json, key), JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    tbx_report_fail(node, "\"%s\": expected %s, found %.60s", key, expected, found ? found : "nothing");
    free(found);
}

const char *tbx_node_text(const tbx_node *node, const char *key, const char *fallback) {
    const json_t *value = tbx_node_get(node, key);
    if (value && !json_is_string(value)) refuse(node, key, "text");
    return json_string_length(value) ? json_string_value(value) : fallback;
}

const char *tbx_node_class(const tbx_node *node, const char *fallback) {
    // Only Tiled 1.9 writes "class". Other versions write "type".
    return tbx_node_text(node, "class", tbx_node_text(node, "type", fallback));
}

bool tbx_value_number(const json_t *value, double *number) {
    *number = json_number_value(value);
    if (!json_is_string(value)) return json_is_number(value);
    if (json_string_length(value) > MAX_NUMBER_BYTES) return false;
    const char *text = json_string_value(value);
    char *end;
    *number = strtod(text, &end);
    return end != text && end[strspn(end, " ")] == 0 && isfinite(*number);
}

double tbx_node_number(const tbx_node *node, const char *key, double fallback) {
    const json_t *value =
        json_object_get(node->json, key); // a null is refused, since it is how JSON writes NaN
    double number;
    if (!value) return fallback;
    if (tbx_value_number(value, &number) && fabs(number) <= TBX_MAX_MAP_PX) return number;
    char expected[64];
    snprintf(expected, sizeof expected, "a number from %d to %d", -TBX_MAX_MAP_PX, TBX_MAX_MAP_PX);
    refuse(node, key, expected);
    return fallback;
}

int64_t tbx_node_integer(const tbx_node *node, const char *key, int64_t fallback, int64_t low, int64_t high) {
    const json_t *value = json_object_get(node->json, key);
    double number;
    if (!value) return fallback;
    if (tbx_value_number(value, &number) && number == floor(number) && number >= (double)low &&
        number <= (double)high)
        return (int64_t)number;
    char expected[80];
    snprintf(expected, sizeof expected, "a whole number from %lld to %lld", (long long)low, (long long)high);
    refuse(node, key, expected);
    return fallback;
}

bool tbx_node_flag(const tbx_node *node, const char *key) {
    const json_t *value = tbx_node_get(node, key);
    if (!value) return false;
    return json_is_boolean(value) ? json_is_true(value) : tbx_node_integer(node, key, 0, 0, 1) == 1;
}

json_t *tbx_node_list(const tbx_node *node, const char *key) {
    json_t *list = tbx_node_get(node, key);
    bool valid = !list || json_is_array(list);
    for (size_t i = 0; i < json_array_size(list); i++) valid &= json_is_object(json_array_get(list, i));
    if (valid) return list;
    refuse(node, key, "a list of objects");
    return NULL;
}
