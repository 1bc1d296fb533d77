// Reads the files that a game's Lua may require, before any of it runs.
#include "files/files.h"
#include "game/level.h"
#include "game/require_scan.h"
#include "game/sections.h"
#include "sandbox/sandbox.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_MODULES = 1024, MAX_BYTES = 16 << 20, MAX_ENTRIES = 100000 };

typedef struct {
    tbx_game *game;
    tbx_error *error;
    char *folder; // with its slash, or empty
    tbx_texts searched;
    size_t entries;
} finder;

static bool add_module(finder *find, const char *relative) {
    tbx_game *game = find->game;
    char *path = tbx_path_beside(game->file, relative);
    size_t bytes = 0;
    TBX_EACH (tbx_source_file, module, &game->modules) {
        bytes += module->source.count;
        if (strcmp(module->name, path) != 0) continue;
        free(path);
        return true;
    }
    TBX_PUSH(&game->modules, (tbx_source_file){path, .folder_bytes = strlen(find->folder)});
    TBX_PUSH(&game->files, tbx_clone_text(path));
    tbx_bytes *source = &game->modules.items[game->modules.count - 1].source;
    if (!tbx_file_read(path, MAX_BYTES, source, find->error)) return false;
    return (game->modules.count <= MAX_MODULES && bytes + source->count <= MAX_BYTES) ||
           TBX_FAIL(find->error, "%s: past the limit of %d modules, or of 16 MiB in all", path, MAX_MODULES);
}

static bool is_module_file(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcasecmp(ending, ".lua") == 0 && strchr(path, '.') == ending &&
           strcasecmp(path, "game.lua") != 0;
}

static bool is_wanted(const char *path, const char *stem, bool is_prefix) {
    size_t size = strlen(stem);
    if (strncasecmp(path, stem, size) != 0 || !is_module_file(path)) return false;
    return is_prefix ? strcmp(path, "tickbox.lua") != 0
                     : strcasecmp(path + size, ".lua") == 0 || strcasecmp(path + size, "/init.lua") == 0;
}

static bool may_hold_wanted(const char *folder, const char *stem, bool is_prefix) {
    size_t size = strlen(folder), stem_size = strlen(stem);
    if (strchr(folder, '.') || size >= TBX_MAX_MODULE_PATH) return false;
    if (size > stem_size) return is_prefix && strncasecmp(folder, stem, stem_size) == 0;
    return strncasecmp(folder, stem, size) == 0 && (stem[size] == '/' || stem[size] == '\0');
}

// Folders are listed, and not just opened, so that a name in another letter case works as it does on Windows.
static bool add_matching(finder *find, const char *stem, bool is_prefix) {
    const char *root = find->folder[0] ? find->folder : ".";
    tbx_texts paths = {0};
    tbx_error unlisted; // such a folder has no modules
    bool sound = true;
    tbx_list_folder(root, NULL, &paths, &unlisted);
    for (size_t index = 0; sound && index < paths.count; index++) {
        const char *path = paths.items[index];
        if (is_prefix && ++find->entries > MAX_ENTRIES)
            sound =
                TBX_FAIL(find->error, "%s: past the limit of %d files that a computed `require` could name",
                         root, MAX_ENTRIES);
        else if (is_wanted(path, stem, is_prefix))
            sound = add_module(find, path);
        else if (may_hold_wanted(path, stem, is_prefix))
            tbx_list_folder(root, path, &paths, &unlisted);
    }
    tbx_texts_free(&paths);
    return sound;
}

// `--watch` then notices when the file is made.
static void note_missing(tbx_game *game, const char *from, const char *stem) {
    char name[TBX_MAX_MODULE_PATH + sizeof ".lua"];
    snprintf(name, sizeof name, "%s.lua", stem);
    TBX_PUSH(&game->files, tbx_path_beside(game->file, name));
    tbx_game_warn(game, "%s: it requires %s, which the game's folder does not have", from, name);
}

// A name that is not valid is left for `require` to refuse, with its line.
static bool add_required(finder *find, const char *from, tbx_required required) {
    char name[TBX_MAX_MODULE_PATH], stem[TBX_MAX_MODULE_PATH];
    if (required.size >= sizeof name - 1) return true;
    snprintf(name, sizeof name, "%.*s%s", (int)required.size, required.name, required.is_prefix ? "*" : "");
    if (tbx_find_text(&find->searched, name) >= 0 || !tbx_module_stem(name, strlen(name), stem)) return true;
    TBX_PUSH(&find->searched, tbx_clone_text(name));
    if (find->searched.count > (size_t)2 * MAX_MODULES)
        return TBX_FAIL(find->error, "%s: past the limit of %d modules", from, MAX_MODULES);
    stem[required.size] = '\0';
    const tbx_source_file *rival;
    if (!add_matching(find, stem, required.is_prefix)) return false;
    if (!required.is_prefix && strcasecmp(stem, "game") != 0 &&
        !tbx_find_module(&find->game->modules, stem, &rival))
        note_missing(find->game, from, stem);
    return true;
}

static bool scan(finder *find, tbx_source_file file) {
    const char *at = (const char *)file.source.items, *end = at + file.source.count;
    for (tbx_required required; (at = tbx_next_require(at, end, &required));)
        if (!add_required(find, file.name, required)) return false;
    return true;
}

bool tbx_read_modules(tbx_game *game, tbx_source_file file, tbx_error *error) {
    finder find = {game, error, tbx_path_beside(game->file, "")};
    size_t next = game->modules.count;
    bool sound = scan(&find, file);
    for (; sound && next < game->modules.count; next++) sound = scan(&find, game->modules.items[next]);
    tbx_texts_free(&find.searched);
    free(find.folder);
    return sound;
}
