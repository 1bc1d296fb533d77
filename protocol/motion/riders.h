// A client draws predicted entities ahead of the server, and the rest in the past. An entity in the past that
// stands on a predicted platform, or is carried by one, is shifted along with it. The client's drawing and
// the server's lag compensation both use this code.
#ifndef TBX_MOTION_RIDERS_H
#define TBX_MOTION_RIDERS_H

#include "motion/fields.h"
#include "motion/scene.h"

typedef struct {
    const tbx_fields *fields;
    uint32_t id;
    uint16_t kind;
    uint32_t index;    // the caller's own
    tbx_vec at;        // in the past
    tbx_vec shift;     // from there to where it is drawn
    uint32_t base;     // the id of the predicted entity whose shift it has, or 0
    int64_t base_rank; // of several supports, it takes the one that a contact would come to first
} tbx_rider;

typedef struct {
    TBX_ARRAY(tbx_rider) supports, riders;
    tbx_grid grid;
    tbx_indices found;
} tbx_riders;

static inline bool tbx_can_support(const tbx_fields *fields) {
    return fields->solid || fields->carries || tbx_is_body(fields);
}

static inline bool tbx_can_ride(const tbx_fields *fields) {
    return !fields->path &&
           (fields->gravity > 0 || memcmp(&fields->detects, &(tbx_kind_set){0}, sizeof fields->detects) != 0);
}

// Clear, add the predicted entities with their shifts, and if there are `supports`, push the others that can
// ride onto `riders` and resolve.
void tbx_riders_clear(tbx_riders *self);
void tbx_riders_add_support(tbx_riders *self, const tbx_scene *scene, tbx_rider support);

// Sets the `shift` and `base` of each of `riders` that rides. It stops early past the scene's limit on work.
void tbx_riders_resolve(tbx_riders *self, tbx_scene *scene);
void tbx_riders_free(tbx_riders *self);

#endif
