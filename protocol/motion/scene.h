// What a body moves among: the world's edge, the level's walls, and the entities that are solid this tick.
#ifndef TBX_MOTION_SCENE_H
#define TBX_MOTION_SCENE_H

#include "motion/grid.h"
#include "motion/occupancy.h"
#include "motion/path.h"
#include "motion/version.h"

typedef struct {
    tbx_box box;   // where it ended the tick
    tbx_vec moved; // how it got there
    uint32_t id;   // its entity's; 0 for a wall
    uint32_t slot; // where its owner keeps that entity
    bool one_way, hidden;
} tbx_solid;

typedef struct {
    tbx_solid *items;
    size_t count, capacity;
    tbx_grid grid;
    bool moving; // any of them
    tbx_occupancy occupancy;
} tbx_solids;

// Clear, add, finish, then query.
void tbx_solids_clear(tbx_solids *solids);
void tbx_solids_add(tbx_solids *solids, tbx_solid solid);
void tbx_solids_finish(tbx_solids *solids);
void tbx_solids_free(tbx_solids *solids);

// For finished solids that will last, such as a level's walls: makes steps among them quicker.
void tbx_solids_build_occupancy(tbx_solids *solids, tbx_box bounds);

typedef struct {
    tbx_box bounds;
    const tbx_solids *walls; // shared between matches
    const tbx_paths *paths;
    tbx_solids solids;
    tbx_fixed max_speed;
    int64_t clock;         // playing ticks of this round, the one being stepped included
    size_t work, max_work; // boxes looked at, and the owner's limit on them

    // The owner sets these as it changes its actors. They let a step skip passes over them.
    bool solids_stale, any_solid;

    TBX_ARRAY(const tbx_solid *) nearby; // from the last gather
    tbx_indices found;
    TBX_ARRAY(tbx_box) obstacles;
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

// Whether a gathered solid overlaps the box. One-way platforms never do.
bool tbx_scene_blocks(const tbx_scene *scene, const tbx_box *box);

// Moves `corner` to the nearest place in the world where a box of `size` overlaps no solid. Returns false,
// and leaves it, when there is none among the nearest few thousand walls.
bool tbx_depenetrate(tbx_scene *scene, tbx_vec *corner, tbx_vec size);

// A quick look, which is true only if a gather would find nothing that touches `area`.
static inline bool tbx_scene_is_clear(const tbx_scene *scene, const tbx_box *area) {
    return scene->solids.count == 0 &&
           (scene->walls->count == 0 || tbx_occupancy_rules_out(&scene->walls->occupancy, area));
}

#endif
