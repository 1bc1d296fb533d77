// Finding and opening the game that a command line names.
#include "cli/commands.h"

#include "files/files.h"
#include "rules/rules.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

char *tbx_share_folder(void) {
    char program[4096] = "";
    uv_exepath(program, &(size_t){sizeof program});
    char *in_build = tbx_path_beside(program, "share");
    if (tbx_path_is_folder(in_build)) return in_build;
    free(in_build);
    return tbx_path_beside(program, TBX_SHARE_FROM_BIN);
}

static void list_folders(const char *folder, char *text, size_t size) {
    uv_fs_t scan;
    uv_dirent_t entry;
    int count = uv_fs_scandir(NULL, &scan, folder, 0, NULL);
    for (size_t used = 0; count > 0 && uv_fs_scandir_next(&scan, &entry) == 0; used = strlen(text))
        snprintf(text + used, size - used, "%s%s", used ? ", " : "", entry.name);
    uv_fs_req_cleanup(&scan);
}

char *tbx_find_game(const char *given, tbx_error *error) {
    if (tbx_path_is_folder(given)) return tbx_clone_text(given);
    const char *slash = strrchr(given, '/');
    if (strcmp(slash ? slash + 1 : given, "game.lua") == 0) return tbx_path_beside(given, slash ? "" : ".");

    char *share = tbx_share_folder(), *games = tbx_path_join(share, "games"),
         *bundled = tbx_path_join(games, given);
    if (slash || !given[0] || !tbx_path_is_folder(bundled)) {
        char names[256] = "";
        list_folders(games, names, sizeof names);
        tbx_error_set(error, "%s: expected a folder with a game.lua, or a bundled game (%s)", given, names);
        free(bundled);
        bundled = NULL;
    }
    free(games);
    free(share);
    return bundled;
}

bool tbx_open_game(const char *given, tbx_game *game, tbx_error *error) {
    *game = (tbx_game){0};
    char *folder = tbx_find_game(given, error);
    bool loaded = folder && tbx_game_load(folder, game, error);
    free(folder);
    return loaded && tbx_game_can_start(game, error);
}

void tbx_print_warnings(const tbx_game *game) {
    TBX_EACH (char *, warning, &game->warnings) fprintf(stderr, "warning: %s\n", *warning);
}

int tbx_print_error(const tbx_error *error) {
    fprintf(stderr, "error: %s\n", error->text);
    return TBX_EXIT_FAILED;
}
