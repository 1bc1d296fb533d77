// Reads a tile's collision shapes when it is first placed: a shape may use a template, which may in turn
// use this tileset.
#include "game/tiled/collision.h"

#include "game/tiled/object.h"
#include "game/tiled/properties.h"

typedef struct {
    tbx_outline outline;
    tbx_affine transform;
    bool one_way;
} tile_shape;

typedef struct tbx_tile_collision {
    tbx_marks marks;
    tile_shape *shapes;
    size_t shape_count;
    tbx_tile_box_range by_flips[8];
    bool covered[8], warned;
} tbx_tile_collision;

static void read_shapes(tbx_library *library, const tbx_tile *tile, tbx_tile_collision *collision) {
    tbx_node group = tbx_node_part(&tile->node, tbx_node_get(&tile->node, "objectgroup"));
    tbx_marks outer = tbx_marks_over((tbx_marks){.solid = TBX_YES},
                                     tbx_marks_of_properties(&library->words, tbx_properties_read(&group)));
    json_t *list = tbx_node_list(&group, "objects");
    collision->shapes = tbx_library_alloc(library, json_array_size(list), sizeof *collision->shapes);
    for (size_t i = 0; i < json_array_size(list); i++) {
        tbx_node node = tbx_node_part(&group, json_array_get(list, i));
        tbx_tiled_object object = tbx_tiled_object_read(library, &node, NULL);
        tbx_marks marks = tbx_marks_over(outer, tbx_tiled_object_marks(library, &object));
        if (marks.solid == TBX_NO || tbx_marks_pick_kind(&library->words, &marks)) continue;
        if (object.gid || !tbx_outline_can_block(&object.outline)) continue;
        collision->shapes[collision->shape_count++] =
            (tile_shape){object.outline, tbx_tiled_object_transform(&object), marks.one_way == TBX_YES};
    }
}

static tbx_tile_collision *collision_of(tbx_library *library, tbx_tile *tile) {
    if (tile->collision) return tile->collision;
    tbx_tile_collision *collision = tbx_library_alloc(library, 1, sizeof *collision);
    collision->marks = tbx_marks_over(
        tbx_marks_of_words(&library->words, tile->class_name, NULL, &library->report), tile->property_marks);
    read_shapes(library, tile, collision);
    tile->collision = collision;
    return collision;
}

tbx_marks tbx_tile_marks(tbx_library *library, tbx_tile *tile) {
    return collision_of(library, tile)->marks;
}

bool tbx_tile_has_shapes(tbx_library *library, tbx_tile *tile) {
    return collision_of(library, tile)->shape_count > 0;
}

bool tbx_tile_cover(tbx_library *library, tbx_tile *tile, tbx_affine transform, tbx_edges_list *boxes) {
    tbx_tile_collision *collision = collision_of(library, tile);
    bool exact = true;
    for (size_t i = 0; i < collision->shape_count && !library->report.failed; i++) {
        const tile_shape *shape = &collision->shapes[i];
        exact &= tbx_outline_cover(&tile->node, &shape->outline, tbx_affine_then(shape->transform, transform),
                                   shape->one_way, boxes);
    }
    // Where the placing turns it, the tile is not at fault.
    if (!exact && !collision->warned && tbx_affine_keeps_axes(transform)) {
        tbx_report_warn(&tile->node, "its sloped, round or rotated collision shape is approximated by boxes");
        collision->warned = true;
    }
    return exact;
}

tbx_tile_box_range tbx_tile_cover_cell(tbx_library *library, tbx_tile *tile, uint32_t gid,
                                       tbx_affine transform) {
    tbx_tile_collision *collision = collision_of(library, tile);
    uint32_t flips = gid / TBX_GID_FLIP_DIAGONAL;
    if (!collision->covered[flips]) {
        size_t first = library->tile_boxes.count;
        tbx_tile_cover(library, tile, transform, &library->tile_boxes);
        collision->by_flips[flips] = (tbx_tile_box_range){first, library->tile_boxes.count - first};
        collision->covered[flips] = true;
    }
    return collision->by_flips[flips];
}
