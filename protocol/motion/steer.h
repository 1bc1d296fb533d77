// From input and forces to a velocity: running, jumping, dashing, gravity and impulses.
#ifndef TBX_MOTION_STEER_H
#define TBX_MOTION_STEER_H

#include "motion/body.h"
#include "motion/fields.h"

// The first part of a step. Nothing moves yet.
void tbx_steer(tbx_body *body, const tbx_fields *fields, const tbx_input *input, tbx_fixed max_speed);

// Notes the buttons that are down, so that one held through a pause or a death is no new press afterwards.
// A step does this itself.
void tbx_note_held(tbx_body *body, const tbx_fields *fields, const tbx_input *input);

// Adds a velocity. Where input would overwrite it at once, it fades over the `impulse_time` instead.
void tbx_apply_impulse(tbx_body *body, const tbx_fields *fields, tbx_vec impulse, tbx_fixed max_speed);

// The stick's direction at `length`, or in proportion where it is not fully pushed.
tbx_vec tbx_stick(tbx_vec stick, tbx_fixed length);

// Where it looks, as a vector of length TBX_ONE; zero when its kind has no facing.
tbx_vec tbx_facing(const tbx_body *body, const tbx_fields *fields, const tbx_input *input);

// A stick from floating point. Far too long a vector keeps its direction; one that is not a number is zero.
void tbx_pack_stick(double x, double y, int16_t *packed_x, int16_t *packed_y);

#endif
