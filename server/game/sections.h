// The readers of game.lua's sections. Each starts with the file's whole table in hand.
#ifndef TBX_GAME_SECTIONS_H
#define TBX_GAME_SECTIONS_H

#include "game/reading.h"

// Refuses unknown keys at the top, and reads all that is a plain number or a list of names.
bool tbx_read_settings(tbx_reading *reading);

bool tbx_read_kinds(tbx_reading *reading);
bool tbx_read_objects(tbx_reading *reading, tbx_objects *objects);

// Checks the names in `on`. The functions themselves belong to each match's own Lua state.
bool tbx_check_rules(tbx_reading *reading);

// Sets the folder and the digest of a game that has loaded.
void tbx_game_identify(tbx_game *game, const char *folder);

#endif
