#include "core/time_shift.h"

#include "core/interpolation.h"

// Seconds for an error to fade to about a third. Returning to the past is slow, so that nothing seems to move
// backwards.
static const double GAIN_FADES_IN = 0.1, LOSS_FADES_IN = 0.3;
#define FADED_UP_TO (512 * TBX_PX)

static bool teleports_after(const tbx_remote_entity *entity, double time) {
    TBX_EACH (const tbx_keyframe, keyframe, &entity->keyframes)
        if (keyframe->teleported && (double)keyframe->tick > time) return true;
    return false;
}

tbx_vec tbx_time_shift_follow(tbx_remote_entity *entity, uint32_t base, tbx_vec shift, double time,
                              double elapsed) {
    tbx_time_shift *last = &entity->time_shift;
    if (last->drawn && base != last->base) {
        last->error = tbx_add(last->error, tbx_sub(last->shift, shift));
        if (tbx_longer_side(last->error) > FADED_UP_TO || teleports_after(entity, time))
            last->error = tbx_xy(0, 0);
    }
    tbx_vec error = last->error;
    if (tbx_longer_side(error) < TBX_PX / 64)
        error = tbx_xy(0, 0);
    else
        error = tbx_blend(error, tbx_xy(0, 0), elapsed / (elapsed + (base ? GAIN_FADES_IN : LOSS_FADES_IN)));
    *last = (tbx_time_shift){true, base, shift, error};
    return tbx_add(shift, error);
}
