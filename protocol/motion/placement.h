// Putting a mover somewhere between steps, and keeping it out of solids.
#ifndef TBX_MOTION_PLACEMENT_H
#define TBX_MOTION_PLACEMENT_H

#include "motion/step.h"

// Readies a mover that has just appeared: at the nearest free place, and grounded if it stands on something.
tbx_step_result tbx_settle(tbx_body *body, const tbx_fields *fields, tbx_scene *scene);

// Readies a mover that filled `before`, and has been resized or moved a little. It stays on its side of every
// solid, and on its floor. Returns false, and changes nothing, if it does not fit.
bool tbx_refit(tbx_body *body, const tbx_fields *fields, tbx_scene *scene, tbx_box before);

// Where a body would get to if it went by `motion` now, stopped as a step would be.
tbx_vec tbx_reach(const tbx_body *body, const tbx_fields *fields, tbx_scene *scene, tbx_vec motion);

#endif
