// Covers a shape with boxes: exactly where its sides are axis-aligned, and as a staircase elsewhere.
#include "game/tiled/outline.h"

#include <math.h>

enum {
    MAX_POINTS = 4096,
    FINEST_STEP_PX = 2,
    MAX_STEPS = 64, // for each shape, plus one for each of its points
    SIDES_PER_QUARTER = 8,
    BOX_COST = 64, // in TBX_BUDGET_SHAPE_STEPS
};

#define GRAIN_PX 0.0625

typedef TBX_ARRAY(tbx_map_point) point_list;

// A polygon's side, from left to right, with its height in the middle of the column being filled.
typedef struct {
    tbx_map_point from, to;
    double middle_y;
} side;

typedef TBX_ARRAY(side) side_list;

static double snap(double px) {
    return round(px / GRAIN_PX) * GRAIN_PX;
}

bool tbx_outline_has_points(const tbx_outline *outline) {
    return outline->form == TBX_FORM_POLYGON || outline->form == TBX_FORM_POLYLINE;
}

bool tbx_outline_can_block(const tbx_outline *outline) {
    if (tbx_outline_has_points(outline)) return outline->point_count > 1;
    if (outline->form == TBX_FORM_POINT || outline->form == TBX_FORM_TEXT) return false;
    return outline->width != 0 || outline->height != 0;
}

// Rectangles, capsules and ellipses differ only in the radii of their corners.
static void trace_rounded(const tbx_outline *outline, point_list *points) {
    tbx_edges box =
        tbx_edges_between((tbx_map_point){0, 0}, (tbx_map_point){outline->width, outline->height});
    double rx = fabs(outline->width) / 2, ry = fabs(outline->height) / 2;
    if (outline->form == TBX_FORM_CAPSULE) rx = ry = fmin(rx, ry);
    if (outline->form == TBX_FORM_RECTANGLE) rx = ry = 0;
    const tbx_map_point centres[] = {{box.right - rx, box.bottom - ry},
                                     {box.left + rx, box.bottom - ry},
                                     {box.left + rx, box.top + ry},
                                     {box.right - rx, box.top + ry}};
    for (int corner = 0; corner < 4; corner++) {
        for (int i = 0; i <= (rx > 0 ? SIDES_PER_QUARTER : 0); i++) {
            tbx_affine turn = tbx_affine_rotation(90.0 * corner + 90.0 * i / SIDES_PER_QUARTER);
            TBX_PUSH(points,
                     (tbx_map_point){centres[corner].x + rx * turn.xx, centres[corner].y + ry * turn.yx});
        }
    }
}

// A closed shape ends with its first point again.
static void trace(const tbx_outline *outline, tbx_affine transform, point_list *points) {
    if (tbx_outline_has_points(outline)) {
        for (size_t i = 0; i < outline->point_count; i++) TBX_PUSH(points, outline->points[i]);
    } else {
        trace_rounded(outline, points);
    }
    if (outline->form != TBX_FORM_POLYLINE && points->count) TBX_PUSH(points, points->items[0]);
    TBX_EACH (tbx_map_point, point, points) *point = tbx_affine_apply(transform, *point);
}

// The greatest distance between a segment and the edge of its bounding box.
static double slant(tbx_map_point a, tbx_map_point b) {
    return fmin(fabs(b.x - a.x), fabs(b.y - a.y));
}

static double total_slant(const point_list *points) {
    double total = 0;
    for (size_t i = 1; i < points->count; i++) total += slant(points->items[i - 1], points->items[i]);
    return total;
}

static void cover_segment(tbx_map_point a, tbx_map_point b, double step_px, tbx_edges_list *boxes) {
    if (a.x == b.x && a.y == b.y) return;
    int steps = (int)ceil(slant(a, b) / step_px);
    tbx_map_point from = a;
    for (int i = 1; i < steps; i++) {
        tbx_map_point to = {snap(a.x + (b.x - a.x) * i / steps), snap(a.y + (b.y - a.y) * i / steps)};
        // Extend each box slightly, so that it shares an edge with the next and not just a corner.
        TBX_PUSH(boxes, tbx_edges_between(from, (tbx_map_point){to.x + copysign(GRAIN_PX, b.x - a.x), to.y}));
        from = to;
    }
    TBX_PUSH(boxes, tbx_edges_between(from, b));
}

static void cover_line(const point_list *points, tbx_edges_list *boxes) {
    double step_px = fmax(FINEST_STEP_PX, total_slant(points) / MAX_STEPS);
    for (size_t i = 1; i < points->count; i++)
        cover_segment(points->items[i - 1], points->items[i], step_px, boxes);
}

static double y_at(const side *line, double x) {
    return line->from.y + (line->to.y - line->from.y) * (x - line->from.x) / (line->to.x - line->from.x);
}

static int by_height(const void *first, const void *second) {
    const side *a = first, *b = second;
    if (a->middle_y != b->middle_y) return TBX_ORDER(a->middle_y, b->middle_y);
    if (a->from.y != b->from.y) return TBX_ORDER(a->from.y, b->from.y);
    return TBX_ORDER(a->to.y, b->to.y);
}

static int by_x(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_map_point *)a)->x, ((const tbx_map_point *)b)->x);
}

// Finds the sides that cross a column, clipped to it and sorted from the top. The column contains no vertex.
static void find_sides(const point_list *points, double left, double right, side_list *sides) {
    sides->count = 0;
    for (size_t i = 1; i < points->count; i++) {
        tbx_map_point a = points->items[i - 1], b = points->items[i];
        side whole = a.x < b.x ? (side){a, b} : (side){b, a};
        if (whole.from.x > left || whole.to.x < right) continue;
        side part = {{left, y_at(&whole, left)}, {right, y_at(&whole, right)}};
        part.middle_y = (part.from.y + part.to.y) / 2;
        TBX_PUSH(sides, part);
    }
    TBX_SORT(sides, by_height);
}

// Fills what lies between two sides of one column.
static void cover_band(const side *upper, const side *lower, double step_px, tbx_edges_list *boxes) {
    double start = upper->from.x, width = upper->to.x - start, left = start;
    double stray = fmax(slant(upper->from, upper->to), slant(lower->from, lower->to));
    int steps = (int)ceil(stray / step_px);
    if (steps == 0) TBX_PUSH(boxes, tbx_edges_between(upper->from, lower->to));
    for (int i = 1; i <= steps; i++) {
        double right = snap(start + width * i / steps);
        tbx_edges box = tbx_edges_union(tbx_edges_between((tbx_map_point){left, y_at(upper, left)},
                                                          (tbx_map_point){right, y_at(upper, right)}),
                                        tbx_edges_between((tbx_map_point){left, y_at(lower, left)},
                                                          (tbx_map_point){right, y_at(lower, right)}));
        box.top = floor(box.top / GRAIN_PX) * GRAIN_PX;
        box.bottom = ceil(box.bottom / GRAIN_PX) * GRAIN_PX;
        TBX_PUSH(boxes, box);
        left = right;
    }
}

// Fills by columns, not rows, so that the top of each box is a surface, as a one-way wall needs.
static void cover_polygon(const point_list *points, tbx_edges_list *boxes) {
    tbx_map_point *cuts = tbx_clone(points->items, points->count * sizeof *cuts);
    qsort(cuts, points->count, sizeof *cuts, by_x);
    double width = cuts[points->count - 1].x - cuts[0].x;
    double step_px = fmax(FINEST_STEP_PX, width / MAX_STEPS);
    if (width == 0) cover_line(points, boxes);

    side_list sides = {0};
    for (size_t i = 1; i < points->count; i++) {
        if (cuts[i - 1].x == cuts[i].x) continue;
        find_sides(points, cuts[i - 1].x, cuts[i].x, &sides);
        for (size_t j = 1; j < sides.count; j += 2)
            cover_band(&sides.items[j - 1], &sides.items[j], step_px, boxes);
    }
    free(sides.items);
    free(cuts);
}

bool tbx_outline_cover(const tbx_node *at, const tbx_outline *outline, tbx_affine transform, bool one_way,
                       tbx_edges_list *boxes) {
    if (!tbx_outline_can_block(outline)) return true;
    uint64_t count = tbx_outline_has_points(outline) ? outline->point_count : 0;
    if (count > MAX_POINTS) tbx_report_fail(at, "a wall is past the limit of 4,096 points");
    uint64_t cost = BOX_COST + count * (outline->form == TBX_FORM_POLYGON ? count : 1);
    if (!tbx_report_spend(at, TBX_BUDGET_SHAPE_STEPS, cost)) return true;

    point_list points = {0};
    trace(outline, transform, &points);
    bool exact = total_slant(&points) == 0;
    TBX_EACH (tbx_map_point, point, &points)
        if (!exact) *point = (tbx_map_point){snap(point->x), snap(point->y)};

    size_t first = boxes->count;
    if (outline->form == TBX_FORM_POLYLINE || points.count < 4) {
        cover_line(&points, boxes);
    } else {
        cover_polygon(&points, boxes);
    }
    for (size_t i = first; i < boxes->count; i++) boxes->items[i].one_way = one_way;
    free(points.items);
    tbx_report_spend(at, TBX_BUDGET_SHAPE_STEPS, (uint64_t)(boxes->count - first) * BOX_COST);
    return exact;
}

tbx_edges tbx_outline_bounds(const tbx_outline *outline, tbx_affine transform) {
    tbx_map_point size = {outline->width, outline->height};
    if (tbx_affine_keeps_axes(transform))
        return tbx_edges_between((tbx_map_point){transform.dx, transform.dy},
                                 tbx_affine_apply(transform, size));

    tbx_map_point centre = tbx_affine_apply(transform, (tbx_map_point){size.x / 2, size.y / 2});
    double xx = fabs(transform.xx * size.x), xy = fabs(transform.xy * size.y);
    double yx = fabs(transform.yx * size.x), yy = fabs(transform.yy * size.y);
    bool ellipse = outline->form == TBX_FORM_ELLIPSE;
    double width = snap(ellipse ? sqrt(xx * xx + xy * xy) : xx + xy);
    double height = snap(ellipse ? sqrt(yx * yx + yy * yy) : yx + yy);
    double left = snap(centre.x - width / 2), top = snap(centre.y - height / 2);
    return (tbx_edges){left, top, left + width, top + height};
}
