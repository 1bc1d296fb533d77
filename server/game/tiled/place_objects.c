// Turns the objects of a layer into walls and objects of the game's kinds.
#include "game/tiled/art.h"
#include "game/tiled/collision.h"
#include "game/tiled/loader.h"

// The transforms into the world of an object's own shape, and of its tile's image.
typedef struct {
    tbx_affine outline, image;
} placement;

static placement locate(const tbx_layer_object *placed) {
    const tbx_tiled_object *object = &placed->object;
    tbx_affine world = tbx_layer_object_transform(placed);
    if (!object->tile) return (placement){world, world};
    tbx_tile_fit fit =
        tbx_tile_fit_to(object->tile, object->gid, object->outline.width, object->outline.height);
    return (placement){tbx_affine_then(tbx_affine_translation(fit.frame.left, fit.frame.top), world),
                       tbx_affine_then(fit.image, world)};
}

static void place_kind(tbx_map_loader *loader, const tbx_layer_object *placed) {
    const tbx_outline *outline = &placed->object.outline;
    tbx_affine transform = locate(placed).outline;
    tbx_kind_instance instance = {placed->layer, placed->object.tile, placed, placed->tags};
    if (tbx_outline_has_points(outline)) {
        tbx_map_point start =
            tbx_affine_apply(transform, outline->point_count ? outline->points[0] : (tbx_map_point){0, 0});
        instance.box = tbx_edges_between(start, start);
    } else {
        bool circle = outline->form == TBX_FORM_ELLIPSE && outline->width == outline->height;
        if (!tbx_affine_keeps_axes(transform) && !circle && tbx_outline_can_block(outline))
            tbx_report_warn(&placed->object.node, "it is rotated, and is approximated by the box around it");
        instance.box = tbx_outline_bounds(outline, transform);
    }
    tbx_instance_export(loader, &instance);
}

static tbx_wall_parts parts_of(tbx_map_loader *loader, const tbx_layer_object *placed, bool by_tile) {
    const tbx_tiled_object *object = &placed->object;
    placement where = locate(placed);
    tbx_wall_parts parts = {0};
    if (by_tile)
        tbx_tile_add_walls(&loader->cache, object->tile, where.image, &parts);
    else
        tbx_wall_parts_add(&parts, &object->node, &object->outline, where.outline, false);
    TBX_EACH (tbx_edges, box, &parts.boxes) box->one_way |= placed->tags.one_way == TBX_YES;
    TBX_EACH (tbx_map_shape, shape, &parts.shapes) shape->one_way |= placed->tags.one_way == TBX_YES;
    return parts;
}

static bool place_wall(tbx_map_loader *loader, const tbx_layer_object *placed) {
    const tbx_tiled_object *object = &placed->object;
    const tbx_dictionary *dictionary = &loader->cache.dictionary;
    if (placed->tags.solid == TBX_NO) return false;
    bool by_tile = object->tile && tbx_tile_has_shapes(&loader->cache, object->tile);
    if (!by_tile && placed->tags.solid != TBX_YES) return false;

    tbx_wall_parts parts = parts_of(loader, placed, by_tile);
    size_t count = parts.boxes.count + parts.shapes.count;
    bool one_box = count == 1 && parts.boxes.count == 1 && object->outline.form == TBX_FORM_RECTANGLE;
    bool named = object->name && !tbx_dictionary_is_wall(dictionary, object->name);
    if (one_box && (named || placed->tags.active)) {
        tbx_kind_instance instance = {placed->layer, object->tile, placed, placed->tags,
                                      parts.boxes.items[0]};
        instance.tags.kind = dictionary->wall;
        tbx_instance_export(loader, &instance);
    } else {
        if (placed->tags.active && count)
            tbx_report_warn(&object->node, "this wall stays as it is: only a rectangle can move or expire");
        if (loader->art && !object->tile) tbx_art_add_plain_walls(loader->art, placed, &parts);
        TBX_EACH (const tbx_edges, box, &parts.boxes) tbx_merger_add(&loader->walls, &object->node, *box);
        TBX_EACH (const tbx_map_shape, shape, &parts.shapes)
            tbx_wall_parts_export(&parts, &object->node, *shape, (tbx_map_point){0, 0},
                                  (tbx_map_point){0, 0});
    }
    tbx_wall_parts_free(&parts);
    return count > 0;
}

// A patrol path is usually drawn on the patrolling object's layer. It must not become an object of that kind.
static bool is_only_path(tbx_file_cache *cache, const tbx_layer_object *placed) {
    return placed->is_path &&
           !tbx_tags_of_words(&cache->dictionary, placed->object.class_name, NULL, &cache->report).kind;
}

bool tbx_layer_place_objects(tbx_map_loader *loader, const tbx_layer *layer) {
    bool used = false;
    for (size_t i = 0; i < layer->object_count && !loader->cache.report.failed; i++) {
        const tbx_layer_object *placed = &loader->objects.items[layer->first_object + i];
        size_t instances = loader->cache.report.map->objects.count;
        if (is_only_path(&loader->cache, placed)) {
            used = true;
        } else if (tbx_tags_have_kind(&loader->cache.dictionary, &placed->tags)) {
            place_kind(loader, placed);
            used = true;
        } else {
            used |= place_wall(loader, placed);
        }
        if (loader->art && loader->cache.report.map->objects.count == instances)
            tbx_art_add_scenery(loader->art, placed);
    }
    return used;
}
