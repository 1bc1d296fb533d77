// The working state of the bodies' step. This is what its files share, and is not for other code.
#ifndef TBX_MOTION_BODY_STEP_H
#define TBX_MOTION_BODY_STEP_H

#include "motion/bodies.h"
#include "motion/mover.h"

// A body in this step: each that is awake, and each sleeping one that is next to one of those.
typedef struct {
    tbx_actor *actor;
    uint32_t slot;
    uint32_t first_link; // 0 for none
    tbx_box box;         // where it is now
    tbx_box reach;       // all that it may cover in this tick, as far as its pairs have been found
    tbx_vec speed;       // its velocity, with what carriers and impulses add
    tbx_vec offset;   // impacts bend its way: since the last, at time t, it is offset + speed * t from `box`
    int64_t time;     // of that impact, out of TBX_FINE_ONE
    int64_t earliest; // of the impacts that the solver's pass has found for it
    uint32_t mark;    // the last body found to be paired with it already, plus one
    bool round, collider, asleep;
    bool outgrew; // it has left the reach that it began with
    bool changed; // it is in the list of that name
    bool shoved;  // a moving solid pushed or carried it, perhaps through other bodies
    bool crowded; // its neighbours may matter to its move
    bool is_lifted;
    bool entered;  // it has moved, or is waiting for others to
    bool woken;    // a neighbour has moved, or has hit it
    bool diverted; // it did not end where the solver meant it to
    bool held;     // as in tbx_obstacle
    uint8_t stopped;
    uint32_t stopper[2];
    tbx_fixed ride_span; // how far the bodies under it may carry it
    tbx_fixed lifted;    // out of the way of the body under it
    tbx_vec start;       // where its tick began
    tbx_vec adjustment;  // in turn: its shove; how far it eases; how far it moves its riders
    tbx_vec carried;     // by solids and the bodies under it
} tbx_body_state;

// Two bodies whose reaches meet. Each body has its pairs in a linked list, in which a link is twice a pair's
// index, plus the body's side, plus one.
typedef struct {
    uint32_t bodies[2], next[2];
    uint8_t pass;  // the last of the solver's to test it
    uint8_t rider; // 1 + the side that stands on the other, or 0
    bool blocks;   // they may meet in this tick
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
    bool any_resting;  // of those in the step, so that there is one to wake
    bool any_collider; // likewise, so that their touches are contacts
    TBX_ARRAY(tbx_body_state) states;
    TBX_ARRAY(tbx_body_pair) pairs;
    tbx_indices changed;  // the bodies whose pairs are to be looked at again
    tbx_indices state_of; // by slot, for the sleeping: an index in `states`, if that state has the slot

    tbx_grid awake_grid, outgrown_grid; // of indices in `states`
    tbx_grid sleeping_grid;             // of slots; it lasts from tick to tick
    tbx_grid_items sleeping, reaches;
    tbx_indices awake, outgrown, found, batch, askers, to_pair, partners, retested, stack;
    TBX_ARRAY(tbx_body_impact) impacts;
    TBX_ARRAY(tbx_obstacle) obstacles;
};

// body_pairs.c
void tbx_bodies_sort_awake(tbx_bodies *self); // fills `awake` with slots
tbx_body_state *tbx_bodies_add(tbx_bodies *self, uint32_t slot);
void tbx_bodies_pair_all(tbx_bodies *self);
void tbx_bodies_pair_changed(tbx_bodies *self);
void tbx_bodies_wake(tbx_bodies *self); // those that are `woken`

// body_solver.c
void tbx_bodies_pass_on_shoves(tbx_bodies *self);
void tbx_bodies_ease_apart(tbx_bodies *self);
void tbx_bodies_solve_impacts(tbx_bodies *self);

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

// Under gravity a pile of balls never quite stops. A body is at rest while it stays this near one place,
// which is as far as it would roll in that time on a slope of a quarter of a degree.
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

static inline void tbx_bodies_mark_changed(tbx_bodies *self, tbx_body_state *state) {
    if (!state->changed) TBX_PUSH(&self->changed, (uint32_t)(state - self->states.items));
    state->changed = true;
}

#endif
