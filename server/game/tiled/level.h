// A map on its way to a tbx_map. All layers and objects are read first, since an object may refer to a
// later one, and then placed.
#ifndef TBX_GAME_TILED_LEVEL_H
#define TBX_GAME_TILED_LEVEL_H

#include "game/tiled/merger.h"
#include "game/tiled/object.h"

typedef struct tbx_layer {
    tbx_node node;
    const struct tbx_layer *group; // or NULL
    bool has_cells;
    tbx_map_point offset; // with its groups'
    tbx_marks marks;      // over its groups'
    const json_t *properties;
    size_t first_object, object_count;
} tbx_layer;

typedef struct {
    tbx_tiled_object object;
    const tbx_layer *layer;
    tbx_marks marks; // over its layer's
    bool is_route;   // a line that another object's `path` names
} tbx_layer_object;

typedef struct {
    tbx_library library;
    tbx_node root;
    tbx_tilesets tilesets;
    TBX_ARRAY(tbx_layer *) layers; // of tiles and of objects, in the file's order
    TBX_ARRAY(tbx_layer_object) objects;
    json_t *line_by_id, *line_by_name; // indices into `objects`
    tbx_merger walls;
    bool has_chunks;
    tbx_edges chunk_bounds;
} tbx_level;

// layers.c
void tbx_layers_read(tbx_level *level);
tbx_affine tbx_layer_object_transform(const tbx_layer_object *placed); // into the world

// routes.c
void tbx_routes_index(tbx_level *level);
// Gives `out` the line that a `path` property names, or warns.
void tbx_routes_follow(tbx_level *level, const tbx_node *at, const json_t *property, tbx_map_object *out);
void tbx_routes_copy(const tbx_layer_object *line, tbx_map_object *out);

// cells.c and placing.c. They return whether the layer gave the game anything.
bool tbx_layer_place_cells(tbx_level *level, const tbx_layer *layer);
bool tbx_layer_place_objects(tbx_level *level, const tbx_layer *layer);

// An object or a cell that is of a kind.
typedef struct {
    const tbx_layer *layer;
    const tbx_tile *tile;           // or NULL
    const tbx_layer_object *placed; // NULL for a cell
    tbx_marks marks;
    tbx_edges box;
} tbx_finding;

// findings.c
void tbx_finding_export(tbx_level *level, const tbx_finding *finding);

#endif
