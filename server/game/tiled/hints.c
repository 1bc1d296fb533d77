#include "game/tiled/hints.h"

#include "game/tiled/properties.h"

#include <string.h>
#include <strings.h>

enum { MAX_HINTS = 64, MAX_SHOWN = 6, MAX_HINT_BYTES = 64 };

// The likeliest first.
static const char *const LIKELY[] = {"coll",     "wall",       "solid",   "block",    "impass", "obst",
                                     "barrier",  "bound",      "terrain", "platform", "rock",   "fence",
                                     "building", "foreground", "level",   "world",    "ground"};
static const char *const UNLIKELY[] = {"back", "sky", "deco", "shadow", "cloud"};

static bool contains(const char *name, const char *part) {
    for (; *name; name++)
        if (strncasecmp(name, part, strlen(part)) == 0) return true;
    return false;
}

static size_t rank_of(const char *name) {
    for (size_t index = 0; index < TBX_COUNT(UNLIKELY); index++)
        if (contains(name, UNLIKELY[index])) return TBX_COUNT(LIKELY) + 1;
    size_t rank = 0;
    while (rank < TBX_COUNT(LIKELY) && !contains(name, LIKELY[rank])) rank++;
    return rank;
}

static void note(tbx_texts *names, const char *name) {
    if (!name || !*name || names->count == MAX_HINTS || strnlen(name, MAX_HINT_BYTES + 1) > MAX_HINT_BYTES)
        return;
    TBX_EACH (char *, known, names)
        if (strcmp(*known, name) == 0) return;
    size_t place = names->count;
    TBX_PUSH(names, NULL);
    for (; place > 0 && rank_of(names->items[place - 1]) > rank_of(name); place--)
        names->items[place] = names->items[place - 1];
    names->items[place] = tbx_clone_text(name);
}

void tbx_hints_note_properties(tbx_map *map, const json_t *properties) {
    for (size_t index = 0; index < json_array_size(properties); index++) {
        const json_t *property = json_array_get(properties, index),
                     *value = json_object_get(property, "value");
        if (json_is_true(value) ||
            (json_is_string(value) && strcasecmp(json_string_value(value), "true") == 0))
            note(&map->flags, tbx_property_name(property));
    }
}

void tbx_hints_note_layer(tbx_map *map, const char *name, bool is_full) {
    if (!is_full) note(&map->layers, name);
}

static void append_quoted(tbx_error *text, const char *name) {
    tbx_error_set(text, "%s\"", text->text);
    for (; *name; name++) tbx_error_set(text, "%s%s%c", text->text, strchr("\"\\", *name) ? "\\" : "", *name);
    tbx_error_set(text, "%s\"", text->text);
}

static void append_list(tbx_error *text, const char *heading, const tbx_texts *names) {
    for (size_t index = 0; index < names->count && index < MAX_SHOWN; index++) {
        tbx_error_set(text, "%s%s", text->text, index ? ", " : heading);
        append_quoted(text, names->items[index]);
    }
    if (names->count) tbx_error_set(text, "%s.", text->text);
}

void tbx_hints_describe(const tbx_map *map, tbx_error *text) {
    bool by_flag =
        map->flags.count && (!map->layers.count || rank_of(map->flags.items[0]) < TBX_COUNT(LIKELY));
    text->text[0] = '\0';
    append_list(text, " Likely layers: ", &map->layers);
    append_list(text, " Likely properties: ", &map->flags);
    bool has_name = by_flag || map->layers.count;
    tbx_error_set(text, "%s To %s, add this to game.lua: tiled = { wall = ", text->text,
                  has_name ? "use the likeliest" : "make tiles solid by their numbers");
    append_quoted(text, by_flag ? map->flags.items[0] : has_name ? map->layers.items[0] : "1-9");
    tbx_error_set(text, "%s }. If it needs no walls, add tiled = { wall = {} }", text->text);
}
