// `tickbox new`: starts a game as a renamed copy of another.
#include "cli/commands.h"
#include "cli/new_folder.h"
#include "files/files.h"
#include "text/printable.h"

#include <ctype.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

static const char ANNOTATIONS[] = "tickbox.lua";

// Editor settings that limit completion to what the sandbox provides.
static const char EDITOR_SETTINGS[] =
    "{\n"
    "  \"runtime.version\": \"Lua 5.4\",\n"
    "  \"runtime.builtin\": { \"debug\": \"disable\", \"io\": \"disable\", \"os\": \"disable\", \"package\": "
    "\"disable\" },\n"
    "  \"diagnostics.globals\": [\"require\"],\n"
    "  \"workspace.library\": [\"tickbox.lua\"]\n"
    "}\n";

static const char PLAIN_SCRIPT[] = "{\n"
                                   "  \"players\": [\"you\"],\n"
                                   "  \"ticks\": 60,\n"
                                   "  \"steps\": [{ \"tick\": 0, \"player\": \"you\", \"move\": [1, 0] }]\n"
                                   "}\n";

// The last component of the folder's path, however the path is written. The caller frees it.
static char *name_of(const char *folder) {
    char *whole = realpath(folder, NULL), *name = tbx_clone_text(whole ? strrchr(whole, '/') + 1 : "");
    free(whole);
    return name;
}

// Finds the text between the quotes of the first `name = "..."` that gives the game's name.
static bool find_name(const tbx_game *game, size_t *start) {
    const char *source = (const char *)game->source.items;
    size_t length = strlen(game->name);
    regex_t pattern;
    regmatch_t match;
    bool found = false;
    if (regcomp(&pattern, "[^[:alnum:]_]name[[:space:]]*=[[:space:]]*[\"']", REG_EXTENDED) != 0) return false;
    for (*start = 0; !found && regexec(&pattern, source + *start, 1, &match, 0) == 0;) {
        *start += (size_t)match.rm_eo;
        const char *value = source + *start;
        found = strncmp(value, game->name, length) == 0 && value[length] == value[-1];
    }
    regfree(&pattern);
    return found;
}

static bool write_renamed(tbx_new_folder *target, const tbx_game *game, const char *name, tbx_error *error) {
    const tbx_bytes *source = &game->source;
    size_t start;
    if (!find_name(game, &start))
        return tbx_new_folder_write(target, "game.lua", source->items, source->count, error);
    size_t end = start + strlen(game->name);
    tbx_bytes text = {0};
    tbx_bytes_append(&text, source->items, start);
    for (const char *at = name; *at; at++) {
        if (*at == '\\' || *at == (char)source->items[end]) TBX_PUSH(&text, '\\');
        TBX_PUSH(&text, (uint8_t)*at);
    }
    tbx_bytes_append(&text, source->items + end, source->count - end);
    bool written = tbx_new_folder_write(target, "game.lua", text.items, text.count, error);
    free(text.items);
    return written;
}

static bool copy_files(tbx_new_folder *target, const char *from, const tbx_texts *names, tbx_error *error) {
    TBX_EACH (char *, name, names) {
        bool written_anew = strcmp(*name, "game.lua") == 0 || strcmp(*name, ANNOTATIONS) == 0;
        if (!written_anew && !tbx_new_folder_copy(target, from, *name, error)) return false;
    }
    return tbx_find_text(names, "script.json") >= 0 ||
           tbx_new_folder_write(target, "script.json", PLAIN_SCRIPT, strlen(PLAIN_SCRIPT), error);
}

static bool set_up_editor(tbx_new_folder *target, tbx_error *error) {
    char *share = tbx_share_folder();
    bool copied = tbx_new_folder_copy(target, share, ANNOTATIONS, error);
    free(share);
    return copied &&
           tbx_new_folder_write(target, ".luarc.json", EDITOR_SETTINGS, strlen(EDITOR_SETTINGS), error);
}

static bool check_copy(const char *folder, const char *name, tbx_error *error) {
    tbx_game copy;
    bool works = tbx_open_game(folder, &copy, error) ||
                 TBX_FAIL(error, "the copy does not load; does the game use files outside its folder? %s",
                          error->text);
    if (works && strcmp(copy.name, name) != 0)
        fprintf(stderr, "warning: %s: found no plain `name` to change, so the game is still called \"%s\"\n",
                copy.file, copy.name);
    tbx_game_free(&copy);
    return works;
}

static bool write_game(const char *folder, const char *from, const tbx_game *game, tbx_error *error) {
    tbx_new_folder target = {folder};
    tbx_texts files = {0};
    // List the files first, because the new folder may be inside the old one.
    bool ok = tbx_list_tree(from, &files, error) && tbx_new_folder_begin(&target, error);
    char *name = name_of(folder);
    if (ok && (strlen(name) > TBX_MAX_LABEL || !tbx_is_printable(name, strlen(name))))
        ok = TBX_FAIL(error, "expected a name of at most %d bytes of printable text", TBX_MAX_LABEL);
    ok = ok && write_renamed(&target, game, name, error) && copy_files(&target, from, &files, error) &&
         set_up_editor(&target, error) && check_copy(folder, name, error);
    tbx_new_folder_end(&target, ok);
    tbx_texts_free(&files);
    free(name);
    return ok;
}

// Prints the path, quoted for a shell, between `before` and `after`.
static void print_path(const char *before, const char *path, const char *after) {
    bool plain = true;
    for (const char *at = path; *at; at++) plain &= isalnum((unsigned char)*at) || strchr("_-./", *at);
    printf("%s%s%s", before, path[0] == '-' ? "./" : "", plain ? "" : "'");
    for (const char *at = path; *at; at++) {
        if (*at == '\'') fputs("'\\'", stdout);
        putchar(*at);
    }
    printf("%s%s", plain ? "" : "'", after);
}

static void print_next_steps(const char *folder) {
    char *script = tbx_path_join(folder, "script.json");
    print_path("Wrote ", folder, ". Edit its game.lua, and its level in Tiled. Then:\n\n");
    print_path("  tickbox check ", folder, "\n");
    print_path("  tickbox simulate ", folder, " ");
    print_path("", script, "\n");
    print_path("  tickbox serve ", folder, " --watch --bots 3\n");
    free(script);
}

int tbx_new_command(int argc, char **argv) {
    const char *from = "coins";
    const tbx_flag flags[] = {{"from", "GAME", "A bundled game or a folder to start from", .text = &from}};
    const tbx_command command = {"tickbox new",
                                 "NAME",
                                 "Writes a working game into the folder NAME, which must be new or empty.\n"
                                 "The bundled games are coins, platformer, crossing, shooter, football, "
                                 "asteroids and dungeon.",
                                 1,
                                 flags,
                                 TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;

    tbx_game game = {0};
    tbx_error error;
    char *source = tbx_find_game(from, &error);
    bool ok =
        source && tbx_open_game(source, &game, &error) && write_game(operands[0], source, &game, &error);
    if (ok) print_next_steps(operands[0]);
    tbx_game_free(&game);
    free(source);
    return ok ? TBX_EXIT_DONE : tbx_print_error(&error);
}
