// Copies of the game's files, by digest. A match that is revived after a deploy finishes its round with the
// game that it started with.
#ifndef TBX_CHECKPOINT_STORAGE_GAME_COPIES_H
#define TBX_CHECKPOINT_STORAGE_GAME_COPIES_H

#include "checkpoint/storage/folder.h"
#include "game/game.h"

#define TBX_GAME_SUFFIX ".game"

// Does nothing if there is a copy already. Call it soon after loading, before the files can change.
bool tbx_copy_game(const tbx_match_folder *folder, const tbx_game *game, tbx_error *error);

// Free the game even after a failure.
bool tbx_load_game_copy(const tbx_match_folder *folder, const char *digest, tbx_game *game, tbx_error *error);

#endif
