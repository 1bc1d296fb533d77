#include "wire/stairs.h"

#include "motion/polygon.h"
#include "motion/wide.h"
#include "wire/protocol.h"

#define FINEST_STEP (2 * TBX_PX)

// A gentle slope has long steps and a steep one tall steps, since either is close to the surface.
static int64_t step_count(const tbx_trapezoid *piece, tbx_fixed size) {
    tbx_vec top = tbx_sub(piece->top[1], piece->top[0]);
    tbx_fixed rise = tbx_max(tbx_abs(top.y), tbx_abs(piece->bottom[1].y - piece->bottom[0].y));
    return tbx_max((tbx_min(rise, top.x) + size - 1) / size, 1);
}

static bool steps_fit(const tbx_solids *walls, tbx_fixed size) {
    int64_t room = tbx_clamp(TBX_MAX_WALLS_SENT - (int64_t)walls->count, 0, TBX_MAX_EXTRA_STEPS);
    TBX_EACH (const tbx_trapezoid, piece, &walls->trapezoids) {
        room -= step_count(piece, size) - 1;
        if (room < 0) return false;
    }
    return true;
}

tbx_fixed tbx_stairs_step_size(const tbx_solids *walls) {
    tbx_fixed size = FINEST_STEP;
    while (!steps_fit(walls, size)) size += size / 2;
    return size;
}

static tbx_box step_between(const tbx_trapezoid *piece, tbx_fixed left, tbx_fixed right, bool one_way) {
    tbx_fixed top_left = tbx_edge_y(piece->top, left), top_right = tbx_edge_y(piece->top, right),
              high = tbx_min(top_left, top_right), low = tbx_max(top_left, top_right),
              bottom = tbx_min(tbx_edge_y(piece->bottom, left), tbx_edge_y(piece->bottom, right));
    if (low <= bottom || one_way || low - high <= right - left)
        return (tbx_box){tbx_xy(left, low), tbx_xy(right, tbx_max(low, bottom))};
    tbx_fixed x = top_left < top_right ? left : right;
    return (tbx_box){tbx_xy(x, high), tbx_xy(x, low)};
}

// Clamps a point to the range of the `walls` message. A polygon may reach beyond that range, but no world
// does.
static tbx_vec within_range(tbx_vec point) {
    const tbx_fixed limit = TBX_MAX_COORDINATE_PX * TBX_PX;
    return tbx_xy(tbx_clamp(point.x, -limit, limit), tbx_clamp(point.y, -limit, limit));
}

tbx_solid tbx_stairs_next(tbx_stairs *stairs, const tbx_solids *walls) {
    tbx_solid wall = walls->items[stairs->wall];
    const tbx_trapezoid *piece = tbx_trapezoid_of(walls, &wall);
    int64_t count = piece ? step_count(piece, stairs->step_size) : 1;
    if (piece) {
        tbx_fixed left = piece->top[0].x, width = piece->top[1].x - left;
        wall.box = step_between(piece, left + tbx_multiply_divide(width, stairs->step, count),
                                left + tbx_multiply_divide(width, stairs->step + 1, count), wall.one_way);
    }
    if (wall.in_polygon) wall.box = (tbx_box){within_range(wall.box.min), within_range(wall.box.max)};
    stairs->step = (stairs->step + 1) % count;
    stairs->wall += stairs->step == 0;
    return (tbx_solid){wall.box, .one_way = wall.one_way, .hidden = wall.hidden, .round = wall.round};
}
