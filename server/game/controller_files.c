// Reads a kind's `controller` and `state`, and loads the controllers for a match.
#include "files/files.h"
#include "game/sections.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

// Every client is sent the file, so it must be one that is meant for them.
static bool is_fit_to_send(const char *name) {
    const char *last = name;
    for (const char *part = name; *part; part += strcspn(part, "/\\"), part += *part != 0) {
        if (strncmp(part, "..", 2) == 0 || *part == '/' || *part == '\\') return false;
        last = part;
    }
    const char *extension = strrchr(last, '.');
    return extension && strcasecmp(extension, ".lua") == 0 && strcasecmp(last, "game.lua") != 0;
}

static bool add_controller(tbx_table_cursor *cursor, char *path) {
    tbx_game *game = cursor->game;
    TBX_PUSH(&game->controllers, (tbx_source_file){path});
    TBX_PUSH(&game->files, tbx_clone_text(path));
    if (game->controllers.count > TBX_MAX_CONTROLLERS)
        return TBX_CURSOR_FAIL(cursor, "past the limit of %d controller files", TBX_MAX_CONTROLLERS);
    tbx_bytes *source = &game->controllers.items[game->controllers.count - 1].source;
    return tbx_file_read(path, TBX_MAX_CONTROLLER_BYTES, source, cursor->error) ||
           tbx_cursor_locate_error(cursor);
}

bool tbx_read_controller(tbx_table_cursor *cursor, void *fields) {
    const char *name = tbx_read_name(cursor, TBX_MAX_LABEL);
    if (!name) return false;
    if (!is_fit_to_send(name))
        return tbx_cursor_refuse(cursor, "a .lua file in the game's folder, other than game.lua");
    const tbx_source_files *files = &cursor->game->controllers;
    char *path = tbx_path_beside(cursor->game->file, name);
    size_t index = 0;
    while (index < files->count && strcmp(files->items[index].name, path) != 0) index++;
    ((tbx_fields *)fields)->controller = (uint8_t)(index + 1);
    if (index == files->count) return add_controller(cursor, path);
    free(path);
    return true;
}

static bool read_state_value(tbx_table_cursor *cursor, const char *key, void *context) {
    tbx_state_layout *layout = context;
    tbx_value value = tbx_value_at(cursor->lua, -1);
    if (layout->count == TBX_MAX_STATE)
        return TBX_CURSOR_FAIL(cursor, "past the limit of %d values", TBX_MAX_STATE);
    if (!key[0] || strlen(key) > TBX_MAX_STATE_NAME)
        return TBX_CURSOR_FAIL(cursor, "expected a name of 1 to %d bytes", TBX_MAX_STATE_NAME);
    if ((value.type != TBX_VALUE_NUMBER && value.type != TBX_VALUE_BOOLEAN) || !isfinite(value.number))
        return tbx_cursor_refuse(cursor, "a finite number, true or false");
    size_t place = layout->count++;
    snprintf(layout->names[place], sizeof layout->names[place], "%s", key);
    layout->initial[place] = value.number + 0.0;
    layout->booleans |= (uint32_t)(value.type == TBX_VALUE_BOOLEAN) << place;
    return true;
}

bool tbx_read_declared_state(tbx_table_cursor *cursor, void *fields) {
    tbx_state_layout *layout = tbx_alloc(1, sizeof *layout);
    ((tbx_fields *)fields)->state = layout;
    return tbx_read_keys(cursor, read_state_value, layout);
}

tbx_controllers *tbx_game_load_controllers(const tbx_game *game,
                                           void (*print)(void *context, const char *line), void *context,
                                           tbx_error *error) {
    tbx_controller_game wanted = {tbx_game_vocabulary(game), .files = &game->controllers, print, context,
                                  &game->modules};
    for (size_t kind = 0; kind < game->kinds.count; kind++)
        wanted.kinds[kind] = &game->kinds.items[kind].fields;
    return tbx_controllers_new(&wanted, error);
}

static bool mark_for_clients(tbx_game *game, const tbx_controllers *controllers, tbx_error *error) {
    size_t count = 0;
    TBX_EACH (tbx_source_file, module, &game->modules) {
        if (!(module->is_for_clients = tbx_controllers_required(controllers, module))) continue;
        if (++count > TBX_MAX_CONTROLLER_MODULES || module->source.count > TBX_MAX_CONTROLLER_BYTES)
            return TBX_FAIL(error, "%s: past the limit of %d modules for controllers, of 64 KiB each",
                            module->name, TBX_MAX_CONTROLLER_MODULES);
    }
    return true;
}

bool tbx_check_controllers(tbx_game *game, tbx_error *error) {
    if (game->controllers.count == 0) return true;
    TBX_EACH (tbx_source_file, file, &game->controllers)
        if (!tbx_read_modules(game, *file, error)) return false;
    tbx_controllers *controllers = tbx_game_load_controllers(game, NULL, NULL, error);
    bool sound = controllers && mark_for_clients(game, controllers, error);
    tbx_controllers_free(controllers);
    return sound;
}
