// A scene with walls and actors of a test's own, and an independent model of its geometry in floating point.
#ifndef TBX_TESTS_PLAYGROUND_H
#define TBX_TESTS_PLAYGROUND_H

#include "motion/polygon.h"
#include "motion/scene_step.h"
#include "trial.h"

enum { MAX_ACTORS = 400 };

typedef struct {
    tbx_solids walls;
    tbx_scene scene;
    tbx_contacts contacts;
    int rate;
    size_t count;
    tbx_actor actors[MAX_ACTORS];
    tbx_fields fields[MAX_ACTORS];
    tbx_input inputs[MAX_ACTORS];
} playground;

// Open it, add walls, finish it, and add actors. The world reaches 100,000 px each way from the origin.
playground *playground_open(int rate);
void playground_add_box(playground *self, tbx_box box);
void playground_add_shape(playground *self, const tbx_vec *points, size_t count, bool closed);
void playground_finish(playground *self);
tbx_fields playground_fields(const playground *self, double w, double h); // `h` is 0 for a circle `w` across
tbx_actor *playground_add(playground *self, tbx_fields fields, tbx_vec at);
void playground_step(playground *self);
void playground_close(playground *self);

static inline tbx_vec px_at(double x, double y) {
    return tbx_xy(tbx_from_px(x), tbx_from_px(y));
}

double roll_px(double low, double high);

// A polygon about the origin that does not cross itself. Its points are from `near` to `far` px away.
size_t roll_star(tbx_vec *points, size_t most, double near, double far);

// The model reads walls as they were drawn, and not their pieces. An actor counts as `margin` px smaller all
// round.
bool model_contains(const tbx_vec *points, size_t count, tbx_vec point);
bool model_overlaps_wall(const playground *self, const tbx_actor *actor, tbx_vec at, double margin);
double model_overlap(const tbx_actor *a, const tbx_actor *b); // in px; negative where they are apart

tbx_vec centre_of(const tbx_actor *actor);

#endif
