// The readers of game.lua's sections. Each starts with the cursor on the file's top-level table.
#ifndef TBX_GAME_SECTIONS_H
#define TBX_GAME_SECTIONS_H

#include "game/table_cursor.h"

// Refuses unknown top-level keys, and reads every setting that is a number or a list of names.
bool tbx_read_settings(tbx_table_cursor *cursor);

bool tbx_read_kinds(tbx_table_cursor *cursor);
bool tbx_read_controller(tbx_table_cursor *cursor, void *fields);     // a kind's `controller`
bool tbx_read_declared_state(tbx_table_cursor *cursor, void *fields); // a kind's `state`
bool tbx_read_objects(tbx_table_cursor *cursor, tbx_objects *objects);

// Checks the names in `on`. The functions themselves belong to each match's own Lua state.
bool tbx_check_rules(tbx_table_cursor *cursor);

// Loads the controllers once, and marks the modules that they require.
bool tbx_check_controllers(tbx_game *game, tbx_error *error);

// Adds to the game's modules those that `file` may require, and those that they may.
bool tbx_read_modules(tbx_game *game, tbx_source_file file, tbx_error *error);

// Sets the folder and the digest of a game that has loaded.
void tbx_game_identify(tbx_game *game, const char *folder);

#endif
