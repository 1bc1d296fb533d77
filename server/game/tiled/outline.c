// Traces a shape as points, and finds the box around it.
#include "game/tiled/outline.h"

#include <math.h>

#define GRAIN_PX 0.0625  // of the box around a rotated shape
#define MAX_STRAY_PX 0.4 // between a curve and the sides that stand for it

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

// Not hypot, whose last digit varies between C libraries.
static double length(double x, double y) {
    return sqrt(x * x + y * y);
}

// A chord across an angle t strays at most r * t * t / 8 from its arc, where r is the longest radius.
static int sides_per_arc(double rx, double ry, tbx_affine transform) {
    double xx = transform.xx * rx, yx = transform.yx * rx, xy = transform.xy * ry, yy = transform.yy * ry;
    double longest = (length(xx + yy, yx - xy) + length(xx - yy, yx + xy)) / 2;
    double sides = ceil(1.5708 * sqrt(longest / (8 * MAX_STRAY_PX)));
    return (int)fmin(fmax(sides, 2), TBX_MAX_SHAPE_POINTS - 3);
}

// Rectangles, capsules and ellipses differ only in the radii of their corners.
static void trace_rounded(const tbx_outline *outline, tbx_affine transform, tbx_map_points *points) {
    tbx_edges box =
        tbx_edges_between((tbx_map_point){0, 0}, (tbx_map_point){outline->width, outline->height});
    double rx = fabs(outline->width) / 2, ry = fabs(outline->height) / 2;
    if (outline->form == TBX_FORM_CAPSULE) rx = ry = fmin(rx, ry);
    if (outline->form == TBX_FORM_RECTANGLE || rx == 0 || ry == 0) rx = ry = 0;
    const tbx_map_point centres[] = {{box.right - rx, box.bottom - ry},
                                     {box.left + rx, box.bottom - ry},
                                     {box.left + rx, box.top + ry},
                                     {box.right - rx, box.top + ry}};
    int sides = sides_per_arc(rx, ry, transform);
    for (int corner = 0; corner < 4; corner++) {
        for (int i = 0; i <= (rx > 0 ? sides : 0); i++) {
            tbx_affine turn = tbx_affine_rotation(90.0 * corner + 90.0 * i / sides);
            TBX_PUSH(points,
                     (tbx_map_point){centres[corner].x + rx * turn.xx, centres[corner].y + ry * turn.yx});
        }
    }
}

void tbx_outline_trace(const tbx_outline *outline, tbx_affine transform, tbx_map_points *points) {
    if (tbx_outline_has_points(outline)) {
        for (size_t i = 0; i < outline->point_count; i++) TBX_PUSH(points, outline->points[i]);
    } else {
        trace_rounded(outline, transform, points);
    }
    if (outline->form != TBX_FORM_POLYLINE && points->count) TBX_PUSH(points, points->items[0]);
    TBX_EACH (tbx_map_point, point, points) *point = tbx_affine_apply(transform, *point);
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
    double width = snap(ellipse ? length(xx, xy) : xx + xy);
    double height = snap(ellipse ? length(yx, yy) : yx + yy);
    double left = snap(centre.x - width / 2), top = snap(centre.y - height / 2);
    return (tbx_edges){left, top, left + width, top + height};
}
