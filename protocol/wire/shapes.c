// Each point is sent as its offset from the one before, in the largest unit that divides all of a message's
// numbers. That is exact, and a point of a tile takes about two bytes.
#include "wire/shapes.h"

#include "motion/polygon.h"

enum { SHAPE_ONE_WAY = 1, SHAPE_HIDDEN = 2, SHAPE_CLOSED = 4, POINTS_A_MESSAGE = TBX_MAX_POLYGON_POINTS };

void tbx_put_boxes_first(tbx_solids *walls) {
    if (walls->polygons.count == 0) return;
    size_t count = walls->count;
    tbx_solid *mixed = tbx_clone(walls->items, count * sizeof *mixed);
    walls->count = 0;
    tbx_grid_free(&walls->grid);
    for (int in_polygon = 0; in_polygon < 2; in_polygon++)
        for (const tbx_solid *wall = mixed; wall < mixed + count; wall++)
            if (wall->in_polygon == in_polygon) tbx_solids_add(walls, *wall);
    free(mixed);
}

size_t tbx_box_count(const tbx_solids *walls) {
    size_t low = 0, high = walls->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (walls->items[middle].in_polygon)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static tbx_fixed unit_of(const tbx_vec *points, size_t count) {
    tbx_fixed unit = 0;
    for (const tbx_vec *point = points; point < points + count; point++)
        unit = common_divisor(tbx_abs(point->y), common_divisor(tbx_abs(point->x), unit));
    return tbx_max(unit, 1);
}

tbx_control tbx_write_shapes(tbx_writer *writer, const tbx_solids *walls, size_t *next) {
    const tbx_polygon *first = walls->polygons.items + *next, *end = first;
    size_t points = 0;
    for (; *next < walls->polygons.count && points + end->count <= POINTS_A_MESSAGE; ++*next, end++)
        points += end->count;
    const tbx_vec *point = walls->points.items + first->first;
    tbx_fixed unit = unit_of(point, points);
    tbx_vec last = {{0, 0}};
    tbx_write_array(writer, 2 * ((size_t)(end - first) + points));
    for (const tbx_polygon *polygon = first; polygon < end; polygon++) {
        tbx_write_int(writer, polygon->one_way * SHAPE_ONE_WAY | polygon->hidden * SHAPE_HIDDEN |
                                  polygon->closed * SHAPE_CLOSED);
        tbx_write_int(writer, polygon->count);
        for (size_t left = polygon->count; left > 0; left--, last = *point++) {
            tbx_write_int(writer, (point->x - last.x) / unit);
            tbx_write_int(writer, (point->y - last.y) / unit);
        }
    }
    return (tbx_control){TBX_MSG_SHAPES, .unit = unit, .items = tbx_written(writer)};
}

static tbx_vec read_point(tbx_reader *reader, tbx_vec point, tbx_fixed unit) {
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        point.on[axis] += unit * tbx_read_int(reader, (-TBX_MAX_PLACE - point.on[axis]) / unit,
                                              (TBX_MAX_PLACE - point.on[axis]) / unit);
    return point;
}

bool tbx_read_shapes(const tbx_control *message, tbx_solids *walls) {
    if (message->unit < 1) return false;
    tbx_reader reader = tbx_reader_of(message->items);
    tbx_vec points[TBX_MAX_POLYGON_POINTS], last = {{0, 0}};
    int64_t room = POINTS_A_MESSAGE; // which bounds the work that one message can cause
    for (int64_t pairs = (int64_t)tbx_read_array(&reader) / 2; pairs > 0;) {
        int64_t flags = tbx_read_int(&reader, 0, INT32_MAX),
                count = tbx_read_int(&reader, 2, tbx_min(pairs - 1, room));
        for (int64_t index = 0; index < count; index++)
            points[index] = last = read_point(&reader, last, message->unit);
        tbx_polygon polygon = {.count = (uint32_t)count,
                               .closed = flags & SHAPE_CLOSED,
                               .one_way = flags & SHAPE_ONE_WAY,
                               .hidden = flags & SHAPE_HIDDEN};
        if (reader.failed || tbx_solids_add_polygon(walls, points, polygon) != TBX_POLYGON_ADDED ||
            walls->count > TBX_MAX_WALLS_SENT)
            return false;
        pairs -= 1 + count;
        room -= count;
    }
    return tbx_reader_done(&reader);
}
