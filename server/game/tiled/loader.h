// The state of a map while it loads. All layers and objects are read before any is placed, because an object
// may refer to a later one.
#ifndef TBX_GAME_TILED_LOADER_H
#define TBX_GAME_TILED_LOADER_H

#include "game/tiled/merger.h"
#include "game/tiled/object.h"

typedef struct tbx_layer {
    tbx_node node;
    const struct tbx_layer *group; // or NULL
    bool has_cells, is_image;
    tbx_map_point offset; // includes its groups' offsets
    tbx_tags tags;        // merged over its groups' tags
    const json_t *properties;
    size_t first_object, object_count;
} tbx_layer;

typedef struct {
    tbx_tiled_object object;
    const tbx_layer *layer;
    tbx_tags tags; // merged over its layer's tags
    bool is_path;  // a line that another object's `path` names
} tbx_layer_object;

typedef struct {
    tbx_file_cache cache;
    tbx_node root;
    tbx_tilesets tilesets;
    TBX_ARRAY(tbx_layer *) layers; // of tiles, of objects and, for art, of images, in the file's order
    TBX_ARRAY(tbx_layer_object) objects;
    json_t *line_by_id, *line_by_name; // indices into `objects`
    tbx_merger walls;
    bool has_chunks;
    tbx_edges chunk_bounds;
    struct tbx_art_builder *art; // NULL if the game has no `art`
} tbx_map_loader;

// layers.c
void tbx_layers_read(tbx_map_loader *loader);
tbx_affine tbx_layer_object_transform(const tbx_layer_object *placed); // into the world

// paths.c
void tbx_map_paths_index(tbx_map_loader *loader);
// Copies to `out` the line that a `path` property names. Warns if there is none.
void tbx_map_paths_resolve(tbx_map_loader *loader, const tbx_node *at, const json_t *property,
                           tbx_map_object *out);
void tbx_map_paths_copy(const tbx_layer_object *line, tbx_map_object *out);

// cells.c and place_objects.c. These return whether the layer produced any wall or object.
bool tbx_layer_place_cells(tbx_map_loader *loader, const tbx_layer *layer);
bool tbx_layer_place_objects(tbx_map_loader *loader, const tbx_layer *layer);

typedef struct {
    int64_t column, row, width, height;
} tbx_cell_area;

// An instance of one of the game's kinds: an object or a cell.
typedef struct {
    const tbx_layer *layer;
    const tbx_tile *tile;           // or NULL
    const tbx_layer_object *placed; // NULL for a cell
    tbx_tags tags;
    tbx_edges box;
    uint32_t cell_gid;
} tbx_kind_instance;

// instances.c
void tbx_instance_export(tbx_map_loader *loader, const tbx_kind_instance *instance);

#endif
