// Reads a tile's collision shapes when it is first placed: a shape may use a template, which may in turn
// use this tileset.
#include "game/tiled/collision.h"

#include "game/tiled/hints.h"
#include "game/tiled/object.h"
#include "game/tiled/properties.h"

typedef struct {
    tbx_outline outline;
    tbx_affine transform;
    bool one_way;
} tile_shape;

typedef struct tbx_tile_collision {
    tbx_tags tags;
    tile_shape *shapes;
    size_t shape_count;
    tbx_wall_range by_flips[8];
    bool computed[8];
} tbx_tile_collision;

static void read_shapes(tbx_file_cache *cache, const tbx_tile *tile, tbx_tile_collision *collision) {
    tbx_node group = tbx_node_part(&tile->node, tbx_node_get(&tile->node, "objectgroup"));
    tbx_tags outer = tbx_tags_merge((tbx_tags){.solid = TBX_YES},
                                    tbx_tags_of_properties(&cache->dictionary, tbx_properties_read(&group)));
    json_t *list = tbx_node_list(&group, "objects");
    collision->shapes = tbx_file_cache_alloc(cache, json_array_size(list), sizeof *collision->shapes);
    for (size_t i = 0; i < json_array_size(list); i++) {
        tbx_node node = tbx_node_part(&group, json_array_get(list, i));
        tbx_tiled_object object = tbx_tiled_object_read(cache, &node, NULL);
        tbx_tags tags = tbx_tags_merge(outer, tbx_tiled_object_tags(cache, &object));
        if (tags.solid == TBX_NO || tbx_tags_have_kind(&cache->dictionary, &tags)) continue;
        if (object.gid || !tbx_outline_can_block(&object.outline)) continue;
        collision->shapes[collision->shape_count++] =
            (tile_shape){object.outline, tbx_tiled_object_transform(&object), tags.one_way == TBX_YES};
    }
}

static tbx_tile_collision *collision_of(tbx_file_cache *cache, tbx_tile *tile) {
    if (tile->collision) return tile->collision;
    tbx_tile_collision *collision = tbx_file_cache_alloc(cache, 1, sizeof *collision);
    tbx_hints_note_properties(cache->report.map, tile->properties);
    collision->tags = tbx_tags_with_properties(
        tbx_tags_of_words(&cache->dictionary, tile->class_name, NULL, &cache->report), tile->property_tags);
    read_shapes(cache, tile, collision);
    tile->collision = collision;
    return collision;
}

tbx_tags tbx_tile_tags(tbx_file_cache *cache, tbx_tile *tile) {
    return collision_of(cache, tile)->tags;
}

bool tbx_tile_has_shapes(tbx_file_cache *cache, tbx_tile *tile) {
    return collision_of(cache, tile)->shape_count > 0;
}

void tbx_tile_add_walls(tbx_file_cache *cache, tbx_tile *tile, tbx_affine transform, tbx_wall_parts *parts) {
    const tbx_tile_collision *collision = collision_of(cache, tile);
    for (size_t i = 0; i < collision->shape_count && !cache->report.failed; i++) {
        const tile_shape *shape = &collision->shapes[i];
        tbx_wall_parts_add(parts, &tile->node, &shape->outline, tbx_affine_then(shape->transform, transform),
                           shape->one_way);
    }
}

tbx_wall_range tbx_tile_cell_walls(tbx_file_cache *cache, tbx_tile *tile, uint32_t gid,
                                   tbx_affine transform) {
    tbx_tile_collision *collision = collision_of(cache, tile);
    uint32_t flips = gid / TBX_GID_FLIP_DIAGONAL;
    if (!collision->computed[flips]) {
        tbx_wall_parts *parts = &cache->tile_walls;
        size_t boxes = parts->boxes.count, shapes = parts->shapes.count;
        tbx_tile_add_walls(cache, tile, transform, parts);
        collision->by_flips[flips] =
            (tbx_wall_range){boxes, parts->boxes.count - boxes, shapes, parts->shapes.count - shapes};
        collision->computed[flips] = true;
    }
    return collision->by_flips[flips];
}
