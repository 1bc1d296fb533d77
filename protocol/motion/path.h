// Patrol routes. A place on one depends on the round's clock alone, so it costs clients no bytes.
#ifndef TBX_MOTION_PATH_H
#define TBX_MOTION_PATH_H

#include "base/memory.h"
#include "motion/fields.h"

typedef struct {
    tbx_vec at;
    tbx_fixed distance; // along the path
} tbx_waypoint;

typedef TBX_ARRAY(tbx_waypoint) tbx_path;
typedef TBX_ARRAY(tbx_path) tbx_paths;

void tbx_path_extend(tbx_path *path, tbx_vec point);
void tbx_paths_free(tbx_paths *paths);

// The position after `clock` ticks of an entity with these fields, which must name one of the paths.
tbx_vec tbx_path_place(const tbx_paths *paths, const tbx_fields *fields, int64_t clock);

// Sets the phase of `changed`, so that at `clock` it is where `before` had it on the same path.
void tbx_path_keep_place(const tbx_paths *paths, const tbx_fields *before, tbx_fields *changed,
                         int64_t clock);

#endif
