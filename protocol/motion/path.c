#include "motion/path.h"

#include "motion/wide.h"

static tbx_waypoint waypoint_after(const tbx_waypoint *last, tbx_vec point) {
    return (tbx_waypoint){point, last->distance + tbx_length(tbx_sub(point, last->at))};
}

void tbx_path_extend(tbx_path *path, tbx_vec point) {
    tbx_waypoint next =
        path->count ? waypoint_after(&path->items[path->count - 1], point) : (tbx_waypoint){point, 0};
    TBX_PUSH(path, next);
}

void tbx_paths_free(tbx_paths *paths) {
    TBX_EACH (tbx_path, path, paths) free(path->items);
    free(paths->items);
    *paths = (tbx_paths){0};
}

static tbx_vec between(const tbx_waypoint *from, const tbx_waypoint *to, tbx_fixed distance) {
    if (distance == from->distance) return from->at;
    tbx_vec leg = tbx_sub(to->at, from->at);
    return tbx_add(from->at, tbx_scale(leg, distance - from->distance, to->distance - from->distance));
}

tbx_vec tbx_path_place(const tbx_path *path, bool loop, tbx_fixed speed, int64_t clock) {
    const tbx_waypoint *first = path->items, *last = first + path->count - 1;
    if (last->distance == 0) return first->at;
    tbx_waypoint home =
        loop ? waypoint_after(last, first->at) : (tbx_waypoint){first->at, 2 * last->distance};
    tbx_fixed distance = tbx_product_modulo(speed, clock, home.distance);
    if (distance > last->distance) {
        if (loop) return between(last, &home, distance);
        distance = home.distance - distance;
    }
    while (last - first > 1) {
        const tbx_waypoint *middle = first + (last - first) / 2;
        *(middle->distance <= distance ? &first : &last) = middle;
    }
    return between(first, last, distance);
}
