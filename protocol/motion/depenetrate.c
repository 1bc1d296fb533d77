// Solids are grown by the box's size, which leaves a point to place. The best place is then straight above or
// below the start, in line with a grown solid's side, square to a slanted face, or where such a face leaves
// the allowed area.
#include "motion/depenetrate.h"

#include "motion/polygon.h"
#include "motion/wide.h"

enum { MAX_OBSTACLES = 4096 }; // the search is quadratic in them

typedef struct {
    tbx_scene *scene;
    tbx_vec size, start, best;
    tbx_box allowed;        // for the corner
    const tbx_convex *from; // if set, the way from this shape must be clear
    bool has_slopes, found;
} search;

// Ties go up and then left, so that the order of the solids does not matter.
static bool is_nearer(const search *self, tbx_vec place) {
    tbx_vec mine = tbx_sub(place, self->start), theirs = tbx_sub(self->best, self->start);
    if (tbx_wide_less(tbx_dot(mine, mine), tbx_dot(theirs, theirs))) return true;
    if (tbx_wide_less(tbx_dot(theirs, theirs), tbx_dot(mine, mine))) return false;
    return mine.y != theirs.y ? mine.y < theirs.y : mine.x < theirs.x;
}

// A sweep passes over the solids that the mover is in.
static bool can_reach(const search *self, tbx_vec place) {
    tbx_scene *scene = self->scene;
    tbx_vec motion = tbx_sub(place, self->from->box.min);
    scene->work += scene->nearby.count;
    TBX_EACH (const tbx_solid *, solid, &scene->nearby) {
        tbx_convex other = tbx_convex_of(scene, *solid, self->from->round);
        tbx_hit hit;
        if (tbx_sweep(self->from, motion, &other, &hit) && !((*solid)->one_way && hit.normal.y >= 0) &&
            (tbx_is_flat(&hit) || hit.gap + tbx_along(motion, hit.normal) < -TBX_SKIN))
            return false;
    }
    return true;
}

static void offer(search *self, tbx_vec place) {
    if (place.y < self->allowed.min.y || place.y > self->allowed.max.y) return;
    if ((self->found && !is_nearer(self, place)) || (self->from && !can_reach(self, place))) return;
    self->best = place;
    self->found = true;
}

// The places in a column at which the box would overlap an obstacle.
static tbx_box blocked_in_column(const search *self, const tbx_convex *obstacle, tbx_fixed x) {
    tbx_box blocked = obstacle->box;
    const tbx_trapezoid *piece = obstacle->trapezoid;
    if (!piece) return blocked;
    tbx_fixed left = tbx_max(x, piece->top[0].x), right = tbx_min(x + self->size.x, piece->top[1].x);
    blocked.min.y = tbx_min(tbx_edge_y(piece->top, left), tbx_edge_y(piece->top, right)) - self->size.y;
    blocked.max.y = tbx_max(tbx_edge_y(piece->bottom, left), tbx_edge_y(piece->bottom, right));
    return blocked;
}

static int box_by_top(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_box *)a)->min.y, ((const tbx_box *)b)->min.y);
}

static int obstacle_by_top(const void *a, const void *b) {
    return box_by_top(&((const tbx_convex *)a)->box, &((const tbx_convex *)b)->box);
}

static void try_column(search *self, tbx_fixed x) {
    tbx_scene *scene = self->scene;
    if (x < self->allowed.min.x || x > self->allowed.max.x) return;
    tbx_vec gap = tbx_sub(self->best, self->start);
    if (self->found && tbx_abs(x - self->start.x) > tbx_abs(gap.x) + tbx_abs(gap.y)) return;

    scene->work += scene->obstacles.count / 4; // far cheaper than a look-up
    scene->column.count = 0;
    TBX_EACH (tbx_convex, obstacle, &scene->obstacles)
        if (x > obstacle->box.min.x && x < obstacle->box.max.x)
            TBX_PUSH(&scene->column, blocked_in_column(self, obstacle, x));
    if (self->has_slopes) {
        scene->work += 16 * scene->column.count;
        TBX_SORT(&scene->column, box_by_top);
    }
    // Join the blocked stretches into runs, until the run that holds the start is whole.
    tbx_fixed y = self->start.y, top = INT64_MIN, bottom = INT64_MIN;
    TBX_EACH (tbx_box, blocked, &scene->column) {
        if (blocked->min.y >= bottom) {
            if (blocked->min.y >= y) break;
            top = blocked->min.y;
        }
        bottom = tbx_max(bottom, blocked->max.y);
    }
    if (bottom <= y) top = bottom = y;
    offer(self, tbx_xy(x, top));
    offer(self, tbx_xy(x, bottom));
}

static void try_square_to(search *self, tbx_vec on_face, tbx_vec normal) {
    tbx_vec corner =
        tbx_add(self->start, tbx_xy(normal.x < 0 ? self->size.x : 0, normal.y < 0 ? self->size.y : 0));
    tbx_fixed depth = tbx_along(tbx_sub(on_face, corner), normal);
    if (depth > 0) try_column(self, self->start.x + tbx_part(depth, normal.x));
}

static void list_obstacles(search *self, const tbx_convex *from) {
    tbx_scene *scene = self->scene;
    scene->obstacles.count = 0;
    TBX_EACH (const tbx_solid *, each, &scene->nearby) {
        const tbx_solid *solid = *each;
        tbx_convex obstacle = tbx_convex_of(scene, solid, false);
        if (solid->one_way || (solid->after_exit && from && tbx_convex_overlap(from, &obstacle))) continue;
        obstacle.box.min = tbx_sub(obstacle.box.min, self->size);
        TBX_PUSH(&scene->obstacles, obstacle);
        self->has_slopes |= solid->slanted;
    }
    TBX_SORT(&scene->obstacles, obstacle_by_top);
}

static void search_obstacles(search *self) {
    self->found = false;
    try_column(self, self->start.x);
    if (self->has_slopes) {
        try_column(self, self->allowed.min.x);
        try_column(self, self->allowed.max.x);
    }
    TBX_EACH (tbx_convex, obstacle, &self->scene->obstacles) {
        try_column(self, obstacle->box.min.x);
        try_column(self, obstacle->box.max.x);
        if (!obstacle->trapezoid) continue;
        try_square_to(self, obstacle->trapezoid->top[0], obstacle->trapezoid->up);
        try_square_to(self, obstacle->trapezoid->bottom[0], obstacle->trapezoid->down);
    }
}

static bool set_limits(search *self, tbx_vec corner, const tbx_convex *from) {
    bool resized = from && !tbx_same(self->size, tbx_sub(from->box.max, from->box.min));
    self->from = resized ? NULL : from;
    self->allowed = (tbx_box){self->scene->bounds.min, tbx_sub(self->scene->bounds.max, self->size)};
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
        tbx_fixed *lowest = &self->allowed.min.on[axis], *highest = &self->allowed.max.on[axis];
        if (resized) {
            tbx_fixed centre = tbx_box_centre(from->box).on[axis];
            *lowest = tbx_max(*lowest, centre - self->size.on[axis] + 1);
            *highest = tbx_min(*highest, centre - 1);
            if (*lowest > *highest) return false;
        }
        *highest = tbx_max(*highest, *lowest);
        self->start.on[axis] = tbx_clamp(corner.on[axis], *lowest, *highest);
    }
    return true;
}

bool tbx_depenetrate(tbx_scene *scene, tbx_vec *corner, tbx_vec size, const tbx_convex *from) {
    search self = {scene, size};
    if (!set_limits(&self, *corner, from)) return false;
    tbx_vec world = tbx_sub(scene->bounds.max, scene->bounds.min);
    for (tbx_fixed reach = 8 * TBX_PX;; reach *= 2) {
        tbx_box area = tbx_box_grown(tbx_box_at(self.start, size), tbx_xy(reach, reach));
        tbx_scene_gather(scene, from ? tbx_box_around(area, from->box) : area);
        if (scene->nearby.count > MAX_OBSTACLES) return false;
        list_obstacles(&self, from);
        search_obstacles(&self);
        // A place beyond the reach might lie in a solid that was not gathered.
        if (self.found && tbx_length(tbx_sub(self.best, self.start)) < reach) break;
        // More solids can only take places away.
        if (!self.found || reach > world.x + world.y) return false;
    }
    *corner = self.best;
    return true;
}
