#include "playground.h"

#include <math.h>

playground *playground_open(int rate) {
    playground *self = tbx_alloc(1, sizeof *self);
    self->rate = rate;
    return self;
}

void playground_add_box(playground *self, tbx_box box) {
    tbx_solids_add(&self->walls, (tbx_solid){box});
}

void playground_add_shape(playground *self, const tbx_vec *points, size_t count, bool closed) {
    HOLDS(tbx_solids_add_polygon(&self->walls, points, (tbx_polygon){0, (uint32_t)count, closed}) ==
          TBX_POLYGON_ADDED);
}

void playground_finish(playground *self) {
    tbx_solids_finish(&self->walls);
    tbx_solids_build_occupancy(&self->walls, (tbx_box){px_at(-1000, -1000), px_at(1000, 1000)});
    tbx_scene_set(&self->scene, (tbx_box){px_at(-100000, -100000), px_at(100000, 100000)}, &self->walls, NULL,
                  self->rate);
    self->scene.version = TBX_SIMULATION_VERSION;
    self->scene.max_work = SIZE_MAX;
}

tbx_fields playground_fields(const playground *self, double w, double h) {
    tbx_fields fields = tbx_default_fields(self->rate);
    fields.radius = h > 0 ? 0 : tbx_from_px(w / 2);
    fields.w = h > 0 ? tbx_from_px(w) : 2 * fields.radius;
    fields.h = h > 0 ? tbx_from_px(h) : 2 * fields.radius;
    return fields;
}

tbx_actor *playground_add(playground *self, tbx_fields fields, tbx_vec at) {
    size_t slot = self->count++;
    HOLDS(slot < MAX_ACTORS);
    self->fields[slot] = fields;
    self->actors[slot] = (tbx_actor){(uint32_t)slot + 1,
                                     .life = TBX_LIFE_ALIVE,
                                     .mover = true,
                                     .fields = &self->fields[slot],
                                     .input = fields.control ? &self->inputs[slot] : NULL,
                                     .body.at = at};
    self->scene.any_body |= fields.mass != 0;
    self->scene.any_solid = self->scene.solids_stale = true;
    return &self->actors[slot];
}

static void end_actor(void *context, tbx_actor *actor, tbx_step_result result) {
    (void)context;
    actor->life = result == TBX_STEP_CRUSHED ? TBX_LIFE_DEAD : TBX_LIFE_REMOVED;
}

void playground_step(playground *self) {
    self->scene.work = 0;
    HOLDS(tbx_scene_step(&self->scene, (tbx_actors){self->actors, self->count, sizeof(tbx_actor)},
                         &self->contacts, &(tbx_step_listener){.end = end_actor}));
}

void playground_close(playground *self) {
    tbx_solids_free(&self->walls);
    tbx_scene_free(&self->scene);
    tbx_contacts_free(&self->contacts);
    free(self);
}

// Whole numbers are common, since that is where edges meet exactly.
double roll_px(double low, double high) {
    double value = low + (high - low) * (double)roll(0, 1 << 30) / (1 << 30);
    return roll(0, 1) && floor(value) >= low ? floor(value) : value;
}

size_t roll_star(tbx_vec *points, size_t most, double near, double far) {
    size_t count = (size_t)roll(5, (int64_t)most);
    double turn = roll(0, 1) ? 2 * M_PI : -2 * M_PI;
    bool whole = roll(0, 1) && near * 4 / (double)count > 8;
    for (size_t index = 0; index < count; index++) {
        double angle = turn * ((double)index + (double)roll(0, 60) / 100) / (double)count,
               distance = roll_px(near, far);
        double x = distance * cos(angle), y = distance * sin(angle);
        points[index] = whole ? px_at(round(x), round(y)) : px_at(x, y);
    }
    return count;
}

bool model_contains(const tbx_vec *points, size_t count, tbx_vec point) {
    bool inside = false;
    for (size_t index = 0; index < count; index++) {
        tbx_vec a = points[index], b = points[(index + 1) % count];
        if ((a.y > point.y) == (b.y > point.y)) continue;
        inside ^=
            (double)(point.x - a.x) < (double)(b.x - a.x) * (double)(point.y - a.y) / (double)(b.y - a.y);
    }
    return inside;
}

// The segment is in px from the centre of the shape.
static bool segment_enters(double ax, double ay, double bx, double by, double half_w, double half_h,
                           bool is_round) {
    double dx = bx - ax, dy = by - ay;
    if (is_round) {
        double share = dx == 0 && dy == 0 ? 0 : fmax(0, fmin(1, -(ax * dx + ay * dy) / (dx * dx + dy * dy)));
        return hypot(ax + share * dx, ay + share * dy) < half_w;
    }
    return fmin(ax, bx) < half_w && fmax(ax, bx) > -half_w && fmin(ay, by) < half_h &&
           fmax(ay, by) > -half_h && fabs(ax * dy - ay * dx) <= half_w * fabs(dy) + half_h * fabs(dx);
}

static bool outline_overlaps(const tbx_vec *points, size_t count, bool closed, const tbx_fields *fields,
                             tbx_vec at, double margin) {
    tbx_vec centre = tbx_add(at, tbx_xy(fields->w / 2, fields->h / 2));
    for (size_t index = 0; index + !closed < count; index++) {
        tbx_vec a = tbx_sub(points[index], centre), b = tbx_sub(points[(index + 1) % count], centre);
        if (segment_enters(tbx_to_px(a.x), tbx_to_px(a.y), tbx_to_px(b.x), tbx_to_px(b.y),
                           tbx_to_px(fields->w) / 2 - margin, tbx_to_px(fields->h) / 2 - margin,
                           fields->radius && fields->mass))
            return true;
    }
    return closed && model_contains(points, count, centre);
}

bool model_overlaps_wall(const playground *self, const tbx_actor *actor, tbx_vec at, double margin) {
    TBX_EACH (const tbx_solid, wall, &self->walls) {
        const tbx_box *box = &wall->box;
        tbx_vec corners[] = {box->min, tbx_xy(box->max.x, box->min.y), box->max,
                             tbx_xy(box->min.x, box->max.y)};
        if (!wall->in_polygon && outline_overlaps(corners, 4, true, actor->fields, at, margin)) return true;
    }
    TBX_EACH (const tbx_polygon, polygon, &self->walls.polygons)
        if (outline_overlaps(self->walls.points.items + polygon->first, polygon->count, polygon->closed,
                             actor->fields, at, margin))
            return true;
    return false;
}

tbx_vec centre_of(const tbx_actor *actor) {
    return tbx_add(actor->body.at, tbx_xy(actor->fields->w / 2, actor->fields->h / 2));
}

double model_overlap(const tbx_actor *a, const tbx_actor *b) {
    tbx_vec apart = tbx_sub(centre_of(a), centre_of(b));
    tbx_fixed radii = a->fields->radius + b->fields->radius;
    double x = tbx_to_px(tbx_abs(apart.x) - (a->fields->w + b->fields->w) / 2 + radii),
           y = tbx_to_px(tbx_abs(apart.y) - (a->fields->h + b->fields->h) / 2 + radii);
    return tbx_to_px(radii) - (x > 0 && y > 0 ? hypot(x, y) : fmax(x, y));
}
