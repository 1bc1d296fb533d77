// The search for the nearest free place. Solids are grown by the box's size, which leaves a point to place;
// the best place is then straight above or below the start, or in line with a grown solid's side.
#include "motion/scene.h"
#include "motion/wide.h"

enum { MAX_OBSTACLES = 4096 }; // the search is quadratic in them

typedef struct {
    tbx_scene *scene;
    tbx_vec start, best;
    tbx_box allowed; // for the corner
    bool found;
} search;

static int by_top(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_box *)a)->min.y, ((const tbx_box *)b)->min.y);
}

// Ties go up and then left, so that the order of the solids does not matter.
static bool is_nearer(const search *room, tbx_vec place) {
    tbx_vec mine = tbx_sub(place, room->start), theirs = tbx_sub(room->best, room->start);
    if (tbx_wide_less(tbx_dot(mine, mine), tbx_dot(theirs, theirs))) return true;
    if (tbx_wide_less(tbx_dot(theirs, theirs), tbx_dot(mine, mine))) return false;
    return mine.y != theirs.y ? mine.y < theirs.y : mine.x < theirs.x;
}

static void offer(search *room, tbx_vec place) {
    if (place.y < room->allowed.min.y || place.y > room->allowed.max.y) return;
    if (room->found && !is_nearer(room, place)) return;
    room->best = place;
    room->found = true;
}

static void try_column(search *room, tbx_fixed x) {
    if (x < room->allowed.min.x || x > room->allowed.max.x) return;
    tbx_vec gap = tbx_sub(room->best, room->start);
    if (room->found && tbx_abs(x - room->start.x) > tbx_abs(gap.x) + tbx_abs(gap.y)) return;

    // Join the obstacles in this column into runs, until the run that holds the start is whole.
    tbx_fixed y = room->start.y, top = INT64_MIN, bottom = INT64_MIN;
    room->scene->work += room->scene->obstacles.count / 4; // far cheaper than a look-up
    TBX_EACH (tbx_box, obstacle, &room->scene->obstacles) {
        if (x <= obstacle->min.x || x >= obstacle->max.x) continue;
        if (obstacle->min.y >= bottom) {
            if (obstacle->min.y >= y) break;
            top = obstacle->min.y;
        }
        bottom = tbx_max(bottom, obstacle->max.y);
    }
    if (bottom <= y) top = bottom = y;
    offer(room, tbx_xy(x, top));
    offer(room, tbx_xy(x, bottom));
}

static void search_gathered(search *room, tbx_vec size) {
    tbx_scene *scene = room->scene;
    scene->obstacles.count = 0;
    TBX_EACH (const tbx_solid *, solid, &scene->nearby)
        if (!(*solid)->one_way)
            TBX_PUSH(&scene->obstacles, (tbx_box){tbx_sub((*solid)->box.min, size), (*solid)->box.max});
    TBX_SORT(&scene->obstacles, by_top);

    room->found = false;
    try_column(room, room->start.x);
    TBX_EACH (tbx_box, obstacle, &scene->obstacles) {
        try_column(room, obstacle->min.x);
        try_column(room, obstacle->max.x);
    }
}

bool tbx_depenetrate(tbx_scene *scene, tbx_vec *corner, tbx_vec size) {
    search room = {.scene = scene, .allowed = {scene->bounds.min, tbx_sub(scene->bounds.max, size)}};
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
        tbx_fixed *highest = &room.allowed.max.on[axis], lowest = room.allowed.min.on[axis];
        *highest = tbx_max(*highest, lowest);
        room.start.on[axis] = tbx_clamp(corner->on[axis], lowest, *highest);
    }
    tbx_vec world = tbx_sub(scene->bounds.max, scene->bounds.min);
    for (tbx_fixed reach = 8 * TBX_PX;; reach *= 2) {
        tbx_scene_gather(scene, tbx_box_grown(tbx_box_at(room.start, size), tbx_xy(reach, reach)));
        if (scene->nearby.count > MAX_OBSTACLES) return false;
        search_gathered(&room, size);
        // A place beyond the reach might lie in a solid that was not gathered.
        if (room.found && tbx_length(tbx_sub(room.best, room.start)) < reach) break;
        // More solids can only take places away.
        if (!room.found || reach > world.x + world.y) return false;
    }
    *corner = room.best;
    return true;
}
