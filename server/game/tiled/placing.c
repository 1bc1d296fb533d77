// Turns the objects of a layer into walls and objects of the game's kinds.
#include "game/tiled/collision.h"
#include "game/tiled/level.h"

// An object in the world: where its own shape goes, and where its tile's pixels go.
typedef struct {
    tbx_affine outline, image;
} placement;

static placement locate(const tbx_layer_object *placed) {
    const tbx_tiled_object *object = &placed->object;
    tbx_affine world = tbx_layer_object_transform(placed);
    if (!object->tile) return (placement){world, world};
    tbx_tile_fit fit =
        tbx_tile_fit_to(object->tile, object->gid, object->outline.width, object->outline.height);
    return (placement){tbx_affine_then(tbx_affine_shift(fit.frame.left, fit.frame.top), world),
                       tbx_affine_then(fit.image, world)};
}

static void place_kind(tbx_level *level, const tbx_layer_object *placed) {
    const tbx_outline *outline = &placed->object.outline;
    tbx_affine transform = locate(placed).outline;
    tbx_finding finding = {placed->layer, placed->object.tile, placed, placed->marks};
    if (tbx_outline_has_points(outline)) {
        tbx_map_point start =
            tbx_affine_apply(transform, outline->point_count ? outline->points[0] : (tbx_map_point){0, 0});
        finding.box = tbx_edges_between(start, start);
    } else {
        bool circle = outline->form == TBX_FORM_ELLIPSE && outline->width == outline->height;
        if (!tbx_affine_keeps_axes(transform) && !circle && tbx_outline_can_block(outline))
            tbx_report_warn(&placed->object.node, "it is rotated, and is approximated by the box around it");
        finding.box = tbx_outline_bounds(outline, transform);
    }
    tbx_finding_export(level, &finding);
}

// Returns whether the boxes are exact.
static bool cover(tbx_level *level, const tbx_layer_object *placed, bool by_tile, tbx_edges_list *boxes) {
    const tbx_tiled_object *object = &placed->object;
    placement where = locate(placed);
    bool exact = by_tile ? tbx_tile_cover(&level->library, object->tile, where.image, boxes)
                         : tbx_outline_cover(&object->node, &object->outline, where.outline, false, boxes);
    // A tile warns of its own shapes.
    if (!exact && !(by_tile && tbx_affine_keeps_axes(where.image)))
        tbx_report_warn(&object->node, "this sloped, round or rotated wall is approximated by boxes");
    TBX_EACH (tbx_edges, box, boxes) box->one_way |= placed->marks.one_way == TBX_YES;
    return exact;
}

static bool place_wall(tbx_level *level, const tbx_layer_object *placed) {
    const tbx_tiled_object *object = &placed->object;
    const tbx_words *words = &level->library.words;
    if (placed->marks.solid == TBX_NO) return false;
    bool by_tile = object->tile && tbx_tile_has_shapes(&level->library, object->tile);
    if (!by_tile && placed->marks.solid != TBX_YES) return false;

    tbx_edges_list boxes = {0};
    bool exact = cover(level, placed, by_tile, &boxes);
    bool one_box = exact && boxes.count == 1 && object->outline.form == TBX_FORM_RECTANGLE;
    bool named = object->name && !tbx_words_is_wall(words, object->name);
    if (one_box && (named || placed->marks.active)) {
        tbx_finding finding = {placed->layer, object->tile, placed, placed->marks, boxes.items[0]};
        finding.marks.kind = words->wall;
        tbx_finding_export(level, &finding);
    } else {
        if (placed->marks.active && boxes.count)
            tbx_report_warn(&object->node, "this wall stays as it is: only a rectangle can move or expire");
        TBX_EACH (const tbx_edges, box, &boxes) tbx_merger_add(&level->walls, &object->node, *box);
    }
    free(boxes.items);
    return boxes.count > 0;
}

// A patrol's line is usually drawn on the patroller's layer, and is not one more of its kind.
static bool is_only_route(tbx_library *library, const tbx_layer_object *placed) {
    return placed->is_route &&
           !tbx_marks_of_words(&library->words, placed->object.class_name, NULL, &library->report).kind;
}

bool tbx_layer_place_objects(tbx_level *level, const tbx_layer *layer) {
    bool used = false;
    for (size_t i = 0; i < layer->object_count && !level->library.report.failed; i++) {
        const tbx_layer_object *placed = &level->objects.items[layer->first_object + i];
        if (is_only_route(&level->library, placed)) {
            used = true;
        } else if (tbx_marks_pick_kind(&level->library.words, &placed->marks)) {
            place_kind(level, placed);
            used = true;
        } else {
            used |= place_wall(level, placed);
        }
    }
    return used;
}
