// The files that clients may fetch to draw a game: an index, a map for each level, and the images that those
// name. They are read once, so they always match their digest.
#ifndef TBX_GAME_ART_H
#define TBX_GAME_ART_H

#include "base/memory.h"

typedef struct {
    char *path;
    const char *type; // as HTTP names it
    tbx_bytes bytes;
} tbx_art_file;

// Zeroed, it has no files.
typedef struct {
    TBX_ARRAY(tbx_art_file) files; // by path
    tbx_texts sources;             // the images that were read or looked for, as paths on disk
    char digest[33];
} tbx_art;

struct tbx_game;

// Takes over the art of the game's maps. An image that cannot be served is a warning.
void tbx_art_load(struct tbx_game *game);
void tbx_art_free(tbx_art *art);

const tbx_art_file *tbx_art_find(const tbx_art *art, const char *path); // or NULL

#endif
