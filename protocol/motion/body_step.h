// The working state of the bodies' step. This is what its files share, and is not for other code.
#ifndef TBX_MOTION_BODY_STEP_H
#define TBX_MOTION_BODY_STEP_H

#include "motion/bodies.h"
#include "motion/mover.h"

// A body in this step: one that is awake, or asleep next to one that is awake. The members that neighbours
// read come first, in two cache lines.
typedef struct {
    tbx_box box;    // where it is now
    tbx_vec speed;  // its velocity, with what carriers and impulses add
    tbx_vec offset; // since its last impact, at time t it is offset + speed * t from `box`
    tbx_box reach;  // all that it may cover in this tick, as far as its pairs have been found
    int64_t time;   // of that impact, out of TBX_FINE_ONE
    tbx_actor *actor;
    uint32_t first_link; // 0 for none
    uint32_t mark;       // the last body found to be paired with it already, plus one
    bool round : 1, collider : 1, asleep : 1;
    bool may_ride : 1;                // under gravity, it is grounded or has yet to fall
    bool may_rest : 1, near_rest : 1; // it, or a neighbour, may be coming to rest
    bool picky : 1;                   // it does not push every kind
    bool changed : 1;                 // it is in the list of that name
    bool shoved : 1;                  // a moving solid pushed or carried it, perhaps through other bodies
    bool hindered : 1; // a wall or a neighbour may keep it from the motion that the solver gave it
    bool is_lifted : 1;
    bool entered : 1;  // it has moved, or is waiting for others to
    bool woken : 1;    // a neighbour has moved, or has hit it
    bool diverted : 1; // it did not end where the solver meant it to
    bool held : 1;     // as in tbx_obstacle
    bool blocked : 1;  // a wall, perhaps behind other bodies, cut its shove short
    bool crushed : 1;
    uint8_t stopped;
    uint32_t slot;

    union {
        uint32_t shover;  // until the solver runs: the body that passed it its shove, plus one
        int64_t earliest; // of the impacts that the solver's pass has found for it
    };
    uint32_t stopper[2];
    tbx_vec start;       // where its tick began
    tbx_vec adjustment;  // in turn: its shove; how far it eases; how far it moves its riders
    tbx_vec carried;     // by solids and the bodies under it
    tbx_fixed ride_span; // how far the bodies under it may carry it
    tbx_fixed lifted;    // out of the way of the body under it
    tbx_fixed grip;      // the part of this tick's friction that is left to resist a push
} tbx_body_state;

// Two bodies whose reaches meet. Each body has its pairs in a linked list, in which a link is twice a pair's
// index, plus the body's side, plus one.
typedef struct {
    uint32_t bodies[2], next[2];
    uint8_t pass;  // the last of the solver's to test it
    uint8_t rider; // 1 + the side that stands on the other, or 0
    bool met;
} tbx_body_pair;

typedef struct {
    uint32_t pair;
    int64_t time;
    tbx_vec normal; // toward the pair's first body
} tbx_body_impact;

struct tbx_bodies {
    tbx_scene *scene;
    tbx_actors actors;
    bool is_solving;   // before this, each pair is tested as it is found, while its bodies are in the cache
    bool any_overlap;  // of the bodies in the step, so that some must ease apart
    bool any_collider; // likewise, so that their touches are contacts
    TBX_ARRAY(tbx_body_state) states;
    TBX_ARRAY(tbx_body_pair) pairs;
    tbx_indices hindered;
    tbx_indices changed;  // the bodies whose pairs are to be looked at again
    tbx_indices state_of; // by slot, for the sleeping: an index in `states`, if that state has the slot

    tbx_grid awake_grid, outgrown_grid;         // of indices in `states`
    tbx_grid sleeping_grid;                     // of slots; it lasts from tick to tick
    tbx_grid_items sleeping, reaches, outgrown; // the last, of the reaches that have been extended
    size_t sleepers;                            // noted so far in this step
    bool sleeping_changed;
    tbx_indices woken; // slots
    tbx_indices to_wake, found, to_pair, partners, retested, stack;
    tbx_grid_pairs candidates, sorted;
    TBX_ARRAY(tbx_body_impact) impacts;
    TBX_ARRAY(tbx_obstacle) obstacles;
};

// body_pairs.c
void tbx_bodies_reset(tbx_bodies *self);
void tbx_bodies_note_sleeper(tbx_bodies *self, uint32_t slot);
void tbx_bodies_wake_disturbed(tbx_bodies *self); // once all sleepers are noted; it lists them in `woken`
tbx_body_state *tbx_bodies_add(tbx_bodies *self, uint32_t slot);
void tbx_bodies_set_reach(tbx_bodies *self, tbx_body_state *state); // of the newest, once it has its speed
void tbx_bodies_pair_all(tbx_bodies *self);
void tbx_bodies_pair_changed(tbx_bodies *self);
void tbx_bodies_wake_neighbours(tbx_bodies *self); // those in `to_wake`

// body_solver.c
void tbx_bodies_test_pair(tbx_bodies *self, tbx_body_pair *pair); // adds its impact, if it has one
void tbx_bodies_pass_on_shoves(tbx_bodies *self);
void tbx_bodies_ease_apart(tbx_bodies *self);
void tbx_bodies_solve_impacts(tbx_bodies *self);

// As tbx_overlap, with no branches, for where the answer is random.
static inline bool tbx_overlap_evenly(const tbx_box *a, const tbx_box *b) {
    return ((a->min.x - b->max.x) & (b->min.x - a->max.x) & (a->min.y - b->max.y) & (b->min.y - a->max.y)) <
           0;
}

static inline void tbx_prefetch_neighbour(const tbx_bodies *self, uint32_t index) {
    const tbx_body_state *state = &self->states.items[index];
    TBX_PREFETCH(state);
    TBX_PREFETCH(&state->reach);
    TBX_PREFETCH(&state->slot);
}

static inline void tbx_prefetch_state(const tbx_bodies *self, uint32_t index) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < sizeof(tbx_body_state); offset += TBX_CACHE_LINE)
        TBX_PREFETCH((const char *)&self->states.items[index] + offset);
}

static inline void tbx_prefetch_actor(const tbx_actor *actor) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset <= sizeof *actor; offset += TBX_CACHE_LINE)
        TBX_PREFETCH((const char *)actor + offset);
}

static inline tbx_body_pair *tbx_link_pair(const tbx_bodies *self, uint32_t link) {
    return &self->pairs.items[(link - 1) / 2];
}

static inline int tbx_link_side(uint32_t link) {
    return (int)((link - 1) % 2);
}

static inline uint32_t tbx_link_next(const tbx_bodies *self, uint32_t link) {
    return tbx_link_pair(self, link)->next[tbx_link_side(link)];
}

static inline tbx_body_state *tbx_link_other(const tbx_bodies *self, uint32_t link) {
    return &self->states.items[tbx_link_pair(self, link)->bodies[!tbx_link_side(link)]];
}

// Whether the link's own body stands on the other, and the reverse.
static inline bool tbx_link_rides(const tbx_bodies *self, uint32_t link) {
    return tbx_link_pair(self, link)->rider == 1 + tbx_link_side(link);
}

static inline bool tbx_link_carries(const tbx_bodies *self, uint32_t link) {
    return tbx_link_pair(self, link)->rider == 2 - tbx_link_side(link);
}

static inline int64_t tbx_ticks_to_sleep(const tbx_scene *scene) {
    return scene->tick_rate / 2;
}

// Under gravity a pile of balls never quite stops, so a body counts as at rest while it stays within this
// distance of one place. It is how far a ball would roll, in the time that it takes to fall asleep, on a
// slope of a quarter of a degree.
static inline tbx_fixed tbx_rest_distance(const tbx_scene *scene, const tbx_fields *fields) {
    int64_t ticks = tbx_ticks_to_sleep(scene);
    return fields->gravity ? tbx_min(tbx_abs(fields->gravity) * tbx_max(ticks * ticks / 450, 2), 2 * TBX_PX)
                           : 0;
}

static inline tbx_convex tbx_state_shape(const tbx_body_state *state) {
    return (tbx_convex){state->box, state->round};
}

static inline tbx_vec tbx_state_motion(const tbx_body_state *state) {
    return tbx_add(state->offset, state->speed);
}

static inline tbx_mover tbx_state_mover(const tbx_bodies *self, const tbx_body_state *state) {
    tbx_actor *actor = state->actor;
    tbx_mover mover = tbx_mover_of(&actor->body, actor->fields, self->scene);
    mover.dropping = tbx_drops_through(actor->fields, tbx_actor_input(actor));
    return mover;
}

// Call it after its actor's place has changed.
static inline void tbx_state_follow_actor(tbx_body_state *state) {
    state->box = tbx_box_moved(state->box, tbx_sub(state->actor->body.at, state->box.min));
}

static inline void tbx_bodies_wake(tbx_bodies *self, tbx_body_state *state) {
    if (!state->woken) TBX_PUSH(&self->to_wake, (uint32_t)(state - self->states.items));
    state->woken = true;
}

static inline void tbx_bodies_hinder(tbx_bodies *self, tbx_body_state *state) {
    if (!state->hindered) TBX_PUSH(&self->hindered, (uint32_t)(state - self->states.items));
    state->hindered = true;
}

static inline void tbx_bodies_mark_changed(tbx_bodies *self, tbx_body_state *state) {
    if (!state->changed) TBX_PUSH(&self->changed, (uint32_t)(state - self->states.items));
    state->changed = true;
}

#endif
