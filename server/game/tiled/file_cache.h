// A cache of a map's files, so that each is read once. It also owns the memory that lasts for the whole load.
#ifndef TBX_GAME_TILED_FILE_CACHE_H
#define TBX_GAME_TILED_FILE_CACHE_H

#include "game/tiled/node.h"
#include "game/tiled/tags.h"
#include "game/tiled/wall_parts.h"

typedef struct {
    tbx_node root;
    void *parsed; // the tileset or template, once it has been read
    bool begun;   // its reader has started
} tbx_document;

typedef struct {
    tbx_report report;
    tbx_dictionary dictionary;
    TBX_ARRAY(tbx_document *) documents;
    json_t *index_by_file;
    TBX_ARRAY(void *) memory;
    tbx_wall_parts tile_walls; // from each tile's collision shapes, for each flip in use
} tbx_file_cache;

// `type` is "map", "tileset" or "template". `from` is the node that names the file, or NULL for the map.
// Returns NULL on failure.
tbx_document *tbx_file_cache_open(tbx_file_cache *cache, const tbx_node *from, const char *name,
                                  const char *type);

// Returns zeroed memory that is freed with the cache.
void *tbx_file_cache_alloc(tbx_file_cache *cache, size_t count, size_t size);
void tbx_file_cache_free(tbx_file_cache *cache);

#endif
