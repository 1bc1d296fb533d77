// Patrol routes. A place on one depends on the round's clock alone, so it costs clients no bytes.
#ifndef TBX_MOTION_PATH_H
#define TBX_MOTION_PATH_H

#include "base/memory.h"
#include "motion/fixed.h"

typedef struct {
    tbx_vec at;
    tbx_fixed distance; // along the path
} tbx_waypoint;

typedef TBX_ARRAY(tbx_waypoint) tbx_path;
typedef TBX_ARRAY(tbx_path) tbx_paths;

void tbx_path_extend(tbx_path *path, tbx_vec point);
void tbx_paths_free(tbx_paths *paths);

// The place after `clock` ticks, going round or there and back. The path has at least one point.
tbx_vec tbx_path_place(const tbx_path *path, bool loop, tbx_fixed speed, int64_t clock);

#endif
