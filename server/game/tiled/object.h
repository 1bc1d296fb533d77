// An object as Tiled has it, with its template filled in.
#ifndef TBX_GAME_TILED_OBJECT_H
#define TBX_GAME_TILED_OBJECT_H

#include "game/tiled/outline.h"
#include "game/tiled/tileset.h"

typedef struct tbx_tiled_object {
    tbx_node node;
    const struct tbx_tiled_object *base; // its template, or NULL
    int template_depth;
    uint32_t id, gid;
    const char *name, *class_name; // NULL for none
    double x, y, rotation;
    tbx_outline outline;
    tbx_tile *tile;                 // or NULL
    const tbx_tileset_use *tileset; // that `gid` counts in, which may be its template's; or NULL
    const json_t *properties;       // its own
    tbx_tags property_tags;         // its own, merged over its template's
} tbx_tiled_object;

// Without `tilesets`, a gid is not looked up.
tbx_tiled_object tbx_tiled_object_read(tbx_file_cache *cache, const tbx_node *node,
                                       const tbx_tilesets *tilesets);

// The transform from the object's coordinates to its layer's.
tbx_affine tbx_tiled_object_transform(const tbx_tiled_object *object);

// The tags of the object and its tile, without its layer's.
tbx_tags tbx_tiled_object_tags(tbx_file_cache *cache, const tbx_tiled_object *object);

#endif
