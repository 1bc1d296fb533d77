// Builds the JSON report of `tickbox check`.
#include "cli/check.h"

#include "game/hooks.h"
#include "text/printable.h"

#include <string.h>

char *tbx_printable_copy(const char *text) {
    char *copy = tbx_clone_text(text);
    tbx_make_printable(copy);
    // XML has no U+FFFE or U+FFFF.
    for (char *at = copy; (at = strstr(at, "\xef\xbf")); at++)
        if ((unsigned char)at[2] >= 0xbe) memset(at, '?', 3);
    return copy;
}

static json_t *text_of(const char *text) {
    char *printable = tbx_printable_copy(text);
    json_t *string = json_string(printable);
    free(printable);
    return string;
}

static json_t *list_of(const tbx_texts *texts) {
    json_t *list = json_array();
    TBX_EACH (char *, text, texts) json_array_append_new(list, text_of(*text));
    return list;
}

static json_t *number(double value) {
    return value == (double)(json_int_t)value ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *describe_box(tbx_box box) {
    return json_pack("{so so so so}", "x", number(tbx_to_px(box.min.x)), "y", number(tbx_to_px(box.min.y)),
                     "w", number(tbx_to_px(box.max.x - box.min.x)), "h",
                     number(tbx_to_px(box.max.y - box.min.y)));
}

static json_t *count_placed(const tbx_game *game, const tbx_level *level) {
    json_int_t counts[TBX_MAX_KINDS] = {0};
    TBX_EACH (tbx_object, object, &level->objects) counts[object->kind]++;
    json_t *placed = json_object();
    for (size_t kind = 0; kind < game->kinds.count; kind++) {
        char *name = tbx_printable_copy(game->kinds.items[kind].name);
        if (counts[kind]) json_object_set_new(placed, name, json_integer(counts[kind]));
        free(name);
    }
    return placed;
}

static json_t *describe_level(const tbx_game *game, const tbx_level *level) {
    const tbx_map *map = &level->map;
    json_int_t by_one_way[2] = {0}, by_closed[2] = {0};
    TBX_EACH (tbx_solid, wall, &level->walls) by_one_way[wall->one_way] += !wall->in_polygon;
    TBX_EACH (tbx_polygon, polygon, &level->walls.polygons) {
        by_one_way[polygon->one_way]++;
        by_closed[polygon->closed]++;
    }
    tbx_area area = tbx_solid_area(game, level);
    // clang-format off
    return json_pack("{so sI sI sI sI sb sI sI so sI sI sI sI so sb sI so so}",
                     "level",      text_of(level->name),
                     "width",      (json_int_t)map->width,
                     "height",     (json_int_t)map->height,
                     "tilewidth",  (json_int_t)map->tile_width,
                     "tileheight", (json_int_t)map->tile_height,
                     "infinite",   map->infinite,
                     "cells",      (json_int_t)map->cell_count,
                     "objects",    (json_int_t)map->object_count,
                     "bounds",     describe_box(level->bounds),
                     "walls",      by_one_way[false],
                     "one_way",    by_one_way[true],
                     "polygons",   by_closed[true],
                     "polylines",  by_closed[false],
                     "solid_area", number(area.square_px),
                     "solid_area_exact", area.exact,
                     "spawns",     (json_int_t)(level->spawns_guessed ? 0 : level->spawns.count),
                     "placed",     count_placed(game, level),
                     "ignored",    list_of(&map->ignored));
    // clang-format on
}

static json_t *describe_game(const tbx_game *game) {
    json_t *kinds = json_array(), *rules = json_array();
    TBX_EACH (tbx_kind, kind, &game->kinds) json_array_append_new(kinds, text_of(kind->name));
    for (int hook = 0; hook < TBX_HOOK_COUNT; hook++)
        if (game->hooks >> hook & 1) json_array_append_new(rules, json_string(tbx_hook_names[hook]));
    const tbx_settings *settings = &game->settings;
    return json_pack("{so si s{sI sI} so so so so}", "name", text_of(game->name), "tick_rate",
                     tbx_tick_rate(game), "players", "min", (json_int_t)settings->players.min, "max",
                     (json_int_t)settings->players.max, "kinds", kinds, "teams", list_of(&game->teams),
                     "buttons", list_of(&game->buttons), "rules", rules);
}

json_t *tbx_check_report(const tbx_game *game, const tbx_level *chosen) {
    json_t *report = tbx_is_bare_map(game) ? json_object() : describe_game(game), *levels = json_array();
    TBX_EACH (tbx_level, level, &game->levels) json_array_append_new(levels, describe_level(game, level));
    json_object_update(report, json_array_get(levels, (size_t)(chosen - game->levels.items)));
    json_object_set_new(report, "levels", levels);
    json_object_set_new(report, "warnings", list_of(&game->warnings));
    return report;
}
