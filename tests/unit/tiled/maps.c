// Loads the maps that tests write, and describes the results as text.
#include "maps.h"

#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

static tbx_map loaded;
static tbx_error error;
static tbx_bytes built, described;

const char *write_file(const char *name, const char *text) {
    char *quoted = tbx_clone_text(text);
    for (char *at = quoted; *at; at++)
        if (*at == '\'') *at = '"';
    const char *path = scratch_write(name, quoted);
    free(quoted);
    return path;
}

static bool try_load(const char *path) {
    static const char *const kinds[] = {"wall", "spawn", "player", "gem", "spike", "spikes", "enemy"};
    static const tbx_map_alias aliases[] = {{"blocked", "wall"}, {"lava", "spike"}, {"collider", "enemy"}};
    const tbx_map_vocabulary vocabulary = {kinds, TBX_COUNT(kinds), aliases, TBX_COUNT(aliases), "gem"};
    tbx_map_free(&loaded);
    return tbx_map_load(path, &vocabulary, &loaded, &error);
}

const tbx_map *load_file(const char *path) {
    if (!try_load(path)) fail_msg("%s", error.text);
    return &loaded;
}

const char *refusal_of_file(const char *path) {
    return try_load(path) ? "(it loaded)" : error.text;
}

const tbx_map *load(const char *text) {
    return load_file(write_file("level.map", text));
}

const char *refusal(const char *text) {
    return refusal_of_file(write_file("level.map", text));
}

const char *repeated(const char *before, const char *part, size_t count, const char *after) {
    tbx_bytes text = {0};
    tbx_bytes_append(&text, before, strlen(before));
    for (size_t i = 0; i < count; i++) tbx_bytes_append(&text, part, strlen(part));
    tbx_bytes_append(&text, after, strlen(after) + 1);
    free(built.items); // only now: `before` may be the last result
    built = text;
    return (const char *)built.items;
}

TBX_PRINTF(1) static void describe(const char *format, ...) {
    char item[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    if (described.count) tbx_bytes_append(&described, "; ", 2);
    tbx_bytes_append(&described, item, strlen(item));
}

static const char *description(void) {
    TBX_PUSH(&described, 0);
    described.count = 0;
    return (const char *)described.items;
}

const char *walls_of(const tbx_map *map) {
    TBX_EACH (const tbx_map_wall, wall, &map->walls)
        describe("%.17g,%.17g %.17gx%.17g%s", wall->rect.x, wall->rect.y, wall->rect.w, wall->rect.h,
                 wall->one_way ? " top" : "");
    return description();
}

const char *shapes_of(const tbx_map *map) {
    TBX_EACH (const tbx_map_shape, shape, &map->shapes) {
        char points[200] = "";
        for (size_t i = 0; i < shape->count; i++) {
            tbx_map_point at = map->points.items[shape->first + i];
            size_t used = strlen(points);
            snprintf(points + used, sizeof points - used, " %.17g,%.17g", at.x, at.y);
        }
        describe("%s%s%s", shape->closed ? "polygon" : "polyline", points, shape->one_way ? " top" : "");
    }
    return description();
}

const char *objects_of(const tbx_map *map) {
    TBX_EACH (const tbx_map_object, object, &map->objects)
        describe("%s %.17g,%.17g %.17gx%.17g", object->kind, object->rect.x, object->rect.y, object->rect.w,
                 object->rect.h);
    return description();
}

const char *properties_of(const tbx_map_properties *properties) {
    static const char *const signs[] = {
        [TBX_PROPERTY_TEXT] = "", [TBX_PROPERTY_NUMBER] = "#", [TBX_PROPERTY_BOOLEAN] = "?"};
    TBX_EACH (const tbx_map_property, property, properties)
        describe("%s=%s%s", property->name, property->text, signs[property->type]);
    return description();
}
