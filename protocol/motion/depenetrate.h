// The search for the nearest free place.
#ifndef TBX_MOTION_DEPENETRATE_H
#define TBX_MOTION_DEPENETRATE_H

#include "motion/scene.h"

// Moves `corner` to the nearest place in the world where a box of `size` overlaps no solid. Returns false,
// and leaves it, when there is none among the nearest few thousand walls.
//
// `from` is the mover's shape before it got into the solids, or NULL if it has just appeared. The place is
// then on the same side of every other solid: at the same size it can get there in a straight line, and at
// another it still covers the old centre.
bool tbx_depenetrate(tbx_scene *scene, tbx_vec *corner, tbx_vec size, const tbx_convex *from);

#endif
