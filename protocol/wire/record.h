// What clients are told of one entity, in groups that change and are sent independently. An entry holds the
// current value of each group that changed since the client last acknowledged that entity. It is therefore
// right whichever packets arrived in between, and neither end keeps old snapshots.
#ifndef TBX_WIRE_RECORD_H
#define TBX_WIRE_RECORD_H

#include "motion/body.h"
#include "wire/pack.h"
#include "wire/unpack.h"

// In the order of their bits in an entry's mask. New groups go at the end.
typedef enum {
    TBX_GROUP_MOTION,
    TBX_GROUP_STATUS,
    TBX_GROUP_SCORE,
    TBX_GROUP_EXACT,
    TBX_GROUP_BODY,
    TBX_GROUP_FACING,
    TBX_GROUP_IDENTITY, // its presence makes the entry whole: all other groups start from zero
    TBX_GROUP_FIELDS,
    TBX_GROUP_VALUES,
    TBX_GROUP_INPUT,
    TBX_GROUP_POSE,
    TBX_GROUP_STATE,
    TBX_GROUP_COUNT,
} tbx_group;

#define TBX_BIT(group) (1U << (group))

enum { TBX_MATCH_HANDLE = 0 }; // see match_entry.h

// Motion at a constant velocity, which holds until the next course is sent.
typedef struct {
    int64_t tick;
    tbx_vec at, velocity;
} tbx_course;

enum {
    TBX_FLAG_DEAD = 1,
    TBX_FLAG_GROUNDED = 2,
    TBX_FLAG_SAFE = 4,
    TBX_FLAG_READY = 8,
    TBX_FLAG_AWAY = 16,
    TBX_FLAG_DASHING = 32
};

typedef struct {
    int64_t flags, health;
    int64_t teleports; // changes at each teleport, so that clients do not interpolate across it
    int64_t team, owner;
} tbx_record_status;

enum { TBX_FACING_UNIT = 100, TBX_ANGLE_UNIT = 1024 };

// What a client that does not predict an entity gets of its angle and its state.
typedef struct {
    int64_t angle;    // in radians, out of TBX_ANGLE_UNIT
    int64_t booleans; // a bit for each place in its state
} tbx_pose;

typedef struct {
    tbx_course motion; // in 1/16 px and 1/64 px/s: for drawing
    tbx_course exact;  // in the simulation's units: for what the client predicts
    tbx_record_status status;
    int64_t score;
    tbx_vec facing; // out of TBX_FACING_UNIT
    int64_t body[TBX_BODY_NUMBERS];
    tbx_span identity, fields, values; // packed
    tbx_vec move; // the last input of a player that is a body; its buttons are the body's `held`
    tbx_pose pose;
    tbx_span state; // packed: see state.h
} tbx_record;

typedef enum { TBX_ROLE_THING, TBX_ROLE_PLAYER, TBX_ROLE_BOT } tbx_role;

typedef struct {
    int64_t id, kind, tiled_id, role;
    tbx_span name;
    int64_t spawned_at; // the round's clock when a player's controller spawned it, or 0
} tbx_identity;

// A mask of zero removes the handle's entity.
void tbx_write_entry(tbx_writer *writer, uint32_t handle, uint32_t mask, const tbx_record *record,
                     int64_t tick);
size_t tbx_entry_items(uint32_t mask); // how many msgpack values that wrote

// Reads the groups of an entry, after its handle and mask, over the record.
void tbx_read_groups(tbx_reader *reader, uint32_t mask, tbx_record *record, int64_t tick);

// The groups that hold anything but zeros: all that a whole entry needs.
uint32_t tbx_groups_in_use(const tbx_record *record);

void tbx_write_identity(tbx_writer *writer, const tbx_identity *identity);
bool tbx_read_identity(tbx_span packed, tbx_identity *identity);

// `step_velocity` is the motion of a tick, in the simulation's units, as are the places that come back.
tbx_course tbx_coarse_course(int64_t tick, tbx_vec at, tbx_vec step_velocity, int tick_rate);
tbx_vec tbx_coarse_place(const tbx_course *course, int64_t tick, int tick_rate);
tbx_vec tbx_coarse_velocity(const tbx_course *course, int tick_rate);
tbx_vec tbx_exact_place(const tbx_course *course, int64_t tick);

// Pack and unpack all of a body except its position. The exact course's velocity is `step_velocity`.
void tbx_pack_body(int64_t *numbers, const tbx_body *body, tbx_vec step_velocity);
tbx_body tbx_unpack_body(const tbx_record *record, int64_t tick);

#endif
