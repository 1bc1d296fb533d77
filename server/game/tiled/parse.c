// Detects a file's format from its content, and parses JSON.
#include "game/tiled/parse.h"

#include <string.h>

void tbx_tree_fail(const tbx_node *file, long long line, const char *expected, const char *reason) {
    json_t *place = json_pack("{sI}", "#line", (json_int_t)line);
    tbx_node at = tbx_node_part(file, place);
    tbx_report_fail(&at, "expected %s: %s", expected, reason);
    json_decref(place);
}

// Jansson has no limit of its own, so the cost is estimated beforehand.
static uint64_t tree_bytes(const tbx_bytes *text) {
    uint64_t bytes = 0;
    TBX_EACH (const uint8_t, at, text) {
        if (*at == '{' || *at == '[') bytes += TBX_TREE_OBJECT_BYTES;
        if (*at == ':') bytes += TBX_TREE_KEY_BYTES - TBX_TREE_ITEM_BYTES;
        if (*at == ',') bytes += TBX_TREE_ITEM_BYTES;
    }
    return bytes;
}

json_t *tbx_tree_parse(const tbx_node *file, const tbx_bytes *text) {
    const char *start = (const char *)text->items;
    if (start[strspn(start, " \t\r\n")] != '{') return tbx_tree_parse_xml(file, text);
    if (!tbx_report_spend(file, TBX_BUDGET_TREE_BYTES, tree_bytes(text))) return NULL;
    json_error_t error;
    json_t *tree = json_loadb(start, text->count, JSON_DECODE_INT_AS_REAL, &error);
    if (!tree) tbx_tree_fail(file, error.line, "valid JSON", error.text);
    if (json_object_get(tree, "__header__") ||
        (json_object_get(tree, "jsonVersion") && json_object_get(tree, "defs")))
        tbx_report_fail(
            file, "this is an LDtk project, not a Tiled map: in LDtk's project settings, turn on the "
                  "export of Tiled TMX files, save, and use the .tmx file in the project's tiled folder");
    return tree;
}
