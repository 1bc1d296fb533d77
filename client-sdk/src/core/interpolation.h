// Interpolation. An entity's courses are joined into keyframes, and it is drawn slightly in the past.
#ifndef TBX_CORE_INTERPOLATION_H
#define TBX_CORE_INTERPOLATION_H

#include "core/client_world.h"

// Takes `next` as the entity's record, and ends its current course if that has a different one.
void tbx_interpolation_add_course(const tbx_client_world *world, tbx_remote_entity *entity,
                                  const tbx_record *next, bool exact);

// The position at a time in ticks. Past the newest snapshot, it extrapolates for a tenth of a second and
// stops.
tbx_vec tbx_interpolate(const tbx_client_world *world, const tbx_remote_entity *entity, double time);

// Returns what is left of the error after `ticks` more. It fades at a third of the entity's speed, which
// hides it.
tbx_vec tbx_fade_late_error(tbx_remote_entity *entity, tbx_vec step_velocity, double ticks, int tick_rate);

tbx_vec tbx_blend(tbx_vec from, tbx_vec to, double share);

static inline int64_t tbx_floor(double value) {
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

// A controller has made it taller by `growth`. The new height is drawn at once, so its past is moved to
// match.
void tbx_interpolation_keep_feet(tbx_remote_entity *entity, tbx_fixed growth);

void tbx_interpolation_add_angle(const tbx_client_world *world, tbx_remote_entity *entity, double angle,
                                 bool teleported);
double tbx_interpolate_angle(const tbx_remote_entity *entity, double time);

// Turns the short way round.
double tbx_blend_angle(double from, double to, double share);

#endif
