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

// The end of a lap, which is either a loop or a trip there and back.
static tbx_waypoint lap_end(const tbx_path *path, bool loop) {
    const tbx_waypoint *first = path->items, *last = first + path->count - 1;
    return loop ? waypoint_after(last, first->at) : (tbx_waypoint){first->at, 2 * last->distance};
}

static tbx_fixed distance_at(const tbx_fields *fields, int64_t clock, tbx_fixed lap) {
    return (tbx_product_modulo(fields->speed, clock, lap) + fields->path_phase) % lap;
}

void tbx_path_keep_place(const tbx_paths *paths, const tbx_fields *before, tbx_fields *changed,
                         int64_t clock) {
    changed->path_phase = 0;
    if (!changed->path || changed->path != before->path) return;
    const tbx_path *path = &paths->items[changed->path - 1];
    tbx_fixed old_lap = lap_end(path, before->loop).distance, lap = lap_end(path, changed->loop).distance,
              length = path->items[path->count - 1].distance;
    if (lap == 0) return;
    tbx_fixed distance = distance_at(before, clock, old_lap);
    if (changed->loop && !before->loop && distance > length)
        distance = old_lap - distance; // it was on its way back
    changed->path_phase = (distance % lap + lap - distance_at(changed, clock, lap)) % lap;
}

tbx_vec tbx_path_place(const tbx_paths *paths, const tbx_fields *fields, int64_t clock) {
    const tbx_path *path = &paths->items[fields->path - 1];
    const tbx_waypoint *first = path->items, *last = first + path->count - 1;
    if (last->distance == 0) return first->at;
    tbx_waypoint home = lap_end(path, fields->loop);
    tbx_fixed distance = distance_at(fields, clock, home.distance);
    if (distance > last->distance) {
        if (fields->loop) return between(last, &home, distance);
        distance = home.distance - distance;
    }
    while (last - first > 1) {
        const tbx_waypoint *middle = first + (last - first) / 2;
        *(middle->distance <= distance ? &first : &last) = middle;
    }
    return between(first, last, distance);
}
