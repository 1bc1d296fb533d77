// Rebuilds Tiled's XML as the tree that its JSON would give, with each element's line under "#line".
#include "game/tiled/parse.h"

#include <expat.h>
#include <string.h>

typedef enum {
    LISTED,  // an item of the parent's list `key`
    SINGLE,  // the parent's `key`
    WRAPPER, // its attributes and children are the parent's
    IMAGE,   // gives the parent an image, with its size
    POINTS,  // its "points" are the parent's list `key`
    CELL,    // one more number in the parent's text
} element_role;

typedef struct {
    const char *parents; // each between spaces
    const char *name;
    element_role role;
    const char *key, *type;
    const char *text_key; // where its text goes
} element_rule;

// Any other element is skipped, with all that it holds.
static const element_rule rules[] = {
    {" data chunk ", "tile", CELL},
    {" ", "map", SINGLE, "root", "map"},
    {" ", "tileset", SINGLE, "root", "tileset"},
    {" ", "template", SINGLE, "root", "template"},
    {" map ", "tileset", LISTED, "tilesets"},
    {" map group ", "layer", LISTED, "layers", "tilelayer"},
    {" map group ", "objectgroup", LISTED, "layers", "objectgroup"},
    {" map group ", "imagelayer", LISTED, "layers", "imagelayer"},
    {" map group ", "group", LISTED, "layers", "group"},
    {" layer ", "data", WRAPPER, .text_key = "data"},
    {" data ", "chunk", LISTED, "chunks", .text_key = "data"},
    {" objectgroup ", "object", LISTED, "objects"},
    {" object ", "ellipse", SINGLE, "ellipse"},
    {" object ", "capsule", SINGLE, "capsule"},
    {" object ", "point", SINGLE, "point"},
    {" object ", "text", SINGLE, "text"},
    {" object ", "polygon", POINTS, "polygon"},
    {" object ", "polyline", POINTS, "polyline"},
    {" template ", "tileset", SINGLE, "tileset"},
    {" template ", "object", SINGLE, "object"},
    {" tileset ", "tileoffset", SINGLE, "tileoffset"},
    {" tileset ", "tile", LISTED, "tiles"},
    {" tileset tile imagelayer ", "image", IMAGE},
    {" tile ", "animation", WRAPPER},
    {" animation ", "frame", LISTED, "animation"},
    {" tile ", "objectgroup", SINGLE, "objectgroup"},
    {" map group layer objectgroup object tile ", "properties", WRAPPER},
    {" properties ", "property", LISTED, "properties", .text_key = "value"},
};

typedef struct {
    const element_rule *rule; // NULL outside the root
    json_t *json;
} open_element;

typedef struct {
    const tbx_node *file;
    XML_Parser parser;
    TBX_ARRAY(open_element) open;
    size_t skipped_depth, group_depth;
    tbx_bytes text;
} xml_reader;

static open_element innermost(const xml_reader *reader) {
    return reader->open.items[reader->open.count - 1];
}

static long long current_line(const xml_reader *reader) {
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
    return (long long)XML_GetCurrentLineNumber64(reader->parser);
#else
    return (long long)XML_GetCurrentLineNumber(reader->parser);
#endif
}

static void fail(xml_reader *reader, const char *expected, const char *reason) {
    tbx_tree_fail(reader->file, current_line(reader), expected, reason);
}

static bool is_under(const element_rule *rule, const element_rule *parent) {
    if (!parent) return rule->parents[1] == 0;
    size_t length = strlen(parent->name);
    for (const char *at = rule->parents; (at = strstr(at + 1, parent->name));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static const element_rule *find_rule(const element_rule *parent, const char *name) {
    for (size_t i = 0; i < TBX_COUNT(rules); i++)
        if (strcmp(rules[i].name, name) == 0 && is_under(&rules[i], parent)) return &rules[i];
    return NULL;
}

static const char *attribute(const char **attributes, const char *name, const char *fallback) {
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0) return attributes[1];
    return fallback;
}

static void set_text(xml_reader *reader, json_t *json, const char *key, const char *text) {
    if (text && tbx_report_spend(reader->file, TBX_BUDGET_TREE_BYTES, TBX_TREE_KEY_BYTES))
        json_object_set_new(json, key, json_string(text));
}

static json_t *add_object(xml_reader *reader, json_t *parent, const char *key, bool listed) {
    json_t *json = json_object();
    tbx_report_spend(reader->file, TBX_BUDGET_TREE_BYTES, TBX_TREE_OBJECT_BYTES + TBX_TREE_KEY_BYTES);
    json_object_set_new(json, "#line", json_integer(current_line(reader)));
    if (!listed) {
        json_object_set_new(parent, key, json);
        return json;
    }
    if (!json_is_array(json_object_get(parent, key))) json_object_set_new(parent, key, json_array());
    json_array_append_new(json_object_get(parent, key), json);
    return json;
}

static void add_points(xml_reader *reader, json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_array());
    for (text += strspn(text, " "); *text && !reader->file->report->failed; text += strspn(text, " ")) {
        size_t length = strcspn(text, " "), comma = strcspn(text, ", ");
        if (comma == length) {
            fail(reader, "\"points\" such as \"0,0 16,0\"", "a point has no comma");
            return;
        }
        json_t *point = add_object(reader, object, key, true);
        tbx_report_spend(reader->file, TBX_BUDGET_TREE_BYTES, UINT64_C(2) * TBX_TREE_KEY_BYTES);
        json_object_set_new(point, "x", json_stringn(text, comma));
        json_object_set_new(point, "y", json_stringn(text + comma + 1, length - comma - 1));
        text += length;
    }
}

// As CSV, since a node for each of 16 million cells would take gigabytes.
static void add_cell(xml_reader *reader, const char *gid) {
    tbx_bytes_append(&reader->text, gid, strlen(gid));
    tbx_bytes_append(&reader->text, ",", 1);
}

static void enter(xml_reader *reader, const element_rule *rule, const char **attributes) {
    json_t *json = innermost(reader).json;
    if (rule->role != WRAPPER) json = add_object(reader, json, rule->key, rule->role == LISTED);
    for (; *attributes; attributes += 2) set_text(reader, json, attributes[0], attributes[1]);
    set_text(reader, json, "type", rule->type);
    TBX_PUSH(&reader->open, (open_element){rule, json});
    reader->text.count = 0;
    // Jansson frees a tree by recursion, so a deep one must not be built.
    if (strcmp(rule->name, "group") == 0 && ++reader->group_depth > TBX_MAX_NESTING)
        fail(reader, "fewer groups inside groups", "the limit is 32 deep");
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    xml_reader *reader = context;
    open_element parent = innermost(reader);
    const element_rule *rule = reader->skipped_depth ? NULL : find_rule(parent.rule, name);
    if (!rule && !parent.rule) fail(reader, "a file saved by Tiled", "no <map>, <tileset> or <template>");

    if (!rule || rule->role == CELL || rule->role == POINTS || rule->role == IMAGE) {
        // Expat keeps every open element, skipped or not.
        if (++reader->skipped_depth > 256) fail(reader, "fewer elements inside elements", "the limit is 256");
    } else {
        enter(reader, rule, attributes);
    }
    if (rule && rule->role == CELL) add_cell(reader, attribute(attributes, "gid", "0"));
    if (rule && rule->role == POINTS)
        add_points(reader, parent.json, rule->key, attribute(attributes, "points", ""));
    if (rule && rule->role == IMAGE) {
        set_text(reader, parent.json, "image", attribute(attributes, "source", NULL));
        set_text(reader, parent.json, "transparentcolor", attribute(attributes, "trans", NULL));
        set_text(reader, parent.json, "imagewidth", attribute(attributes, "width", NULL));
        set_text(reader, parent.json, "imageheight", attribute(attributes, "height", NULL));
    }
    if (reader->file->report->failed) XML_StopParser(reader->parser, XML_FALSE);
}

static void XMLCALL on_text(void *context, const char *text, int length) {
    xml_reader *reader = context;
    const element_rule *rule = innermost(reader).rule;
    if (!reader->skipped_depth && rule && rule->text_key) tbx_bytes_append(&reader->text, text, length);
}

static void XMLCALL on_end(void *context, const char *name) {
    xml_reader *reader = context;
    if (reader->skipped_depth) {
        reader->skipped_depth--;
        return;
    }
    open_element element = innermost(reader);
    const char *key = element.rule->text_key;
    if (key && !json_object_get(element.json, key)) {
        const char *text = reader->text.count ? (const char *)reader->text.items : "";
        json_object_set_new(element.json, key, json_stringn_nocheck(text, reader->text.count));
    }
    reader->group_depth -= strcmp(name, "group") == 0;
    reader->text.count = 0;
    reader->open.count--;
}

// Old versions of Tiled name a DTD, which is never fetched. None declares anything, as a bomb must.
static void XMLCALL on_doctype(void *context, const char *name, const char *system_id, const char *public_id,
                               int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    if (!has_declarations) return;
    xml_reader *reader = context;
    fail(reader, "a file saved by Tiled", "a DOCTYPE may not declare entities or anything else");
    XML_StopParser(reader->parser, XML_FALSE);
}

json_t *tbx_tree_parse_xml(const tbx_node *file, const tbx_bytes *text) {
    xml_reader reader = {.file = file, .parser = XML_ParserCreate(NULL)};
    if (!reader.parser) abort();
    json_t *document = json_object();
    TBX_PUSH(&reader.open, (open_element){NULL, document});
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    if (XML_Parse(reader.parser, (const char *)text->items, (int)text->count, XML_TRUE) != XML_STATUS_OK)
        fail(&reader, "Tiled's XML or JSON", XML_ErrorString(XML_GetErrorCode(reader.parser)));

    json_t *root = file->report->failed ? NULL : json_incref(json_object_get(document, "root"));
    json_decref(document);
    XML_ParserFree(reader.parser);
    free(reader.open.items);
    free(reader.text.items);
    return root;
}
