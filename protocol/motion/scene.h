// What a body moves among: the world's edge, the level's walls, and the entities that are solid this tick.
#ifndef TBX_MOTION_SCENE_H
#define TBX_MOTION_SCENE_H

#include "motion/path.h"
#include "motion/sweep.h"
#include "motion/version.h"

typedef struct tbx_bodies tbx_bodies;
void tbx_bodies_free(tbx_bodies *self);

// The slots of two bodies that touched in the last step.
typedef struct {
    uint32_t slots[2];
} tbx_touch;

typedef struct {
    tbx_box bounds;
    const tbx_solids *walls; // shared between matches
    const tbx_paths *paths;
    tbx_solids solids;
    int version; // of the simulation; the owner sets it
    int tick_rate;
    tbx_fixed max_speed;
    int64_t clock;         // playing ticks of this round, the one being stepped included
    size_t work, max_work; // boxes looked at, and the owner's limit on them

    // The owner sets these as it changes its actors. They let a step skip passes over them.
    bool solids_stale, any_solid, any_body;
    TBX_ARRAY(tbx_box) disturbed; // since the last step

    tbx_bodies *bodies; // the state of their step, once there has been one
    TBX_ARRAY(tbx_touch) touching;

    TBX_ARRAY(const tbx_solid *) nearby; // from the last gather
    tbx_indices found;
    TBX_ARRAY(tbx_convex) obstacles; // for depenetrate.c
    TBX_ARRAY(tbx_box) column;
} tbx_scene;

// Points a zeroed or used scene at a level.
void tbx_scene_set(tbx_scene *scene, tbx_box bounds, const tbx_solids *walls, const tbx_paths *paths,
                   int tick_rate);
void tbx_scene_free(tbx_scene *scene);

static inline bool tbx_scene_is_overworked(const tbx_scene *scene) {
    return scene->work > scene->max_work;
}

// Fills `nearby` with the walls and solids that touch `area`, or did on their way.
void tbx_scene_gather(tbx_scene *scene, tbx_box area);

// Wakes the bodies that sleep at this place, where a solid or a body has come, gone or changed.
void tbx_scene_disturb(tbx_scene *scene, tbx_box area);

// A solid's shape, as a true circle or as any other mover meets it.
static inline tbx_convex tbx_convex_of(const tbx_scene *scene, const tbx_solid *solid, bool to_circle) {
    return (tbx_convex){solid->box, solid->round && to_circle, tbx_trapezoid_of(scene->walls, solid)};
}

// A quick check. It is true only if `area` touches no solid, and no edge of the world.
static inline bool tbx_scene_is_clear(const tbx_scene *scene, const tbx_box *area) {
    const tbx_box *bounds = &scene->bounds;
    return area->min.x > bounds->min.x && area->min.y > bounds->min.y && area->max.x < bounds->max.x &&
           area->max.y < bounds->max.y && scene->solids.count == 0 &&
           (scene->walls->count == 0 || tbx_occupancy_rules_out(&scene->walls->occupancy, area));
}

#endif
