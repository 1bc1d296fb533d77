// Turns a search's chain of cells into a short list of corners.
#include "motion/wide.h"
#include "navigation/pathfinder.h"

#define CLEARANCE \
    (2 * TBX_PX) // kept from corners where there is room, so that a mover does not catch on them
#define STRETCH (128 * TBX_PX)
enum { MAX_SKIPPED = 8 };

static bool stretch_is_clear(tbx_scene *scene, tbx_agent agent, tbx_vec from, tbx_vec to) {
    tbx_convex mover = {tbx_box_at(from, agent.size)};
    tbx_vec motion = tbx_sub(to, from);
    tbx_scene_gather(scene, tbx_box_swept(mover.box, motion));
    TBX_EACH (const tbx_solid *, solid, &scene->nearby) {
        tbx_convex other = tbx_convex_of(scene, *solid, false);
        tbx_hit hit;
        if ((*solid)->id && !agent.meets_solids) continue;
        scene->work += 4;
        if (tbx_sweep(&mover, motion, &other, &hit)) return false;
    }
    return true;
}

// It goes in stretches that double, because most lines that are blocked are blocked early.
bool tbx_way_is_clear(tbx_scene *scene, tbx_agent agent, tbx_vec from, tbx_vec to) {
    tbx_vec way = tbx_sub(to, from);
    tbx_fixed length = tbx_longer_side(way);
    for (tbx_fixed reach = STRETCH; reach < length; reach *= 2)
        if (!stretch_is_clear(scene, agent, from, tbx_add(from, tbx_scale(way, reach, length)))) return false;
    return length == 0 || stretch_is_clear(scene, agent, from, to);
}

// A portal's ends, as `min` on the left of one who passes through it and `max` on the right.
static tbx_box ends_of_portal(const tbx_cell *from, const tbx_cell *to) {
    tbx_box portal = tbx_portal(from, to);
    tbx_vec span = tbx_sub(portal.max, portal.min);
    portal = tbx_box_grown(portal, tbx_xy(-tbx_min(span.x / 2, CLEARANCE), -tbx_min(span.y / 2, CLEARANCE)));
    bool is_turned = to->box.max.x < from->box.min.x || to->box.min.y > from->box.max.y;
    return is_turned ? (tbx_box){portal.max, portal.min} : portal;
}

// Whether `point` is to the left of the line from `apex` through `through`.
static bool is_left(tbx_vec apex, tbx_vec through, tbx_vec point) {
    tbx_vec line = tbx_sub(through, apex);
    return tbx_wide_negative(tbx_dot(tbx_sub(point, apex), tbx_xy(-line.y, line.x)));
}

// The funnel algorithm. The last portal is a point.
static void pull_taut(const tbx_box *portals, size_t count, tbx_vec apex, tbx_waypoints *way) {
    for (size_t left = 0, right = 0, next = 1; next < count; next++) {
        size_t corner = count;
        if (is_left(apex, portals[left].min, portals[next].max))
            apex = portals[corner = left].min;
        else if (is_left(apex, portals[next].min, portals[right].max))
            apex = portals[corner = right].max;
        if (corner < count) {
            TBX_PUSH(way, apex);
            left = right = next = corner + 1;
            continue;
        }
        if (!is_left(apex, portals[left].min, portals[next].min)) left = next;
        if (!is_left(apex, portals[next].max, portals[right].max)) right = next;
    }
    TBX_PUSH(way, portals[count - 1].min);
}

// The chain of cells also bends at corners that belong to no solid.
static void drop_needless_corners(tbx_scene *scene, tbx_agent agent, tbx_vec from, tbx_waypoints *way) {
    size_t kept = 0, skipped = 0;
    for (size_t index = 0; index < way->count; index++) {
        if (index + 1 < way->count && skipped++ < MAX_SKIPPED &&
            tbx_way_is_clear(scene, agent, from, way->items[index + 1]))
            continue;
        from = way->items[kept++] = way->items[index];
        skipped = 0;
    }
    way->count = kept;
}

bool tbx_pathfinder_trace(tbx_pathfinder *self, tbx_scene *scene, tbx_agent agent, const tbx_start *start,
                          tbx_fixed length, tbx_waypoints *way) {
    const tbx_cell *cell = start->cell;
    self->portals.count = way->count = 0;
    for (; cell->next && start->cell->cost - cell->cost <= length; cell = cell->next)
        TBX_PUSH(&self->portals, ends_of_portal(cell, cell->next));
    tbx_vec end = cell->next ? tbx_box_centre(tbx_portal(cell, cell->next)) : cell->exit,
            first = tbx_nearest_in(start->cell->box, start->at);
    TBX_PUSH(&self->portals, (tbx_box){end, end});
    if (!tbx_same(first, start->at)) TBX_PUSH(way, first);
    pull_taut(self->portals.items, self->portals.count, first, way);
    self->searched += self->portals.count + 4 * way->count;
    drop_needless_corners(scene, agent, start->at, way);
    return !cell->next;
}
