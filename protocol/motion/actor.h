// An actor: the part of an entity that the scene step reads and writes. The server's entities and a client's
// predicted ones each begin with an actor, so the one step runs over both, in place.
#ifndef TBX_MOTION_ACTOR_H
#define TBX_MOTION_ACTOR_H

#include "base/prefetch.h"
#include "motion/body.h"
#include "motion/fields.h"

// A reference to an entity. Slots are reused and ids are not, so it never refers to a different entity. A
// zeroed reference is none.
typedef struct {
    uint32_t slot, id;
} tbx_ref;

typedef enum {
    TBX_LIFE_FREE, // an empty slot
    TBX_LIFE_ALIVE,
    TBX_LIFE_DEAD,    // until it respawns; a player, until the next round
    TBX_LIFE_REMOVED, // until the end of the tick, so that its events can still be read
} tbx_life;

// What contact detection reads comes first, and then what a step does, so that each touches few cache lines.
// clang-format off
#define TBX_ACTOR_MEMBERS                                                                                 \
    uint32_t id;                                                                                          \
    uint16_t kind;                                                                                        \
    uint8_t team;                                                                                         \
    uint8_t stopped;        /* a bit for each tbx_side at which its last step was stopped */              \
    tbx_life life;                                                                                        \
    uint32_t teleports;     /* how many times it has teleported */                                    \
    bool mover;             /* it is stepped */                                                           \
    bool extrapolated;      /* it keeps its step_velocity, since a client cannot tell what moves it */    \
    bool collider;          /* it detects some kind */                                                    \
    bool fresh;             /* it came to life since the last detection, so all its contacts are new */   \
    bool runs_controller;   /* its kind has one, and this end has all that it reads */                    \
    const tbx_fields *fields;                                                                             \
    const tbx_input *input; /* NULL for what is not a player */                                           \
    tbx_ref owner;                                                                                        \
    tbx_vec moved;          /* the straight line of its last step, which detection sweeps */              \
    tbx_body body;                                                                                        \
    tbx_vec step_velocity;  /* how far its next step will move it, if nothing changes */                  \
    int64_t health;                                                                                       \
    double *state;          /* see state.h; NULL while its kind declares none and its angle is zero */
// clang-format on

typedef struct {
    TBX_ACTOR_MEMBERS
} tbx_actor;

// As a struct's first member, this gives it `actor` and also each of an actor's members by name.
#define TBX_ACTOR             \
    union {                   \
        tbx_actor actor;      \
        struct {              \
            TBX_ACTOR_MEMBERS \
        };                    \
    }

// An array of structs that begin with an actor. An actor's place in it is its slot.
typedef struct {
    void *items;
    size_t count, stride;
} tbx_actors;

#define TBX_ACTORS(array) ((tbx_actors){(array)->items, (array)->count, sizeof *(array)->items})

static inline tbx_actor *tbx_actor_at(tbx_actors actors, size_t slot) {
    return (tbx_actor *)((char *)actors.items + slot * actors.stride);
}

// Its player's input, or an empty one.
static inline const tbx_input *tbx_actor_input(const tbx_actor *actor) {
    static const tbx_input none;
    return actor->input ? actor->input : &none;
}

static inline tbx_box tbx_actor_box(const tbx_actor *actor) {
    return tbx_box_at(actor->body.at, tbx_size_of(actor->fields));
}

static inline double tbx_actor_angle(const tbx_actor *actor) {
    return actor->state ? actor->state[0] : 0;
}

// An actor that a script has asked for. `fields` also has its starting velocity.
typedef struct {
    uint16_t kind;
    bool own_fields; // they differ from the kind's in more than starting values
    tbx_fields fields;
    tbx_vec at;
    double state[TBX_STATE_NUMBERS];
} tbx_new_actor;

// Prefetches what contact detection reads.
static inline void tbx_prefetch_shape(const tbx_actor *actor) {
    TBX_PREFETCH(actor);
    TBX_PREFETCH(&actor->moved);
    TBX_PREFETCH(&actor->body.at.y);
}

#endif
