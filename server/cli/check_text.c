// Prints the report of `tickbox check` as text.
#include "cli/check.h"

static double figure(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void print_list(const json_t *object, const char *key) {
    const json_t *list = json_object_get(object, key);
    printf("  %-9s%s", key, json_array_size(list) ? "" : "none");
    for (size_t index = 0; index < json_array_size(list); index++)
        printf("%s%s", index ? ", " : "", json_string_value(json_array_get(list, index)));
    putchar('\n');
}

static void print_game(const json_t *report) {
    const json_t *players = json_object_get(report, "players");
    printf("Game %s: %.0f to %.0f players, %.0f ticks a second\n", text(report, "name"),
           figure(players, "min"), figure(players, "max"), figure(report, "tick_rate"));
    print_list(report, "kinds");
    print_list(report, "teams");
    print_list(report, "buttons");
    print_list(report, "rules");
}

static void print_placed(json_t *placed) {
    const char *kind, *separator = "";
    json_t *count;
    printf("  placed   %s", json_object_size(placed) ? "" : "none");
    json_object_foreach(placed, kind, count) {
        printf("%s%.0f %s", separator, json_number_value(count), kind);
        separator = ", ";
    }
    putchar('\n');
}

static void print_level(const json_t *level) {
    const json_t *bounds = json_object_get(level, "bounds");
    bool has_map = text(level, "level")[0] != 0;
    printf("%s%s: %.10g x %.10g px\n", has_map ? "Level " : "World", text(level, "level"),
           figure(bounds, "w"), figure(bounds, "h"));
    if (has_map)
        printf("  map      %.0f tiles of %.0f x %.0f px, %.0f objects\n", figure(level, "cells"),
               figure(level, "tilewidth"), figure(level, "tileheight"), figure(level, "objects"));
    printf("  walls    %.0f solid, %.0f one-way; all solids cover %s%.0f square px\n", figure(level, "walls"),
           figure(level, "one_way"),
           json_is_true(json_object_get(level, "solid_area_exact")) ? "" : "at most ",
           figure(level, "solid_area"));
    if (figure(level, "polygons") + figure(level, "polylines") > 0)
        printf("  shapes   %.0f of the walls are polygons, and %.0f are polylines\n",
               figure(level, "polygons"), figure(level, "polylines"));
    printf("  spawns   %.0f\n", figure(level, "spawns"));
    print_placed(json_object_get(level, "placed"));
    if (has_map) print_list(level, "ignored");
}

void tbx_check_print(const json_t *report) {
    const json_t *levels = json_object_get(report, "levels");
    if (text(report, "name")) print_game(report);
    for (size_t index = 0; index < json_array_size(levels); index++)
        print_level(json_array_get(levels, index));
    size_t warnings = json_array_size(json_object_get(report, "warnings"));
    if (warnings)
        printf("Valid, with %zu warning%s.\n", warnings, warnings == 1 ? "" : "s");
    else
        puts("Valid.");
}
