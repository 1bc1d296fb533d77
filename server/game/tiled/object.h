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
    tbx_tile *tile;           // or NULL
    const json_t *properties; // its own
    tbx_marks property_marks; // its own over its template's
} tbx_tiled_object;

// Without `tilesets`, a gid is not looked up.
tbx_tiled_object tbx_tiled_object_read(tbx_library *library, const tbx_node *node,
                                       const tbx_tilesets *tilesets);

// From its own coordinates to its layer's.
tbx_affine tbx_tiled_object_transform(const tbx_tiled_object *object);

// What it and its tile say, without its layer.
tbx_marks tbx_tiled_object_marks(tbx_library *library, const tbx_tiled_object *object);

#endif
