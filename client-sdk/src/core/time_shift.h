// Blends between predicted and interpolated time. An entity is drawn at its interpolated position plus a
// shift: its own if it is predicted, that of the predicted entity that it rides, or none. When the source of
// the shift changes, the entity stays where it was drawn, and the difference fades.
#ifndef TBX_CORE_TIME_SHIFT_H
#define TBX_CORE_TIME_SHIFT_H

#include "core/client_world.h"

// `base` is the id of the entity whose shift it has now, or 0. `time` is the one being drawn, and `elapsed`
// the seconds since the last call. Returns what to add to its interpolated place.
tbx_vec tbx_time_shift_follow(tbx_remote_entity *entity, uint32_t base, tbx_vec shift, double time,
                              double elapsed);

#endif
