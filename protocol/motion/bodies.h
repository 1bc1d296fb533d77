// Bodies: the movers that have a mass, and so block and push each other. A tick of theirs has four parts.
//
//   1. Moving solids push each one, its fields set its velocity, and the broad phase pairs it (body_pairs.c).
//   2. Pushes pass from body to body, and bodies that overlap ease apart. Neither changes a velocity.
//   3. Impacts trade momentum, earliest first, which gives each body its motion for the tick (body_solver.c).
//   4. A body near a wall makes that motion as any mover would, with its neighbours as more walls. So does
//      each body that it hinders. Walls therefore always win, stacks rest flush, and what the solver left
//      unfinished cannot make bodies overlap.
//
// What happens to a group of bodies depends only on that group and on the order of their slots. A client that
// knows only the bodies near its player therefore gets the server's result.
#ifndef TBX_MOTION_BODIES_H
#define TBX_MOTION_BODIES_H

#include "motion/actor.h"
#include "motion/step.h"

enum { TBX_ASLEEP = 127 }; // as a body's `rest_ticks`: more than half a second at any tick rate

// Steps the living bodies, and passes each one's motion to `report`. It stops early past the scene's limit on
// work.
void tbx_step_bodies(tbx_scene *scene, tbx_actors actors,
                     void (*report)(const void *context, tbx_actor *actor, const tbx_motion *motion),
                     const void *context);

// Has solids that were moved between steps carry, push and crush the bodies, which pass that on to others.
void tbx_push_bodies(tbx_scene *scene, tbx_actors actors,
                     void (*report)(const void *context, tbx_actor *actor, const tbx_motion *motion),
                     const void *context);

// A body that has rested for half a second is not stepped until something moves it, or moves next to it.
static inline bool tbx_is_asleep(const tbx_body *body) {
    return body->rest_ticks >= TBX_ASLEEP && !(body->velocity.x | body->velocity.y | body->push_ticks |
                                               body->carrier_velocity.x | body->carrier_velocity.y);
}

static inline bool tbx_push_each_other(const tbx_actor *a, const tbx_actor *b) {
    return tbx_kind_set_has(&a->fields->pushes, b->kind) && tbx_kind_set_has(&b->fields->pushes, a->kind);
}

#endif
