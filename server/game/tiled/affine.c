// Transforms and boxes, without libm's trigonometry.
#include "game/tiled/affine.h"

#include <math.h>

tbx_affine tbx_affine_translation(double x, double y) {
    return (tbx_affine){.xx = 1, .yy = 1, .dx = x, .dy = y};
}

tbx_affine tbx_affine_rotation(double clockwise_degrees) {
    double quarters = floor(clockwise_degrees / 90);
    double radians = (clockwise_degrees - quarters * 90) * (3.14159265358979323846 / 180);

    // Taylor's series, which is exact at zero and so at every right angle.
    double cosine = 1, sine = 1;
    for (int n = 24; n > 0; n -= 2) {
        cosine = 1 - cosine * radians * radians / (n * (n - 1));
        sine = 1 - sine * radians * radians / (n * (n + 1));
    }
    sine *= radians;
    for (int64_t left = ((int64_t)quarters % 4 + 4) % 4; left > 0; left--) {
        double turned = -sine;
        sine = cosine;
        cosine = turned;
    }
    return (tbx_affine){.xx = cosine, .xy = -sine, .yx = sine, .yy = cosine};
}

tbx_map_point tbx_affine_apply(tbx_affine transform, tbx_map_point point) {
    return (tbx_map_point){transform.xx * point.x + transform.xy * point.y + transform.dx,
                           transform.yx * point.x + transform.yy * point.y + transform.dy};
}

tbx_affine tbx_affine_then(tbx_affine first, tbx_affine second) {
    tbx_map_point origin = tbx_affine_apply(second, (tbx_map_point){first.dx, first.dy});
    return (tbx_affine){.xx = second.xx * first.xx + second.xy * first.yx,
                        .xy = second.xx * first.xy + second.xy * first.yy,
                        .yx = second.yx * first.xx + second.yy * first.yx,
                        .yy = second.yx * first.xy + second.yy * first.yy,
                        .dx = origin.x,
                        .dy = origin.y};
}

bool tbx_affine_keeps_axes(tbx_affine transform) {
    return (transform.xy == 0 && transform.yx == 0) || (transform.xx == 0 && transform.yy == 0);
}

tbx_edges tbx_edges_between(tbx_map_point a, tbx_map_point b) {
    return (tbx_edges){fmin(a.x, b.x), fmin(a.y, b.y), fmax(a.x, b.x), fmax(a.y, b.y)};
}

tbx_edges tbx_edges_union(tbx_edges a, tbx_edges b) {
    return (tbx_edges){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                       fmax(a.bottom, b.bottom), a.one_way};
}

tbx_edges tbx_edges_translate(tbx_edges box, double x, double y) {
    return (tbx_edges){box.left + x, box.top + y, box.right + x, box.bottom + y, box.one_way};
}

bool tbx_edges_in_range(tbx_edges box) {
    return box.left >= -TBX_MAX_MAP_PX && box.top >= -TBX_MAX_MAP_PX && box.right <= TBX_MAX_MAP_PX &&
           box.bottom <= TBX_MAX_MAP_PX;
}

tbx_map_rect tbx_edges_rect(tbx_edges box) {
    // Adding zero turns -0 into 0.
    return (tbx_map_rect){box.left + 0.0, box.top + 0.0, box.right - box.left + 0.0,
                          box.bottom - box.top + 0.0};
}
