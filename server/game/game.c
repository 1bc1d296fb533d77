// Loading a game: run game.lua in a sandbox, read the table that it returns, then build its levels.
#include "game/game.h"

#include "files/files.h"
#include "game/level.h"
#include "game/sections.h"
#include "sandbox/sandbox.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 16 << 20, MAX_PATH_BYTES = 1024, MAX_ALIASES = 256 };

typedef struct {
    tbx_game *game;
    tbx_error *error;
    bool sound;
    tbx_objects listed;
    TBX_ARRAY(tbx_map_alias) aliases; // owns its `word` strings
} game_loader;

int tbx_find_kind(const tbx_game *game, const char *name) {
    return tbx_find_text(&game->kind_names, name);
}

int tbx_find_text(const tbx_texts *texts, const char *text) {
    for (size_t index = 0; index < texts->count; index++)
        if (strcmp(texts->items[index], text) == 0) return (int)index;
    return -1;
}

static bool read_level_name(tbx_table_cursor *cursor, void *context) {
    tbx_game *game = context;
    const char *name = tbx_read_name(cursor, MAX_PATH_BYTES);
    if (name) TBX_PUSH(&game->levels, (tbx_level){.name = tbx_clone_text(name)});
    return name != NULL;
}

static bool read_level_names(tbx_table_cursor *cursor, void *game) {
    if (!tbx_read_list(cursor, TBX_MAX_LEVELS, read_level_name, game)) return false;
    return cursor->game->levels.count > 0 || TBX_CURSOR_FAIL(cursor, "expected at least one map");
}

typedef struct {
    game_loader *load;
    const char *kind;
    bool is_one_way;
} alias_target;

static bool read_alias(tbx_table_cursor *cursor, void *context) {
    const alias_target *target = context;
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)lua_tointeger(cursor->lua, -1));
    const char *word = lua_isinteger(cursor->lua, -1) ? number : tbx_read_name(cursor, TBX_MAX_LABEL);
    if (!word) return false;
    if (target->load->aliases.count == MAX_ALIASES)
        return TBX_CURSOR_FAIL(cursor, "past the limit of %d words", MAX_ALIASES);
    TBX_PUSH(&target->load->aliases, (tbx_map_alias){tbx_clone_text(word), target->kind, target->is_one_way});
    return true;
}

static bool read_aliases_of(tbx_table_cursor *cursor, const char *name, void *load) {
    tbx_suggestion suggestion = {name};
    alias_target target = {load, "wall", strcmp(name, "one_way") == 0};
    bool is_known = target.is_one_way;
    tbx_suggestion_consider(&suggestion, "one_way");
    TBX_EACH (tbx_kind, kind, &cursor->game->kinds) {
        tbx_suggestion_consider(&suggestion, kind->name);
        if (strcmp(kind->name, name) != 0) continue;
        target = (alias_target){load, strcmp(name, "player") == 0 ? "spawn" : kind->name};
        is_known = true;
    }
    if (!is_known) return tbx_cursor_unknown(cursor, "kind", &suggestion);
    if (!lua_istable(cursor->lua, -1)) return read_alias(cursor, &target);
    cursor->game->needs_no_walls |= strcmp(name, "wall") == 0 && lua_rawlen(cursor->lua, -1) == 0;
    return tbx_read_list(cursor, MAX_ALIASES, read_alias, &target);
}

static bool read_aliases(tbx_table_cursor *cursor, void *load) {
    return tbx_read_keys(cursor, read_aliases_of, load);
}

static void read_game_file(lua_State *lua, void *context) {
    game_loader *load = context;
    tbx_game *game = load->game;
    lua_pushglobaltable(lua);
    tbx_sandbox_open_modules(lua, -1, &game->modules);
    tbx_sandbox_load(lua, game->file, (const char *)game->source.items, game->source.count);
    lua_call(lua, 0, 1);
    tbx_table_cursor cursor = {lua, game, load->error};
    load->sound = (lua_istable(lua, -1) || tbx_cursor_refuse(&cursor, "the file to return a table")) &&
                  tbx_read_settings(&cursor) && tbx_read_kinds(&cursor) &&
                  tbx_read_objects(&cursor, &load->listed) &&
                  tbx_read_key(&cursor, "level", read_level_name, game) &&
                  tbx_read_key(&cursor, "levels", read_level_names, game) &&
                  tbx_read_key(&cursor, "tiled", read_aliases, load) && tbx_check_rules(&cursor);
}

static bool load_map(game_loader *load, tbx_level *level, const char *path) {
    tbx_game *game = load->game;
    const char *names[TBX_MAX_KINDS], *pickup = NULL;
    size_t pickups = 0;
    for (size_t kind = 0; kind < game->kinds.count; kind++) {
        names[kind] = game->kinds.items[kind].name;
        if (game->kinds.items[kind].fields.pickup != TBX_NO_PICKUP && pickups++ == 0) pickup = names[kind];
    }
    char *folder = tbx_path_beside(game->file, "");
    // With several kinds of pickup, "coin" could mean any of them.
    tbx_map_vocabulary vocabulary = {names,
                                     game->kinds.count,
                                     load->aliases.items,
                                     load->aliases.count,
                                     pickups == 1 ? pickup : NULL,
                                     game->settings.art ? folder : NULL};
    TBX_PUSH(&game->files, tbx_clone_text(path));
    bool loaded = tbx_map_load(path, &vocabulary, &level->map, load->error);
    free(folder);
    TBX_EACH (char *, file, &level->map.files)
        if (strcmp(*file, path) != 0) TBX_PUSH(&game->files, tbx_clone_text(*file));
    return loaded;
}

static bool build_levels(game_loader *load) {
    tbx_game *game = load->game;
    if (game->levels.count == 0) TBX_PUSH(&game->levels, (tbx_level){.name = tbx_clone_text("")});
    TBX_EACH (tbx_level, level, &game->levels) {
        char *path = level->name[0] ? tbx_path_beside(game->file, level->name) : tbx_clone_text(game->file);
        bool built = (!level->name[0] || load_map(load, level, path)) &&
                     tbx_level_build(game, level, path, &load->listed, load->error);
        free(path);
        if (!built) return false;
    }
    return true;
}

static bool load_source(tbx_game *game, const char *only_level, tbx_error *error) {
    game_loader load = {game, error};
    tbx_sandbox *sandbox = tbx_sandbox_new(&(tbx_sandbox_options){.memory_bytes = TBX_LOAD_MEMORY});
    tbx_sandbox_allow(sandbox, TBX_LOAD_INSTRUCTIONS);
    bool sound = tbx_sandbox_run(sandbox, read_game_file, &load, error) && load.sound;
    tbx_sandbox_free(sandbox);
    if (only_level) TBX_PUSH(&game->levels, (tbx_level){.name = tbx_clone_text(only_level)});
    if (!game->name) game->name = tbx_clone_text("game");
    sound = sound && tbx_check_controllers(game, error) && build_levels(&load);

    tbx_objects_free(&load.listed);
    TBX_EACH (tbx_map_alias, alias, &load.aliases) free((char *)alias->word);
    free(load.aliases.items);
    return sound;
}

bool tbx_game_load(const char *folder, tbx_game *game, tbx_error *error) {
    *game = (tbx_game){.file = tbx_path_join(folder, "game.lua")};
    TBX_PUSH(&game->files, tbx_clone_text(game->file));
    bool loaded = tbx_file_read(game->file, MAX_SOURCE_BYTES, &game->source, error) &&
                  tbx_read_modules(game, (tbx_source_file){game->file, game->source}, error) &&
                  load_source(game, NULL, error);
    if (loaded) tbx_game_identify(game, folder);
    if (loaded && game->settings.art) tbx_art_load(game);
    return loaded;
}

bool tbx_game_of_map(const char *path, tbx_game *game, tbx_error *error) {
    const char source[] = "return { world = { w = 1, h = 1 }, players = { max = 1 },"
                          " kinds = { player = { w = 8, h = 8 }, coin = { w = 8, h = 8, pickup = 1 } } }";
    *game = (tbx_game){.file = tbx_clone_text("")};
    tbx_bytes_append(&game->source, source, strlen(source));
    return load_source(game, path, error);
}

void tbx_game_free(tbx_game *game) {
    TBX_EACH (tbx_kind, kind, &game->kinds) free((tbx_state_layout *)kind->fields.state);
    TBX_EACH (tbx_level, level, &game->levels) tbx_level_free(level);
    tbx_art_free(&game->art);
    free(game->name);
    free(game->file);
    free(game->folder);
    free(game->source.items);
    free(game->kinds.items);
    free(game->levels.items);
    tbx_source_files_free(&game->controllers);
    tbx_source_files_free(&game->modules);
    tbx_paths_free(&game->paths);
    tbx_texts_free(&game->buttons);
    tbx_texts_free(&game->teams);
    tbx_texts_free(&game->kind_names);
    tbx_texts_free(&game->warnings);
    tbx_texts_free(&game->files);
    *game = (tbx_game){0};
}
