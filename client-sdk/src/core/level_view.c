#include "core/level_view.h"

#include "core/client.h"
#include "wire/shapes.h"
#include "wire/stairs.h"

void tbx_level_view_free(tbx_level_view *view) {
    free(view->walls.items);
    free(view->shapes.items);
    free(view->coordinates.items);
    *view = (tbx_level_view){0};
}

static tbx_wall_info wall_info_of(tbx_solid wall) {
    tbx_vec at = wall.box.min, size = tbx_sub(wall.box.max, at);
    return (tbx_wall_info){tbx_to_px(at.x),   tbx_to_px(at.y), tbx_to_px(size.x),
                           tbx_to_px(size.y), wall.one_way,    !wall.hidden};
}

const tbx_wall_info *tbx_client_wall(tbx_client *client, size_t index) {
    if (!client->setup) return NULL;
    const tbx_solids *walls = &client->setup->walls;
    tbx_level_view *view = &client->setup->readable;
    if (view->walls.count == 0)
        for (tbx_stairs stairs = {tbx_stairs_step_size(walls)}; stairs.wall < walls->count;)
            TBX_PUSH(&view->walls, wall_info_of(tbx_stairs_next(&stairs, walls)));
    return index < view->walls.count ? &view->walls.items[index] : NULL;
}

static tbx_shape_info shape_info_of(tbx_shape_kind type, tbx_solid around) {
    tbx_wall_info wall = wall_info_of(around);
    return (tbx_shape_info){type, wall.x, wall.y, wall.w, wall.h, wall.one_way, wall.visible};
}

// `coordinates` is already reserved, so pointers to earlier lists stay valid.
static void add_points(tbx_level_view *view, tbx_points *list, const tbx_vec *points, size_t count) {
    if (list->count == 0) list->xy = view->coordinates.items + view->coordinates.count;
    list->count += count;
    for (const tbx_vec *point = points; point < points + count; point++)
        for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
            view->coordinates.items[view->coordinates.count++] = tbx_to_px(point->on[axis]);
}

static void add_triangles(tbx_level_view *view, tbx_points *list, const tbx_trapezoid *piece, tbx_box box) {
    const tbx_trapezoid whole = {{box.min, tbx_xy(box.max.x, box.min.y)},
                                 {tbx_xy(box.min.x, box.max.y), box.max}};
    const tbx_vec *top = (piece ? piece : &whole)->top, *bottom = (piece ? piece : &whole)->bottom;
    if (top[0].x == top[1].x) return;
    if (top[0].y < bottom[0].y) add_points(view, list, (tbx_vec[]){top[0], top[1], bottom[0]}, 3);
    if (top[1].y < bottom[1].y) add_points(view, list, (tbx_vec[]){top[1], bottom[1], bottom[0]}, 3);
}

static void add_polygon(tbx_level_view *view, const tbx_solids *walls, const tbx_polygon *polygon,
                        const tbx_solid *pieces) {
    const tbx_vec *points = walls->points.items + polygon->first;
    tbx_solid around = {{points[0], points[0]}, .one_way = polygon->one_way, .hidden = polygon->hidden};
    for (const tbx_vec *point = points; point < points + polygon->count; point++)
        around.box = tbx_box_around(around.box, (tbx_box){*point, *point});
    tbx_shape_info shape = shape_info_of(polygon->closed ? TBX_SHAPE_POLYGON : TBX_SHAPE_POLYLINE, around);
    add_points(view, &shape.points, points, polygon->count);
    for (const tbx_solid *piece = pieces; piece < pieces + polygon->pieces; piece++)
        add_triangles(view, &shape.triangles, tbx_trapezoid_of(walls, piece), piece->box);
    TBX_PUSH(&view->shapes, shape);
}

static void list_shapes(tbx_level_view *view, const tbx_solids *walls) {
    size_t boxes = tbx_box_count(walls);
    TBX_RESERVE(&view->shapes, boxes + walls->polygons.count);
    TBX_RESERVE(&view->coordinates, 2 * (walls->points.count + 6 * (walls->count - boxes)));
    const tbx_solid *wall = walls->items;
    for (; wall < walls->items + boxes; wall++)
        TBX_PUSH(&view->shapes, shape_info_of(wall->round ? TBX_SHAPE_CIRCLE : TBX_SHAPE_BOX, *wall));
    TBX_EACH (const tbx_polygon, polygon, &walls->polygons) {
        add_polygon(view, walls, polygon, wall);
        wall += polygon->pieces;
    }
}

const tbx_shape_info *tbx_client_shape(tbx_client *client, size_t index) {
    if (!client->setup || client->setup->walls.count == 0) return NULL;
    tbx_level_view *view = &client->setup->readable;
    if (view->shapes.count == 0) list_shapes(view, &client->setup->walls);
    return index < view->shapes.count ? &view->shapes.items[index] : NULL;
}

uint32_t tbx_client_level_version(const tbx_client *client) {
    return client->setup ? (uint32_t)client->setup->epoch : 0;
}
