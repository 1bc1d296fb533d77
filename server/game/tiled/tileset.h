// Tilesets: which tile a gid means, and where Tiled draws it.
#ifndef TBX_GAME_TILED_TILESET_H
#define TBX_GAME_TILED_TILESET_H

#include "game/tiled/file_cache.h"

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
    size_t order;  // its index in its file
    tbx_node node; // has no JSON if the tileset has no entry for the tile
    double width, height;
    tbx_tile_drawing drawing;
    const char *class_name;
    const json_t *properties;
    tbx_tags property_tags;
    struct tbx_tile_collision *collision; // made on first use
} tbx_tile;

typedef struct {
    tbx_node node;
    const char *name; // or NULL
    tbx_tile plain;   // any tile that has no entry
    tbx_tile *tiles;  // by id, which may be sparse or past "tilecount"
    size_t count;
} tbx_tileset;

typedef struct {
    uint32_t first_gid;
    size_t order;
    tbx_tileset *tileset;
} tbx_tileset_use;

// The tilesets of a map, or the one of a template, by first gid.
typedef struct {
    tbx_tileset_use *uses;
    size_t count;
    tbx_tile *unknown; // used for a gid below every first gid
} tbx_tilesets;

tbx_tilesets tbx_tilesets_read(tbx_file_cache *cache, const tbx_node *file);
const tbx_tileset_use *tbx_tilesets_find_use(const tbx_tilesets *tilesets, uint32_t gid); // or NULL
tbx_tile *tbx_tilesets_find(const tbx_tilesets *tilesets, uint32_t gid);
tbx_tags tbx_tilesets_tags_of_number(const tbx_tilesets *tilesets, const tbx_dictionary *dictionary,
                                     uint32_t gid);

typedef struct {
    tbx_edges frame;  // the rectangle that the tile takes
    tbx_affine image; // from the tile's own pixels into the frame
} tbx_tile_fit;

// Fits a tile, flipped as its gid says, to a size. Its top-left corner is at 0, 0 before its offset is added.
tbx_tile_fit tbx_tile_fit_to(const tbx_tile *tile, uint32_t gid, double width, double height);

#endif
