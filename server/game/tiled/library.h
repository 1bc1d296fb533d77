// The files of a level, each read once, and the memory that lasts as long as the load.
#ifndef TBX_GAME_TILED_LIBRARY_H
#define TBX_GAME_TILED_LIBRARY_H

#include "game/tiled/affine.h"
#include "game/tiled/marks.h"
#include "game/tiled/node.h"

typedef struct {
    tbx_node root;
    void *meaning; // the tileset or template, once its reader has made it
    bool begun;    // by its reader
} tbx_document;

typedef struct {
    tbx_report report;
    tbx_words words;
    TBX_ARRAY(tbx_document *) documents;
    json_t *index_by_file;
    TBX_ARRAY(void *) memory;
    tbx_edges_list tile_boxes; // of every tile's collision shapes, in each way that cells flip it
} tbx_library;

// `type` is "map", "tileset" or "template". `from` is what names the file, or NULL for the map.
// NULL after a failure.
tbx_document *tbx_library_open(tbx_library *library, const tbx_node *from, const char *name,
                               const char *type);

// Zeroed, and freed with the library.
void *tbx_library_alloc(tbx_library *library, size_t count, size_t size);
void tbx_library_free(tbx_library *library);

#endif
