#include "checkpoint/storage/game_copies.h"

#include "files/files.h"
#include "wire/control.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A map may name a tileset above the game's folder. So the folder's copy lies under one of these for each
// "..".
#define LEVEL "/_"
enum { MAX_DEPTH = 32, MAX_FILE_BYTES = 256 << 20 };

static size_t folder_bytes_of(const tbx_game *game) {
    return strlen(game->file) - strlen("game.lua");
}

// Returns NULL for a file that the game names by an absolute path, which stays where it is.
static const char *path_from_folder(const tbx_game *game, const char *file) {
    return strncmp(file, game->file, folder_bytes_of(game)) == 0 ? file + folder_bytes_of(game) : NULL;
}

static int depth_of(const tbx_game *game) {
    int most = 0;
    TBX_EACH (char *, file, &game->files) {
        int depth = 0;
        for (const char *at = path_from_folder(game, *file); at && (at = strstr(at, "../")); at++) depth++;
        most = depth > most ? depth : most;
    }
    return most;
}

// A file that cannot be read is not part of the game.
static bool copy_file(const char *from, const char *folder, const char *name, tbx_error *error) {
    tbx_bytes bytes = {0};
    char *to = tbx_path_join(folder, name), *beside = tbx_path_beside(to, ".");
    bool ok =
        !tbx_file_read(from, MAX_FILE_BYTES, &bytes, error) ||
        (tbx_make_folders(beside, error) && (tbx_replace_file(to, (tbx_span){bytes.items, bytes.count}) ||
                                             TBX_FAIL(error, "%s: %s", to, strerror(errno))));
    free(bytes.items);
    free(to);
    free(beside);
    return ok;
}

bool tbx_copy_game(const tbx_match_folder *folder, const tbx_game *game, tbx_error *error) {
    char path[PATH_MAX], draft[PATH_MAX], inner[PATH_MAX + MAX_DEPTH * sizeof LEVEL];
    if (tbx_path_is_folder(tbx_match_path(folder, game->digest, TBX_GAME_SUFFIX, path))) return true;
    int depth = depth_of(game),
        size = snprintf(inner, sizeof inner, "%s", tbx_match_path(folder, game->digest, ".new", draft));
    if (depth > MAX_DEPTH) return TBX_FAIL(error, "a file lies over %d folders above the game's", MAX_DEPTH);
    while (depth-- > 0) size += snprintf(inner + size, sizeof inner - (size_t)size, LEVEL);
    bool ok = true;
    TBX_EACH (char *, file, &game->files)
        if (ok && path_from_folder(game, *file))
            ok = copy_file(*file, inner, path_from_folder(game, *file), error);
    ok = ok && (rename(draft, path) == 0 || TBX_FAIL(error, "%s: %s", path, strerror(errno)));
    tbx_remove_tree(draft);
    return ok;
}

bool tbx_load_game_copy(const tbx_match_folder *folder, const char *digest, tbx_game *game,
                        tbx_error *error) {
    char path[PATH_MAX + MAX_DEPTH * sizeof LEVEL + sizeof "/game.lua"];
    size_t size = strlen(tbx_match_path(folder, digest, TBX_GAME_SUFFIX, path));
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        snprintf(path + size, sizeof path - size, "/game.lua");
        if (access(path, F_OK) == 0) break;
        size += (size_t)snprintf(path + size, sizeof path - size, LEVEL);
    }
    path[size] = 0;
    if (!tbx_game_load(path, game, error))
        return TBX_FAIL(error, "the game has changed, and its copy does not load: %s", error->text);
    return strcmp(game->digest, digest) == 0 || TBX_FAIL(error, "the game has changed, and so has its copy");
}
