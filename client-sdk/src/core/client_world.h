// The client's copy of the world, as of the newest snapshot, with the recent past that drawing needs.
#ifndef TBX_CORE_CLIENT_WORLD_H
#define TBX_CORE_CLIENT_WORLD_H

#include "core/level_setup.h"
#include "wire/match_entry.h"
#include "wire/snapshot.h"

typedef struct {
    int64_t tick;
    tbx_vec at;
    bool teleported; // do not interpolate to this keyframe
} tbx_keyframe;

typedef struct {
    int64_t tick;
    double angle;
} tbx_angle_keyframe;

// Where a predicted entity is drawn: on the way to its newest predicted position, plus the error that remains
// from corrections.
typedef struct {
    bool placed;
    tbx_vec at, error;
    tbx_vec predicted; // the newest predicted position
    int64_t teleports; // as of the last snapshot
    tbx_fixed height;  // that `at` is the top of
    double angle;      // as drawn
} tbx_error_smoothing;

// An entity's time shift as of the last frame. See time_shift.h.
typedef struct {
    bool drawn;
    uint32_t base;
    tbx_vec shift, error;
} tbx_time_shift;

typedef struct {
    uint32_t id, tiled_id;
    uint16_t kind;
    tbx_role role;
    bool exact; // it follows the record's `exact` course
    char name[TBX_MAX_LABEL + 1];
    tbx_record record;        // its spans are not kept
    const tbx_fields *fields; // its kind's fields, or `own_fields`
    tbx_fields *own_fields;
    tbx_bytes values;
    TBX_ARRAY(tbx_keyframe) keyframes; // the last is the start of its course
    TBX_ARRAY(tbx_angle_keyframe) angles;
    double *state; // TBX_STATE_NUMBERS, or NULL for zeros; see tbx_has_whole_state
    int64_t appeared_at, gone_at;
    int64_t spawned_at;    // as in tbx_identity
    bool is_new_spawn;     // it has yet to be matched with a predicted one
    uint32_t predicted_id; // of that one
    tbx_error_smoothing smoothing;
    tbx_time_shift time_shift;
    tbx_vec late_error; // from its interpolated place to where it is drawn, after a course came late
} tbx_remote_entity;

typedef struct {
    const tbx_level_setup *setup;
    bool started;
    int64_t first_tick;
    int64_t tick, previous_tick; // of the two newest snapshots
    tbx_round_state round;
    tbx_bytes values; // the match's shared values
    tbx_bytes private_values;
    tbx_vec view;
    TBX_ARRAY(tbx_roster_row) roster;        // by place
    TBX_ARRAY(tbx_remote_entity *) entities; // by handle
    TBX_ARRAY(tbx_remote_entity *) gone;     // removed, but still moving at the time being drawn
    uint32_t newest_id;
    tbx_remote_entity *own;
    int64_t drawn_tick; // no earlier keyframe is needed
    bool scene_changed; // an input to prediction changed, other than the local player's body
} tbx_client_world;

// Empties the world. `setup` must outlive it. A NULL `setup` frees the world.
void tbx_client_world_reset(tbx_client_world *world, const tbx_level_setup *setup);

// `tick` is at least the world's tick. Fails on a malformed entry.
bool tbx_client_world_apply(tbx_client_world *world, const tbx_snapshot *snapshot, int64_t tick);

// Forgets what is older than the time being drawn.
void tbx_client_world_draw_from(tbx_client_world *world, int64_t tick);

// These follow the entity's current course, or its path.
tbx_vec tbx_remote_entity_place(const tbx_client_world *world, const tbx_remote_entity *entity, int64_t tick);
tbx_vec tbx_remote_entity_velocity(const tbx_client_world *world, const tbx_remote_entity *entity);

// Whether the server sends its angle and all its state exactly. Of any other, it sends the pose.
static inline bool tbx_has_whole_state(const tbx_client_world *world, const tbx_remote_entity *entity) {
    return entity == world->own || (entity->exact && entity->role == TBX_ROLE_THING);
}

// Fills TBX_STATE_NUMBERS numbers with what the newest snapshot says.
void tbx_remote_entity_state(const tbx_client_world *world, const tbx_remote_entity *entity, double *state);

void tbx_remote_entity_free(tbx_remote_entity *entity);

#endif
