// `tickbox new`.
#include "cli/new.h"
#include "cli/commands.h"
#include "game/files/files.h"
#include "text/printable.h"

#include <ctype.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

static const char ANNOTATIONS[] = "tickbox.lua";

// Completion offers only what the sandbox has.
static const char EDITOR_SETTINGS[] =
    "{\n"
    "  \"runtime.version\": \"Lua 5.4\",\n"
    "  \"runtime.builtin\": { \"debug\": \"disable\", \"io\": \"disable\", \"os\": \"disable\", \"package\": "
    "\"disable\" },\n"
    "  \"workspace.library\": [\"tickbox.lua\"]\n"
    "}\n";

static const char PLAIN_SCRIPT[] = "{\n"
                                   "  \"players\": [\"you\"],\n"
                                   "  \"ticks\": 60,\n"
                                   "  \"steps\": [{ \"tick\": 0, \"player\": \"you\", \"move\": [1, 0] }]\n"
                                   "}\n";

// The folder's own name, however the path spells it. The caller frees it.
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

static bool write_renamed(tbx_draft *draft, const tbx_game *game, const char *name, tbx_error *error) {
    const tbx_bytes *source = &game->source;
    size_t start;
    if (!find_name(game, &start))
        return tbx_draft_write(draft, "game.lua", source->items, source->count, error);
    size_t end = start + strlen(game->name);
    tbx_bytes text = {0};
    tbx_bytes_append(&text, source->items, start);
    for (const char *at = name; *at; at++) {
        if (*at == '\\' || *at == (char)source->items[end]) TBX_PUSH(&text, '\\');
        TBX_PUSH(&text, (uint8_t)*at);
    }
    tbx_bytes_append(&text, source->items + end, source->count - end);
    bool written = tbx_draft_write(draft, "game.lua", text.items, text.count, error);
    free(text.items);
    return written;
}

static bool copy_files(tbx_draft *draft, const char *from, const tbx_texts *names, tbx_error *error) {
    TBX_EACH (char *, name, names) {
        bool written_anew = strcmp(*name, "game.lua") == 0 || strcmp(*name, ANNOTATIONS) == 0;
        if (!written_anew && !tbx_draft_copy(draft, from, *name, error)) return false;
    }
    return tbx_find_text(names, "script.json") >= 0 ||
           tbx_draft_write(draft, "script.json", PLAIN_SCRIPT, strlen(PLAIN_SCRIPT), error);
}

static bool set_up_editor(tbx_draft *draft, tbx_error *error) {
    char *share = tbx_share_folder();
    bool copied = tbx_draft_copy(draft, share, ANNOTATIONS, error);
    free(share);
    return copied && tbx_draft_write(draft, ".luarc.json", EDITOR_SETTINGS, strlen(EDITOR_SETTINGS), error);
}

static bool prove_copy(const char *folder, const char *name, tbx_error *error) {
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
    tbx_draft draft = {folder};
    tbx_texts files = {0};
    // Listed first, since the new folder may be inside the old.
    bool sound = tbx_list_tree(from, &files, error) && tbx_draft_begin(&draft, error);
    char *name = name_of(folder);
    if (sound && (strlen(name) > TBX_MAX_LABEL || !tbx_is_printable(name, strlen(name))))
        sound = TBX_FAIL(error, "expected a name of at most %d bytes of printable text", TBX_MAX_LABEL);
    sound = sound && write_renamed(&draft, game, name, error) && copy_files(&draft, from, &files, error) &&
            set_up_editor(&draft, error) && prove_copy(folder, name, error);
    tbx_draft_end(&draft, sound);
    tbx_texts_free(&files);
    free(name);
    return sound;
}

// As a shell needs it, with `before` and `after` around.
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
                                 "The bundled games are coins, platformer, crossing and shooter.",
                                 1,
                                 flags,
                                 TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;

    tbx_game game = {0};
    tbx_error error;
    char *source = tbx_find_game(from, &error);
    bool sound =
        source && tbx_open_game(source, &game, &error) && write_game(operands[0], source, &game, &error);
    if (sound) print_next_steps(operands[0]);
    tbx_game_free(&game);
    free(source);
    return sound ? TBX_EXIT_DONE : tbx_print_error(&error);
}
