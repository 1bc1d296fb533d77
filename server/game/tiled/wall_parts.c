// Turns an outline into boxes or shapes.
#include "game/tiled/wall_parts.h"

enum {
    MAX_BOXED_POINTS = 4096, // cutting a polygon into boxes costs the square of its points
    PART_COST = 64,          // of an outline, a box or a shape's point, in TBX_BUDGET_SHAPE_STEPS
};

static bool is_same(tbx_map_point a, tbx_map_point b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_rectilinear(const tbx_map_points *points) {
    const tbx_map_point *at = points->items;
    for (size_t i = 1; i < points->count; i++)
        if (at[i - 1].x != at[i].x && at[i - 1].y != at[i].y) return false;
    return true;
}

static void cut_line(const tbx_map_points *points, tbx_edges_list *boxes) {
    const tbx_map_point *at = points->items;
    for (size_t i = 1; i < points->count; i++)
        if (!is_same(at[i - 1], at[i])) TBX_PUSH(boxes, tbx_edges_between(at[i - 1], at[i]));
}

static int by_value(const void *a, const void *b) {
    return TBX_ORDER(*(const double *)a, *(const double *)b);
}

// Fills a column that has no point inside it.
static void cut_column(const tbx_map_points *points, double left, double right, tbx_edges_list *boxes) {
    TBX_ARRAY(double) heights = {0};
    for (size_t i = 1; i < points->count; i++) {
        tbx_map_point a = points->items[i - 1], b = points->items[i];
        if ((a.x <= left && b.x >= right) || (b.x <= left && a.x >= right)) TBX_PUSH(&heights, a.y);
    }
    TBX_SORT(&heights, by_value);
    for (size_t i = 1; i < heights.count; i += 2)
        TBX_PUSH(boxes, (tbx_edges){left, heights.items[i - 1], right, heights.items[i]});
    free(heights.items);
}

// Cuts into columns, not rows, so that the top of each box is a surface, as a one-way wall needs.
static void cut_polygon(const tbx_map_points *points, tbx_edges_list *boxes) {
    double *cuts = tbx_alloc(points->count, sizeof *cuts);
    for (size_t i = 0; i < points->count; i++) cuts[i] = points->items[i].x;
    qsort(cuts, points->count, sizeof *cuts, by_value);
    if (cuts[0] == cuts[points->count - 1]) cut_line(points, boxes);
    for (size_t i = 1; i < points->count; i++)
        if (cuts[i - 1] != cuts[i]) cut_column(points, cuts[i - 1], cuts[i], boxes);
    free(cuts);
}

static void add_boxes(tbx_edges_list *boxes, const tbx_node *at, const tbx_map_points *points,
                      tbx_map_shape shape) {
    size_t first = boxes->count;
    uint64_t sides = points->count - 1;
    if (!shape.closed || sides < 3)
        cut_line(points, boxes);
    else if (tbx_report_spend(at, TBX_BUDGET_SHAPE_STEPS, sides * sides))
        cut_polygon(points, boxes);
    for (size_t i = first; i < boxes->count; i++) boxes->items[i].one_way = shape.one_way;
    tbx_report_spend(at, TBX_BUDGET_SHAPE_STEPS, (uint64_t)(boxes->count - first) * PART_COST);
}

// Leaves out repeated points.
static void add_shape(tbx_wall_parts *parts, const tbx_node *at, const tbx_map_point *points, size_t count,
                      tbx_map_shape shape) {
    if (!tbx_report_spend(at, TBX_BUDGET_SHAPE_STEPS, (uint64_t)count * PART_COST)) return;
    while (shape.closed && count > 1 && is_same(points[count - 1], points[0])) count--;
    shape.first = (uint32_t)parts->points.count;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !is_same(points[i - 1], points[i])) TBX_PUSH(&parts->points, points[i]);
    shape.count = (uint32_t)parts->points.count - shape.first;
    shape.closed &= shape.count > 2;
    if (shape.closed && shape.count > 3) shape.source = tbx_report_keep_location(at);
    TBX_PUSH(&parts->shapes, shape);
}

// A round outline with too many points for one polygon becomes four, which meet at its centre.
static void add_quarters(tbx_wall_parts *parts, const tbx_node *at, const tbx_map_points *points,
                         tbx_map_shape shape) {
    const tbx_map_point *rim = points->items;
    size_t each = points->count / 4;
    tbx_map_point quarter[TBX_MAX_SHAPE_POINTS] = {
        {(rim[0].x + rim[2 * each].x) / 2, (rim[0].y + rim[2 * each].y) / 2}};
    for (size_t corner = 0; corner < 4; corner++) {
        for (size_t i = 0; i <= each; i++) quarter[1 + i] = rim[corner * each + i];
        add_shape(parts, at, quarter, each + 2, shape);
    }
}

void tbx_wall_parts_add(tbx_wall_parts *parts, const tbx_node *at, const tbx_outline *outline,
                        tbx_affine transform, bool one_way) {
    bool drawn = tbx_outline_has_points(outline);
    if (!tbx_outline_can_block(outline) ||
        !tbx_report_spend(at, TBX_BUDGET_SHAPE_STEPS, PART_COST + (drawn ? outline->point_count : 0)))
        return;

    tbx_map_points points = {0};
    tbx_outline_trace(outline, transform, &points);
    tbx_map_shape shape = {.closed = outline->form != TBX_FORM_POLYLINE, .one_way = one_way};
    if (is_rectilinear(&points) && (!shape.closed || points.count - 1 <= MAX_BOXED_POINTS))
        add_boxes(&parts->boxes, at, &points, shape);
    else if (!drawn && points.count - 1 > TBX_MAX_SHAPE_POINTS)
        add_quarters(parts, at, &points, shape);
    else
        add_shape(parts, at, points.items, points.count, shape);
    free(points.items);
}

void tbx_wall_parts_free(tbx_wall_parts *parts) {
    free(parts->boxes.items);
    free(parts->shapes.items);
    free(parts->points.items);
}

void tbx_wall_parts_export(const tbx_wall_parts *parts, const tbx_node *at, tbx_map_shape shape,
                           tbx_map_point cell, tbx_map_point offset) {
    tbx_map *map = at->report->map;
    if (!tbx_report_spend(at, TBX_BUDGET_SHAPE_POINTS, shape.count)) return;
    const tbx_map_point *points = &parts->points.items[shape.first];
    shape.first = (uint32_t)map->points.count;
    TBX_PUSH(&map->shapes, shape);
    for (size_t i = 0; i < shape.count; i++) {
        // The offset is added last, so that neighbouring cells round a shared point alike.
        tbx_map_point point = {points[i].x + cell.x + offset.x, points[i].y + cell.y + offset.y};
        if (!tbx_edges_in_range(tbx_edges_between(point, point)))
            tbx_report_fail(at, "a wall is past the limit of %d px from the origin", TBX_MAX_MAP_PX);
        TBX_PUSH(&map->points, point);
    }
}
