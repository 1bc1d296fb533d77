// Hashes a game's files, so that a replay can check that it is given the game that it recorded.
#include "files/files.h"
#include "game/sections.h"

#include <sodium.h>
#include <string.h>

enum { MAX_FILE_BYTES = 256 << 20 };

// Line endings are left out, since a checkout may change them.
static void add_file(crypto_generichash_state *state, const tbx_bytes *file) {
    for (size_t start = 0, end; start < file->count; start = end + 1) {
        const uint8_t *found = memchr(file->items + start, '\r', file->count - start);
        end = found ? (size_t)(found - file->items) : file->count;
        crypto_generichash_update(state, file->items + start, end - start);
    }
    crypto_generichash_update(state, (const uint8_t *)"\r", 1);
}

void tbx_game_identify(tbx_game *game, const char *folder) {
    crypto_generichash_state state;
    uint8_t digest[sizeof game->digest / 2];
    crypto_generichash_init(&state, NULL, 0, sizeof digest);
    add_file(&state, &game->source);
    tbx_bytes file = {0};
    tbx_error unread; // a file that cannot be read is not part of the game
    for (size_t index = 1; index < game->files.count; index++)
        if (tbx_file_read(game->files.items[index], MAX_FILE_BYTES, &file, &unread)) add_file(&state, &file);
    free(file.items);
    crypto_generichash_final(&state, digest, sizeof digest);
    sodium_bin2hex(game->digest, sizeof game->digest, digest, sizeof digest);
    game->folder = realpath(folder, NULL);
}
