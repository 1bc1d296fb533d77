// `tickbox check`: loads a game or a map, and reports what the server makes of it.
#include "cli/check.h"
#include "cli/commands.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// An argument that names no game is opened as a map, if it exists or looks like a file name.
static bool open_game_or_map(const char *given, tbx_game *game, tbx_error *error) {
    char *folder = tbx_find_game(given, error);
    const char *slash = strrchr(given, '/');
    bool is_map = !folder && (access(given, F_OK) == 0 || strchr(slash ? slash : given, '.'));
    free(folder);
    return is_map ? tbx_game_of_map(given, game, error) : tbx_open_game(given, game, error);
}

static const tbx_level *choose_level(const tbx_game *game, const char *name, tbx_error *error) {
    TBX_EACH (tbx_level, level, &game->levels)
        if (!name || strcmp(level->name, name) == 0) return level;
    tbx_error_set(error, "--level: expected one of the game's levels, such as \"%s\", found \"%s\"",
                  game->levels.items[0].name, name);
    return NULL;
}

static bool write_svg(const char *path, const tbx_game *game, const tbx_level *level, tbx_error *error) {
    FILE *file = fopen(path, "w");
    if (!file) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    tbx_check_draw(file, game, level);
    bool failed = ferror(file);
    return (fclose(file) == 0 && !failed) || TBX_FAIL(error, "%s: could not be written", path);
}

static void print_report(const tbx_game *game, const tbx_level *level, bool as_json) {
    json_t *report = tbx_check_report(game, level);
    if (as_json) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else {
        tbx_check_print(report);
    }
    json_decref(report);
}

int tbx_check_command(int argc, char **argv) {
    bool as_json = false;
    const char *svg = NULL, *level_name = NULL;
    const tbx_flag flags[] = {
        {"json", NULL, "Print the summary as JSON", .on = &as_json},
        {"svg", "FILE", "Draw the level as the server sees it", .text = &svg},
        {"level", "NAME", "The level to draw, and to put first in JSON, of a game's several",
         .text = &level_name},
    };
    const tbx_command command = {
        "tickbox check",
        "GAME_OR_MAP",
        "Validates a game or a Tiled map, and says what it found and what it ignored.\n"
        "A game is a folder, or the name of a bundled game.",
        1,
        flags,
        TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;

    tbx_game game;
    tbx_error error;
    bool loaded = open_game_or_map(operands[0], &game, &error);
    if (loaded) tbx_check_add_warnings(&game);
    tbx_print_warnings(&game);
    const tbx_level *level = loaded ? choose_level(&game, level_name, &error) : NULL;
    bool sound = level && (!svg || write_svg(svg, &game, level, &error));
    if (sound) print_report(&game, level, as_json);
    tbx_game_free(&game);
    return sound ? TBX_EXIT_DONE : tbx_print_error(&error);
}
