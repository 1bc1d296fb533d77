// Tiled maps, loaded as a game's level and played for a moment. An input is a map, and then its tilesets and
// templates, each after a line "=== NAME".
#define _GNU_SOURCE
#include "files/files.h"
#include "fuzz.h"
#include "scenario/scenario.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FILES = 8, MAX_PLAYED_PARTS = 256 };

static const char DIVIDER[] = "\n=== ";
static const char GAME[] =
    "return { level = 'map', art = true, teams = { 'red', 'blue' },\n"
    "  tiled = { wall = 'rock', spike = { 'lava' } },\n"
    "  kinds = { player = { w = 12, h = 12, control = 'platformer', speed = 90, gravity = 900 },\n"
    "    coin = { radius = 4, pickup = 1 }, spike = { w = 8, h = 8, damage = 1 },\n"
    "    enemy = { w = 8, h = 8, speed = 40, detects = { 'coin' } },\n"
    "    lift = { w = 32, h = 4, solid = true, speed = 30 } } }";
static const char SCRIPT[] = "{\"players\": [\"a\", {\"name\": \"b\", \"bot\": true}], \"ticks\": 2}";

static tbx_span names[MAX_FILES];
static size_t file_count;

static char *path_of(size_t index) {
    return tbx_path_join(scratch_folder(), (char[]){(char)('0' + index), 0});
}

// The linker routes every path that a file names through here. Only its last component is used, to choose
// among the input's files, so no input can read anything else on the machine.
// NOLINTBEGIN(bugprone-reserved-identifier)
char *__real_tbx_path_beside(const char *base, const char *name);
char *__wrap_tbx_path_beside(const char *base, const char *name);
char *__wrap_tbx_path_beside(const char *base, const char *name) {
    char *path = __real_tbx_path_beside(base, name);
    size_t index = 0;
    while (index < file_count && !tbx_span_is(names[index], strrchr(path, '/') + 1)) index++;
    free(path);
    return path_of(index < file_count ? index : MAX_FILES);
}
// NOLINTEND(bugprone-reserved-identifier)

static tbx_span take_until(tbx_span *rest, const char *divider) {
    const uint8_t *found = memmem(rest->data, rest->size, divider, strlen(divider));
    tbx_span taken = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    size_t passed = taken.size + (found ? strlen(divider) : 0);
    *rest = (tbx_span){rest->data + passed, rest->size - passed};
    return taken;
}

static void write_files(tbx_span rest) {
    for (file_count = 0; file_count < MAX_FILES && rest.size > 0; file_count++) {
        names[file_count] = file_count == 0 ? tbx_span_of("map") : take_until(&rest, "\n");
        tbx_span text = take_until(&rest, DIVIDER);
        char *path = path_of(file_count);
        remove(path); // some file systems flush a file that is emptied and written again
        FILE *file = fopen(path, "wb");
        REQUIRE(file && fwrite(text.data, 1, text.size, file) == text.size && fclose(file) == 0);
        free(path);
    }
}

static bool is_in_range(tbx_map_rect rect) {
    return rect.w >= 0 && rect.h >= 0 && fabs(rect.x) <= TBX_MAX_MAP_PX && fabs(rect.y) <= TBX_MAX_MAP_PX &&
           rect.w <= 2.0 * TBX_MAX_MAP_PX && rect.h <= 2.0 * TBX_MAX_MAP_PX;
}

static void check_map(const tbx_map *map) {
    REQUIRE(is_in_range(map->bounds));
    REQUIRE(map->bounds.w <= TBX_MAX_WORLD_PX && map->bounds.h <= TBX_MAX_WORLD_PX);
    REQUIRE(map->walls.count <= TBX_MAX_WALLS && map->objects.count <= TBX_MAX_MAP_OBJECTS);
    TBX_EACH (const tbx_map_wall, wall, &map->walls) REQUIRE(is_in_range(wall->rect));
    REQUIRE(map->points.count <= TBX_MAX_MAP_POINTS);
    TBX_EACH (const tbx_map_point, point, &map->points)
        REQUIRE(is_in_range((tbx_map_rect){point->x, point->y}));
    TBX_EACH (const tbx_map_object, object, &map->objects)
        REQUIRE(is_in_range(object->rect) && object->path.count <= TBX_MAX_PATH_POINTS);
}

static void play(const tbx_game *game) {
    tbx_scenario script = {0};
    tbx_bytes outcome = {0};
    tbx_error error;
    REQUIRE(tbx_scenario_parse(tbx_span_of(SCRIPT), "script", tbx_scenario_limits_of(game), &script, &error));
    if (!tbx_scenario_play(&script, game, &(tbx_play_options){.summary = true}, &outcome, &error))
        fuzz_fail(error.text, __FILE__, __LINE__);
    free(outcome.items);
    tbx_scenario_free(&script);
}

void fuzz_set_up(void) {
    scratch_write("game.lua", GAME);
}

void fuzz_one(tbx_span input) {
    write_files(input);
    tbx_game game;
    tbx_error error = {""};
    if (tbx_game_load(scratch_folder(), &game, &error)) {
        const tbx_map *map = &game.levels.items[0].map;
        check_map(map);
        if (map->walls.count + map->points.count + map->objects.count <= MAX_PLAYED_PARTS) play(&game);
    } else {
        REQUIRE(strstr(error.text, scratch_folder())); // it names the file
    }
    tbx_game_free(&game);
}
