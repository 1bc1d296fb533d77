// The fields of a kind. Parsing, checking, run-time changes, hashing and the wire all follow from one table.
#ifndef TBX_MOTION_FIELDS_H
#define TBX_MOTION_FIELDS_H

#include "motion/fixed.h"
#include "motion/state.h"

#include <stddef.h>
#include <string.h>

typedef enum {
    TBX_UNIT_LENGTH,       // px
    TBX_UNIT_SPEED,        // px/s, kept as a length a tick
    TBX_UNIT_ACCELERATION, // px/s², kept as a length a tick a tick
    TBX_UNIT_TIME,         // s, kept in ticks
    TBX_UNIT_NUMBER,       // kept out of TBX_ONE
    TBX_UNIT_DECAY,        // a share lost in a second, kept as the share of TBX_FINE_ONE lost in a tick
    TBX_UNIT_ANGLE,        // radians, kept out of TBX_FINE_ONE
    TBX_UNIT_WHOLE,
    TBX_UNIT_FLAG,
    TBX_UNIT_CHOICE, // kept as its place among the words
    TBX_UNIT_COLOR,  // 0xRRGGBB
    TBX_UNIT_PATH,   // a place among the game's paths, from 1
} tbx_unit;

#define TBX_NONE (-1) // for a time, a score or a colour that is not set

// A row's place is its number on the wire, so new rows go at the end. Clients are told the fields that are
// `sent`, which are those that drawing and prediction need.
// clang-format off
//    name           unit          default   lowest   highest   sent   words
#define TBX_FIELDS(ROW)                                                                                   \
    ROW(w,             LENGTH,       0,        0,       262144,   true,  NULL)                            \
    ROW(h,             LENGTH,       0,        0,       262144,   true,  NULL)                            \
    ROW(radius,        LENGTH,       0,        0,       131072,   true,  NULL)                            \
    ROW(color,         COLOR,        TBX_NONE, 0,       0xffffff, true,  NULL)                            \
    ROW(visible,       FLAG,         1,        0,       1,        true,  NULL)                            \
    ROW(solid,         CHOICE,       0,        0,       3,        true,  "false true top after_exit")     \
    ROW(control,       CHOICE,       0,        0,       2,        true,  "none top_down platformer")      \
    ROW(speed,         SPEED,        0,        0,       65536,    true,  NULL)                            \
    ROW(jump,          SPEED,        0,        0,       65536,    true,  NULL)                            \
    ROW(gravity,       ACCELERATION, 0,        -1e6,    1e6,      true,  NULL)                            \
    ROW(path,          PATH,         0,        0,       1 << 20,  true,  NULL)                            \
    ROW(loop,          FLAG,         0,        0,       1,        true,  NULL)                            \
    ROW(on_wall,       CHOICE,       0,        0,       3,        true,  "slide bounce despawn pass")     \
    ROW(on_edge,       CHOICE,       3,        0,       4,        true,  "slide bounce despawn wall wrap")\
    ROW(collidable,    FLAG,         1,        0,       1,        true,  NULL)                            \
    ROW(priority,      WHOLE,        0,        -1e9,    1e9,      true,  NULL)                            \
    ROW(carries,       FLAG,         0,        0,       1,        true,  NULL)                            \
    ROW(pickup,        WHOLE,        TBX_NO_PICKUP, -1e9, 1e9,    true,  NULL)                            \
    ROW(damage,        WHOLE,        0,        0,       1e9,      true,  NULL)                            \
    ROW(harmless,      FLAG,         0,        0,       1,        true,  NULL)                            \
    ROW(health,        WHOLE,        1,        1,       1e9,      true,  NULL)                            \
    ROW(vx,            SPEED,        0,        -65536,  65536,    false, NULL)                            \
    ROW(vy,            SPEED,        0,        -65536,  65536,    false, NULL)                            \
    ROW(contacts,      CHOICE,       0,        0,       1,        false, "all first")                     \
    ROW(on_hit,        CHOICE,       0,        0,       2,        false, "none bounce despawn")           \
    ROW(invulnerable,  TIME,         1,        0,       1e6,      false, NULL)                            \
    ROW(respawn,       TIME,         TBX_NONE, 0,       1e6,      false, NULL)                            \
    ROW(lifetime,      TIME,         TBX_NONE, 0,       1e6,      false, NULL)                            \
    ROW(acceleration,  ACCELERATION, 0,        0,       1e6,      true,  NULL)                            \
    ROW(friction,      ACCELERATION, 0,        0,       1e6,      true,  NULL)                            \
    ROW(max_fall,      SPEED,        0,        0,       65536,    true,  NULL)                            \
    ROW(coyote,        TIME,         0,        0,       60,       true,  NULL)                            \
    ROW(jump_buffer,   TIME,         0,        0,       60,       true,  NULL)                            \
    ROW(jump_cut,      NUMBER,       0,        0,       1,        true,  NULL)                            \
    ROW(air_jumps,     WHOLE,        0,        0,       1e6,      true,  NULL)                            \
    ROW(drop_through,  FLAG,         0,        0,       1,        true,  NULL)                            \
    ROW(dash,          SPEED,        0,        0,       65536,    true,  NULL)                            \
    ROW(dash_time,     TIME,         0.15,     0,       60,       true,  NULL)                            \
    ROW(dash_cooldown, TIME,         0.5,      0,       3600,     true,  NULL)                            \
    ROW(knockback,     SPEED,        0,        0,       65536,    false, NULL)                            \
    ROW(impulse_time,  TIME,         0.25,     0,       60,       false, NULL)                            \
    ROW(facing,        CHOICE,       0,        0,       2,        true,  "none move aim")                 \
    ROW(predict,       FLAG,         0,        0,       1,        true,  NULL)                            \
    ROW(max_slope,     NUMBER,       50,       0,       89,       true,  NULL)                            \
    ROW(step_height,   LENGTH,       0,        0,       4096,     true,  NULL)                            \
    ROW(mass,          NUMBER,       0,        0.001,   1e6,      true,  NULL)                            \
    ROW(bounciness,    NUMBER,       0,        0,       1,        true,  NULL)                            \
    ROW(drag,          DECAY,        0,        0,       1,        true,  NULL)                            \
    ROW(angle,         ANGLE,        0,        -1e6,    1e6,      false, NULL)                            \
    ROW(compensated,   FLAG,         0,        0,       1,        false, NULL)
// clang-format on

#define TBX_NO_PICKUP INT32_MIN // a pickup may be worth nothing, or less

enum { TBX_SOLID_NO, TBX_SOLID_YES, TBX_SOLID_TOP, TBX_SOLID_AFTER_EXIT };
enum { TBX_CONTROL_NONE, TBX_CONTROL_TOP_DOWN, TBX_CONTROL_PLATFORMER };
enum { TBX_SLIDE, TBX_BOUNCE, TBX_DESPAWN, TBX_PASS, TBX_AS_WALL = TBX_PASS, TBX_WRAP };
enum { TBX_CONTACTS_ALL, TBX_CONTACTS_FIRST };
enum { TBX_FACING_NONE, TBX_FACING_MOVE, TBX_FACING_AIM };

#define TBX_FIELD_NUMBER(name, ...) TBX_FIELD_##name,
enum { TBX_FIELDS(TBX_FIELD_NUMBER) TBX_FIELD_COUNT };

// The number of fields in the first release. Maps from then may use a later field's name for their own data.
enum { TBX_FIRST_RELEASE_FIELDS = TBX_FIELD_predict + 1 };

enum { TBX_MAX_KINDS = 256 };

typedef struct {
    uint8_t bits[TBX_MAX_KINDS / 8];
} tbx_kind_set;

#define TBX_FIELD_MEMBER(name, ...) int64_t name;
typedef struct {
    union {
        struct {
            TBX_FIELDS(TBX_FIELD_MEMBER)
        };
        int64_t values[TBX_FIELD_COUNT];
    };
    tbx_kind_set detects, pushes;
    tbx_fixed path_phase; // added to the distance along its path, so that a change of speed does not move it

    // These come with the kind, and never differ from it.
    const tbx_state_layout *state; // or NULL
    uint8_t controller;            // a place among the game's controllers, from 1
    bool fully_sent; // the game has controllers, so clients get every field, and invisible predicted entities
} tbx_fields;

typedef struct {
    const char *name;
    tbx_unit unit;
    double initial, lowest, highest; // in the game file's units
    bool sent;
    const char *words; // with spaces between
} tbx_field_def;

extern const tbx_field_def tbx_field_table[TBX_FIELD_COUNT];

int64_t tbx_field_default(const tbx_field_def *def, int tick_rate);
tbx_fields tbx_default_fields(int tick_rate);

// Between the game file's units and the simulation's.
int64_t tbx_unit_in(tbx_unit unit, double value, int tick_rate);
double tbx_unit_out(tbx_unit unit, int64_t value, int tick_rate);

static inline bool tbx_kind_set_has(const tbx_kind_set *set, unsigned kind) {
    return set->bits[kind / 8] >> kind % 8 & 1;
}

static inline bool tbx_kind_set_is_full(const tbx_kind_set *set) {
    uint64_t words[sizeof set->bits / 8], all = UINT64_MAX;
    memcpy(words, set->bits, sizeof words);
    for (size_t index = 0; index < sizeof words / 8; index++) all &= words[index];
    return all == UINT64_MAX;
}

static inline void tbx_kind_set_add(tbx_kind_set *set, unsigned kind) {
    set->bits[kind / 8] |= (uint8_t)(1U << kind % 8);
}

static inline bool tbx_same_fields(const tbx_fields *a, const tbx_fields *b) {
    return memcmp(a->values, b->values, sizeof a->values) == 0 && a->path_phase == b->path_phase &&
           memcmp(&a->detects, &b->detects, sizeof a->detects) == 0 &&
           memcmp(&a->pushes, &b->pushes, sizeof a->pushes) == 0;
}

// Whether an entity blocks and pushes other bodies. Solids and path followers are not bodies, since nothing
// stops them.
static inline bool tbx_is_body(const tbx_fields *fields) {
    return fields->mass && !fields->solid && !fields->path;
}

// Clients are told of what is drawn, what stops them, and what their controllers may look for.
static inline bool tbx_is_sent(const tbx_fields *fields) {
    return fields->visible || fields->solid || (fields->predict && fields->fully_sent);
}

static inline void tbx_start_state(const tbx_fields *fields, double *state) {
    state[0] = (double)fields->angle / (double)TBX_FINE_ONE;
    tbx_state_restart(fields->state, state);
}

static inline tbx_vec tbx_size_of(const tbx_fields *fields) {
    return tbx_xy(fields->w, fields->h);
}

// A solid may be a line.
static inline bool tbx_has_size(const tbx_fields *fields) {
    return fields->solid ? fields->w || fields->h : fields->w && fields->h;
}

// Whether clients step the entity themselves. Anything that moves a player must be known exactly, and ahead
// of time.
static inline bool tbx_is_predicted(const tbx_fields *fields) {
    return fields->solid || fields->carries || fields->path || fields->predict;
}

#endif
