// Tilesets: which tile a gid means, and where Tiled draws it.
#ifndef TBX_GAME_TILED_TILESET_H
#define TBX_GAME_TILED_TILESET_H

#include "game/tiled/library.h"

#define TBX_GID_FLIP_X UINT32_C(0x80000000)
#define TBX_GID_FLIP_Y UINT32_C(0x40000000)
#define TBX_GID_FLIP_DIAGONAL UINT32_C(0x20000000)
#define TBX_GID_MASK UINT32_C(0x0fffffff) // the fourth flag is for hexagons, and is left over in other maps

typedef struct {
    tbx_map_point offset;
    tbx_map_point anchor; // of a tile object, as a share of its size from its top-left corner
    bool fits_cell, keeps_aspect;
} tbx_tile_drawing;

typedef struct {
    uint32_t id;
    size_t order;  // in its file
    tbx_node node; // without JSON for a tile of which the tileset says nothing
    double width, height;
    tbx_tile_drawing drawing;
    const char *class_name;
    const json_t *properties;
    tbx_marks property_marks;
    struct tbx_tile_collision *collision; // made on first use
} tbx_tile;

typedef struct {
    uint32_t first_gid;
    size_t order;
    struct tbx_tileset *tileset;
} tbx_tileset_use;

// The tilesets of a map, or the one of a template, by first gid.
typedef struct {
    tbx_tileset_use *uses;
    size_t count;
    tbx_tile *unknown; // for a gid below them all
} tbx_tilesets;

tbx_tilesets tbx_tilesets_read(tbx_library *library, const tbx_node *file);
tbx_tile *tbx_tilesets_find(const tbx_tilesets *tilesets, uint32_t gid);

typedef struct {
    tbx_edges frame;  // the rectangle that the tile takes
    tbx_affine image; // from the tile's own pixels into the frame
} tbx_tile_fit;

// For a tile flipped as its gid says and drawn at a size, with its top-left corner at 0, 0 before its offset.
tbx_tile_fit tbx_tile_fit_to(const tbx_tile *tile, uint32_t gid, double width, double height);

#endif
