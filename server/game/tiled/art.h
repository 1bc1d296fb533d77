// Gathers what a map draws while it loads, as a Tiled JSON map for clients. Keys are copied one by one, never
// wholesale, so hidden layers, properties, names of objects and the places of entities stay on the server.
#ifndef TBX_GAME_TILED_ART_H
#define TBX_GAME_TILED_ART_H

#include "game/tiled/loader.h"

enum { TBX_SHARED_GIDS = 1024 };

typedef struct tbx_art_builder {
    tbx_map_loader *loader;
    const tbx_map_vocabulary *vocabulary;
    json_t *layers, *layer; // `layer` is the current one, or NULL if that is hidden
    json_t *sprites;        // by kind and pose
    json_t *placed;         // gids by object id
    json_t *plain_walls;
    json_t *images; // a set
    bool *is_used;  // by the order of the map's tilesets
    bool has_tile_walls;
    size_t entities_above;         // how many layers are drawn below entities, or 0 for all
    json_t *gids[TBX_SHARED_GIDS]; // cells share these numbers, which would each take 32 bytes
} tbx_art_builder;

// art_layers.c. Finishing fills the map's `art`, and frees the builder.
tbx_art_builder *tbx_art_builder_new(tbx_map_loader *loader, const tbx_map_vocabulary *vocabulary);
void tbx_art_builder_finish(tbx_art_builder *art);
void tbx_art_begin_layer(tbx_art_builder *art, const tbx_layer *layer);
void tbx_art_add_cells(tbx_art_builder *art, tbx_cell_area area, const uint32_t *gids, bool has_walls);
void tbx_art_add_instance(tbx_art_builder *art, const tbx_kind_instance *instance);
void tbx_art_add_scenery(tbx_art_builder *art,
                         const tbx_layer_object *placed); // any object that is no entity
void tbx_art_add_plain_walls(tbx_art_builder *art, const tbx_layer_object *placed,
                             const tbx_wall_parts *parts);

// art_tilesets.c
json_t *tbx_art_tilesets(tbx_art_builder *art);           // those in use, after adding their sprites
bool tbx_art_use_gid(tbx_art_builder *art, uint32_t gid); // false if no tileset has it

// These copy the keys that the node has, from a list that ends with NULL.
void tbx_art_copy_numbers(json_t *to, const tbx_node *from, const char *const *keys);
void tbx_art_copy_texts(json_t *to, const tbx_node *from, const char *const *keys);
void tbx_art_copy_image(tbx_art_builder *art, json_t *to, const tbx_node *from);
#define TBX_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

json_t *tbx_art_number(double number); // whole numbers are written without a point, as Tiled does

#endif
