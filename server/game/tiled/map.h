// A Tiled map, reduced to what a game needs: bounds, walls, and the objects that are of a known kind.
// Lengths are pixels in Tiled's own coordinates, with every offset, anchor and flip applied.
#ifndef TBX_GAME_TILED_MAP_H
#define TBX_GAME_TILED_MAP_H

#include "base/error.h"
#include "base/memory.h"

struct json_t;

enum {
    TBX_MAX_WORLD_PX = 262144,
    TBX_MAX_WALLS = 1 << 20, // after neighbouring tiles are merged
    TBX_MAX_PATH_POINTS = 1024,
    TBX_MAX_SHAPE_POINTS = 1024,  // in a round shape; one that was drawn point by point may have more
    TBX_MAX_MAP_POINTS = 1 << 20, // in all shapes
    TBX_MAX_MAP_OBJECTS = 65536,
    TBX_MAX_MAP_PX = 1 << 20, // from the origin, for anything in a map; it may lie outside the bounds
};

typedef struct {
    double x, y, w, h;
} tbx_map_rect;

typedef struct {
    double x, y;
} tbx_map_point;

typedef struct {
    tbx_map_rect rect; // a line has no width or no height
    bool one_way;
} tbx_map_wall;

typedef TBX_ARRAY(tbx_map_point) tbx_map_points;

// A wall that has a slanted side. A polygon may cross itself.
typedef struct {
    uint32_t first, count; // in `points`
    bool closed;           // a polygon; otherwise a polyline
    bool one_way;
    const char *source; // its file and its object or tile, for messages; NULL for a triangle or a polyline
} tbx_map_shape;

typedef struct {
    char *name;
    enum { TBX_PROPERTY_TEXT, TBX_PROPERTY_NUMBER, TBX_PROPERTY_BOOLEAN } type;
    char *text;    // as written, whatever the type
    double number; // 0 or 1 for a boolean
} tbx_map_property;

typedef TBX_ARRAY(tbx_map_property) tbx_map_properties;

typedef struct {
    const char *kind;  // one of the vocabulary's own strings
    char *name;        // "" for none
    uint32_t id;       // Tiled's; 0 for a cell of a tile layer
    tbx_map_rect rect; // its bounding box; a point has no size
    bool ellipse;
    tbx_map_points path;           // its own line, or that of the object that its `path` property names
    bool path_closed;              // a polygon
    tbx_map_properties properties; // its own, merged over its template's, tile's and layer's
} tbx_map_object;

// A class, a name, a property or a range of tiles that stands for one of the game's kinds.
typedef struct {
    const char *word, *kind;
    bool is_one_way; // for a wall
} tbx_map_alias;

// The game's names for things. `kinds` includes "wall" and "spawn".
typedef struct {
    const char *const *kinds;
    size_t kind_count;
    const tbx_map_alias *aliases; // these take priority over the built-in words
    size_t alias_count;
    const char *pickup_kind; // the kind for built-in pickup words that name no kind, or NULL
    const char *art_folder;  // the game's; NULL if the game has no `art`
} tbx_map_vocabulary;

// What clients need to draw a map. docs/art.md has the formats.
typedef struct {
    char *json;           // a Tiled map with only what is drawn, or NULL
    struct json_t *entry; // the level's entry in the index
    tbx_texts images;     // paths from the game's folder, each once
} tbx_map_art;

typedef struct {
    int64_t width, height, tile_width, tile_height; // as the header says
    bool infinite;
    int64_t cell_count, object_count; // cells that hold a tile, and objects, over all layers
    tbx_map_rect bounds;
    TBX_ARRAY(tbx_map_wall) walls;
    TBX_ARRAY(tbx_map_shape) shapes;
    tbx_map_points points;             // of the shapes
    tbx_texts sources;                 // likewise
    TBX_ARRAY(tbx_map_object) objects; // in the file's order
    tbx_map_properties properties;
    tbx_texts warnings; // a sentence each
    tbx_texts ignored;  // classes and layers that mean nothing to this game, each once
    tbx_texts layers,
        flags;       // the names of layers and of true properties that might be walls, the likeliest first
    tbx_texts files; // every file read
    tbx_map_art art;
} tbx_map;

// Free the map even after a failure.
bool tbx_map_load(const char *path, const tbx_map_vocabulary *vocabulary, tbx_map *map, tbx_error *error);
void tbx_map_free(tbx_map *map);

#endif
