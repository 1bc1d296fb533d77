#include "replication/line_of_sight.h"

#include "motion/wide.h"
#include <math.h>

#define FIRST_STRETCH (64 * TBX_PX)
#define INSET (TBX_PX / 16) // keeps a corner off the wall that it touches

void tbx_occluders_update(tbx_occluders *occluders, const tbx_world *world) {
    tbx_solids_clear(&occluders->scenery);
    for (size_t slot = 0; world->scene.any_solid && slot < world->entities.count; slot++) {
        const tbx_entity *entity = &world->entities.items[slot];
        if (tbx_is_alive(entity) && tbx_subject_of(entity).is_scenery)
            tbx_solids_add(&occluders->scenery, tbx_solid_of(&entity->body, entity->fields, tbx_xy(0, 0)));
    }
    tbx_solids_finish(&occluders->scenery);
}

void tbx_occluders_free(tbx_occluders *occluders) {
    tbx_solids_free(&occluders->scenery);
    free(occluders->found.items);
}

// The part of a line that is inside a shape, as shares of its length. Edges count as inside, so that no line
// slips along the seam between two walls.
typedef struct {
    double enter, leave;
} interval;

// Keeps the part where `start + share * slope` is not negative.
static void clip(interval *inside, double start, double slope) {
    if (slope > 0) inside->enter = fmax(inside->enter, -start / slope);
    if (slope < 0) inside->leave = fmin(inside->leave, -start / slope);
    if (slope == 0 && start < 0) inside->leave = -1;
}

// `side` is 1 to keep what is below the edge, and -1 for above.
static void clip_to_edge(interval *inside, const tbx_vec *edge, double side, tbx_vec eye, tbx_vec way) {
    tbx_vec along = tbx_sub(edge[1], edge[0]), from = tbx_sub(eye, edge[0]);
    double across = (double)along.x, down = (double)along.y;
    clip(inside, side * (across * (double)from.y - down * (double)from.x),
         side * (across * (double)way.y - down * (double)way.x));
}

static void clip_to_circle(interval *inside, tbx_box box, tbx_vec eye, tbx_vec way) {
    tbx_vec from = tbx_sub(eye, tbx_box_centre(box));
    double x = (double)from.x, y = (double)from.y, dx = (double)way.x, dy = (double)way.y,
           radius = (double)(box.max.x - box.min.x) / 2, length = dx * dx + dy * dy,
           nearest = -(x * dx + y * dy),
           spread = nearest * nearest - length * (x * x + y * y - radius * radius);
    clip(inside, spread, 0);
    clip(inside, sqrt(fabs(spread)) - nearest, length);
    clip(inside, sqrt(fabs(spread)) + nearest, -length);
}

static bool blocks(const tbx_solids *walls, const tbx_solid *solid, tbx_vec eye, tbx_vec way) {
    if (solid->one_way) return false;
    interval inside = {0, 1};
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
        clip(&inside, (double)(eye.on[axis] - solid->box.min.on[axis]), (double)way.on[axis]);
        clip(&inside, (double)(solid->box.max.on[axis] - eye.on[axis]), (double)-way.on[axis]);
    }
    if (solid->round) clip_to_circle(&inside, solid->box, eye, way);
    if (solid->slanted) {
        clip_to_edge(&inside, tbx_trapezoid_of(walls, solid)->top, 1, eye, way);
        clip_to_edge(&inside, tbx_trapezoid_of(walls, solid)->bottom, -1, eye, way);
    }
    return inside.enter > 0 && inside.enter <= inside.leave;
}

static bool any_blocks(tbx_occluders *occluders, const tbx_solids *solids, tbx_box area, tbx_vec eye,
                       tbx_vec way) {
    if (solids->count == 0) return false;
    tbx_grid_query(&solids->grid, area, &occluders->found);
    TBX_EACH (uint32_t, index, &occluders->found) {
        if (!blocks(solids, &solids->items[*index], eye, way)) continue;
        occluders->last = solids->items[*index];
        return true;
    }
    return false;
}

// The line is searched in stretches that double, because most that are blocked are blocked early.
bool tbx_line_is_clear(tbx_occluders *occluders, const tbx_solids *walls, tbx_vec eye, tbx_vec to) {
    tbx_vec way = tbx_sub(to, eye), start = eye;
    tbx_fixed length = tbx_longer_side(way);
    for (tbx_fixed reach = FIRST_STRETCH; !tbx_same(start, to); reach *= 2) {
        tbx_vec end = reach < length ? tbx_add(eye, tbx_scale(way, reach, length)) : to;
        tbx_box area = tbx_box_swept((tbx_box){start, start}, tbx_sub(end, start));
        if (any_blocks(occluders, walls, area, eye, way) ||
            any_blocks(occluders, &occluders->scenery, area, eye, way))
            return false;
        start = end;
    }
    return true;
}

bool tbx_is_in_sight(tbx_occluders *occluders, const tbx_solids *walls, tbx_vec eye,
                     const tbx_subject *subject) {
    tbx_vec centre = tbx_box_centre(subject->box), half = tbx_sub(centre, subject->box.min);
    if (tbx_line_is_clear(occluders, walls, eye, centre)) return true;
    half = tbx_sub(subject->is_round ? tbx_scale(half, 7, 10) : half, tbx_xy(INSET, INSET));
    for (int corner = 0; corner < 4; corner++) {
        tbx_vec to = tbx_add(centre, tbx_xy(corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y));
        if (!blocks(walls, &occluders->last, eye, tbx_sub(to, eye)) &&
            tbx_line_is_clear(occluders, walls, eye, to))
            return true;
    }
    return false;
}
