// One mover's step: its velocity, and then its motion among walls and solids. scene_step.h steps them all.
#ifndef TBX_MOTION_STEP_H
#define TBX_MOTION_STEP_H

#include "motion/body.h"
#include "motion/fields.h"
#include "motion/scene.h"
#include "motion/shape.h"

typedef enum { TBX_STEP_ALIVE, TBX_STEP_DESPAWNED, TBX_STEP_CRUSHED } tbx_step_result;

// The side of the mover that was stopped: 2 * axis, and 1 more toward the positive.
typedef enum { TBX_SIDE_LEFT, TBX_SIDE_RIGHT, TBX_SIDE_TOP, TBX_SIDE_BOTTOM } tbx_side;

typedef struct {
    tbx_vec moved;         // the straight line that detection sweeps
    tbx_vec step_velocity; // how far the next step will move it if nothing changes
    uint32_t stopper[2];   // by axis: an actor's slot plus one, or 0 for a wall or the world's edge
    uint8_t stopped;       // a bit a tbx_side
    bool teleported;       // it wrapped or was moved out of a solid, which is no motion
    tbx_step_result result;
} tbx_motion;

tbx_motion tbx_step(tbx_body *body, const tbx_fields *fields, const tbx_input *input, tbx_scene *scene);

// Whether an entity's fields alone will move it. Any other entity rests until it is given a velocity.
static inline bool tbx_is_driven(const tbx_fields *fields) {
    return fields->control || fields->gravity || fields->path || fields->mass || fields->controller;
}

static inline tbx_shape tbx_shape_of(const tbx_body *body, const tbx_fields *fields, tbx_vec moved) {
    return (tbx_shape){tbx_box_at(body->at, tbx_size_of(fields)), moved, fields->radius != 0};
}

static inline tbx_solid tbx_solid_of(const tbx_body *body, const tbx_fields *fields, tbx_vec moved) {
    return (tbx_solid){.box = tbx_box_at(body->at, tbx_size_of(fields)),
                       .moved = moved,
                       .one_way = fields->solid == TBX_SOLID_TOP,
                       .after_exit = fields->solid == TBX_SOLID_AFTER_EXIT,
                       .round = fields->radius != 0};
}

#endif
