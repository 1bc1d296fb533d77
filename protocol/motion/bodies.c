#include "motion/body_step.h"

#include "motion/wide.h"

enum { MAX_LIFTED_LEVELS = 16 };
enum { AHEAD = 6 }; // bodies to prefetch

typedef struct {
    void (*call)(const void *context, tbx_actor *actor, const tbx_motion *motion);
    const void *context;
    bool between_steps; // only moving solids move the bodies
} reporter;

void tbx_bodies_free(tbx_bodies *self) {
    if (!self) return;
    tbx_grid *grids[] = {&self->awake_grid, &self->outgrown_grid, &self->sleeping_grid};
    void *arrays[] = {self->states.items,   self->pairs.items,   self->changed.items,  self->state_of.items,
                      self->sleeping.items, self->woken.items,   self->to_wake.items,  self->outgrown.items,
                      self->found.items,    self->to_pair.items, self->partners.items, self->retested.items,
                      self->stack.items,    self->reaches.items, self->hindered.items, self->candidates.items,
                      self->sorted.items,   self->impacts.items, self->obstacles.items};
    for (size_t index = 0; index < TBX_COUNT(grids); index++) tbx_grid_free(grids[index]);
    for (size_t index = 0; index < TBX_COUNT(arrays); index++) free(arrays[index]);
    free(self);
}

static void begin_body(tbx_bodies *self, uint32_t slot, reporter report) {
    tbx_body_state *state = tbx_bodies_add(self, slot);
    tbx_actor *actor = state->actor;
    if (self->states.count + AHEAD < self->states.capacity)
        tbx_prefetch_state(self, (uint32_t)self->states.count + AHEAD);
    if (actor->body.rest_ticks >= TBX_ASLEEP) actor->body.rest_ticks = 0; // it was given a velocity
    if (self->scene->solids.moving) {
        tbx_mover mover = tbx_state_mover(self, state);
        if (mover.meets_solids) tbx_mover_yield(&mover);
        if (mover.motion.result) {
            self->states.count--;
            report.call(report.context, actor, &mover.motion);
            return;
        }
        tbx_state_follow_actor(state);
        state->adjustment = state->carried = tbx_sub(actor->body.at, state->start);
        state->shoved = !tbx_is_zero(state->adjustment);
    }
    if (report.between_steps) {
        tbx_bodies_set_reach(self, state);
        return;
    }
    tbx_vec external = tbx_drive(&actor->body, actor->fields, tbx_actor_input(actor), self->scene);
    state->speed = tbx_add(actor->body.velocity, external);
    tbx_bodies_set_reach(self, state);
}

static void begin_all(tbx_bodies *self, reporter report) {
    tbx_bodies_reset(self);
    for (uint32_t slot = 0; slot < self->actors.count; slot++) {
        const tbx_actor *actor = tbx_actor_at(self->actors, slot);
        if (slot + AHEAD < self->actors.count) tbx_prefetch_actor(tbx_actor_at(self->actors, slot + AHEAD));
        if (actor->life != TBX_LIFE_ALIVE || !tbx_is_body(actor->fields) || actor->extrapolated) continue;
        if (tbx_is_asleep(&actor->body))
            tbx_bodies_note_sleeper(self, slot);
        else
            begin_body(self, slot, report);
    }
    tbx_bodies_wake_disturbed(self);
    TBX_EACH (uint32_t, slot, &self->woken) begin_body(self, *slot, report);
}

// A body that jumps collides with its rider as with any other body.
static bool holds_rider(const tbx_body_state *support) {
    return tbx_state_motion(support).y >= 0;
}

static bool is_ridden_by_other(const tbx_bodies *self, const tbx_body_state *state, uint32_t link) {
    return tbx_link_carries(self, link) && holds_rider(state);
}

static bool rides_on_other(const tbx_bodies *self, uint32_t link) {
    return tbx_link_rides(self, link) && holds_rider(tbx_link_other(self, link));
}

static void list_obstacles(tbx_bodies *self, const tbx_body_state *state, bool with_riders) {
    self->obstacles.count = 0;
    for (uint32_t link = state->first_link; link; link = tbx_link_next(self, link)) {
        const tbx_body_state *other = tbx_link_other(self, link);
        if ((!with_riders && tbx_link_carries(self, link)) || other->actor->life != TBX_LIFE_ALIVE) continue;
        TBX_PUSH(&self->obstacles, (tbx_obstacle){tbx_state_shape(other), other->actor->body.velocity,
                                                  other->slot, other->held});
    }
}

static tbx_mover mover_among_obstacles(const tbx_bodies *self, const tbx_body_state *state) {
    tbx_mover mover = tbx_state_mover(self, state);
    mover.obstacles = self->obstacles.items;
    mover.obstacle_count = self->obstacles.count;
    mover.reach = &state->reach;
    return mover;
}

static void carry(tbx_bodies *self, tbx_body_state *state, tbx_vec motion) {
    list_obstacles(self, state, true);
    tbx_mover mover = mover_among_obstacles(self, state);
    tbx_mover_nudge(&mover, motion);
    state->carried = tbx_add(state->carried, tbx_sub(state->actor->body.at, state->box.min));
    state->diverted = true;
    tbx_state_follow_actor(state);
}

// Lifts the stack on a body from the top down, so that the body has room to climb.
static void lift_riders(tbx_bodies *self, const tbx_body_state *state, tbx_fixed rise, int levels) {
    for (uint32_t link = state->first_link; link && levels > 0; link = tbx_link_next(self, link)) {
        tbx_body_state *rider = tbx_link_other(self, link);
        if (!is_ridden_by_other(self, state, link) || rider->is_lifted) continue;
        tbx_fixed from = rider->box.min.y;
        rider->is_lifted = true;
        lift_riders(self, rider, rise, levels - 1);
        carry(self, rider, tbx_xy(0, -rise));
        rider->lifted = from - rider->box.min.y;
    }
}

static void make_room_to_climb(tbx_bodies *self, const tbx_body_state *state) {
    tbx_vec wish = tbx_state_motion(state);
    bool has_rider = false;
    for (uint32_t link = state->first_link; link; link = tbx_link_next(self, link))
        has_rider |= is_ridden_by_other(self, state, link);
    if (!has_rider || wish.x == 0) return;
    list_obstacles(self, state, false);
    tbx_body trial = state->actor->body;
    tbx_mover mover = mover_among_obstacles(self, state);
    mover.body = &trial;
    tbx_mover_slide(&mover, wish);
    if (trial.at.y < state->box.min.y)
        lift_riders(self, state, state->box.min.y - trial.at.y + 4 * TBX_SKIN, MAX_LIFTED_LEVELS);
}

// A body follows what it stands on. With several supports, it takes x from the slowest and y from the
// highest.
static void ride(tbx_bodies *self, tbx_body_state *state) {
    tbx_vec motion = tbx_xy(INT64_MAX, INT64_MAX);
    for (uint32_t link = state->first_link; link; link = tbx_link_next(self, link)) {
        if (!rides_on_other(self, link)) continue;
        tbx_vec moved = tbx_link_other(self, link)->adjustment;
        motion =
            tbx_xy(tbx_abs(moved.x) < tbx_abs(motion.x) ? moved.x : motion.x, tbx_min(moved.y, motion.y));
    }
    if (motion.y == INT64_MAX || (tbx_is_zero(motion) && !state->lifted)) return;
    tbx_mover mover = tbx_state_mover(self, state);
    if (tbx_mover_has_ground(&mover, true)) return;
    carry(self, state, tbx_xy(motion.x, tbx_max(motion.y + state->lifted, 0)));
}

static tbx_motion make_motion(tbx_bodies *self, tbx_body_state *state) {
    tbx_body *body = &state->actor->body;
    tbx_vec wish = tbx_state_motion(state);
    if (!state->hindered) {
        body->at = tbx_add(body->at, wish);
        return (tbx_motion){tbx_sub(body->at, state->start), state->speed};
    }
    if (body->grounded) make_room_to_climb(self, state);
    list_obstacles(self, state, true);
    tbx_mover mover = mover_among_obstacles(self, state);
    tbx_mover_move(&mover, wish, state->start);
    state->diverted |= !tbx_same(body->at, tbx_add(state->box.min, wish));
    for (uint32_t link = state->first_link; link && state->diverted; link = tbx_link_next(self, link))
        tbx_bodies_hinder(self, tbx_link_other(self, link));
    state->held = mover.held || (body->grounded && state->actor->fields->gravity > 0);
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        if (!(mover.motion.stopped >> 2 * axis & 3))
            mover.motion.step_velocity.on[axis] -= state->offset.on[axis];
    return mover.motion;
}

static inline void count_rest(tbx_bodies *self, const tbx_body_state *state, tbx_motion *motion) {
    tbx_actor *actor = state->actor;
    tbx_body *body = &actor->body;
    bool is_steered = actor->input || actor->fields->control || actor->fields->controller;
    tbx_vec drift = body->rest_ticks ? tbx_add(body->rest_drift, motion->moved) : motion->moved;
    bool has_moved =
        motion->teleported ||
        tbx_longer_side(drift) > (is_steered ? 0 : tbx_rest_distance(self->scene, actor->fields));
    // Its neighbours may have been leaning on it.
    for (uint32_t link = state->first_link; has_moved && state->near_rest && link;
         link = tbx_link_next(self, link))
        tbx_bodies_wake(self, tbx_link_other(self, link));
    bool rests = !has_moved && !is_steered && !state->woken;
    body->rest_drift = rests ? drift : tbx_xy(0, 0);
    body->rest_ticks = rests ? body->rest_ticks + 1 : 0;
    if (body->rest_ticks < tbx_ticks_to_sleep(self->scene)) return;
    body->rest_ticks = TBX_ASLEEP;
    body->velocity = motion->moved = motion->step_velocity = tbx_xy(0, 0);
}

static void move_body(tbx_bodies *self, tbx_body_state *state, reporter report) {
    tbx_actor *actor = state->actor;
    if (state->crushed) {
        report.call(report.context, actor, &(tbx_motion){.result = TBX_STEP_CRUSHED});
        return;
    }
    tbx_vec before = tbx_add(state->box.min, tbx_xy(0, state->lifted));
    if (actor->body.grounded) ride(self, state);
    if (state->asleep && tbx_same(actor->body.at, state->start) && tbx_is_zero(tbx_state_motion(state)) &&
        tbx_is_zero(actor->body.velocity))
        return;
    tbx_motion motion = make_motion(self, state);
    tbx_state_follow_actor(state);
    state->adjustment = motion.teleported ? tbx_xy(0, 0)
                                          : tbx_xy(state->box.min.x - before.x,
                                                   actor->body.grounded ? state->box.min.y - before.y : 0);

    motion.step_velocity = tbx_add(motion.step_velocity, state->carried);
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        if (!(motion.stopped >> 2 * axis & 3)) motion.stopper[axis] = state->stopper[axis];
    motion.stopped |=
        state->stopped | (state->asleep ? actor->stopped : 0); // asleep, it had no gravity to press it down
    count_rest(self, state, &motion);
    report.call(report.context, actor, &motion);
}

static bool must_follow(const tbx_bodies *self, const tbx_body_state *state, uint32_t link) {
    const tbx_body_state *other = tbx_link_other(self, link);
    if (other->entered || is_ridden_by_other(self, state, link)) return false;
    if (rides_on_other(self, link)) return true;
    tbx_vec wish = tbx_state_motion(state),
            toward = tbx_sub(tbx_box_centre(other->box), tbx_box_centre(state->box));
    tbx_box way = tbx_box_swept(state->box, wish);
    return tbx_overlap(&way, &other->box) && !tbx_wide_negative(tbx_dot(wish, toward));
}

// Moves whatever is in a body's way before the body. For each waiting body, the stack holds it and its next
// link.
static void move_in_order(tbx_bodies *self, uint32_t first, reporter report) {
    uint32_t index = first, link = self->states.items[first].first_link;
    self->stack.count = 0;
    for (;;) {
        tbx_body_state *state = &self->states.items[index];
        state->entered = true;
        while (link && !must_follow(self, state, link)) link = tbx_link_next(self, link);
        if (link) {
            TBX_PUSH(&self->stack, index);
            TBX_PUSH(&self->stack, link);
            index = (uint32_t)(tbx_link_other(self, link) - self->states.items);
            link = self->states.items[index].first_link;
            continue;
        }
        move_body(self, state, report);
        if (self->stack.count == 0 || tbx_scene_is_overworked(self->scene)) return;
        link = self->stack.items[--self->stack.count];
        index = self->stack.items[--self->stack.count];
    }
}

// A body that ends away from where the solver put it hinders its neighbours, so the list grows as it is read.
static void move_hindered(tbx_bodies *self, reporter report) {
    for (size_t place = 0; place < self->hindered.count && !tbx_scene_is_overworked(self->scene); place++)
        if (!self->states.items[self->hindered.items[place]].entered)
            move_in_order(self, self->hindered.items[place], report);
}

// Moves the unhindered bodies, which the solver has made sure end clear of all others.
static void move_the_rest(tbx_bodies *self, reporter report) {
    for (uint32_t index = 0; index < self->states.count; index++) {
        if (index + 2 * AHEAD < self->states.count) {
            tbx_prefetch_state(self, index + 2 * AHEAD);
            tbx_prefetch_actor(self->states.items[index + AHEAD].actor);
        }
        tbx_body_state *state = &self->states.items[index];
        if (state->entered) continue;
        tbx_vec *at = &state->actor->body.at;
        *at = tbx_add(*at, tbx_state_motion(state));
        if (self->any_collider) tbx_state_follow_actor(state);
        tbx_motion motion = {tbx_sub(*at, state->start),
                             tbx_add(state->speed, state->carried),
                             {state->stopper[0], state->stopper[1]},
                             state->stopped};
        count_rest(self, state, &motion);
        report.call(report.context, state->actor, &motion);
    }
}

// Lists the bodies that touch. Bodies never overlap, so contact detection would otherwise miss them.
static void list_touching(tbx_bodies *self) {
    TBX_EACH (tbx_body_pair, pair, &self->pairs) {
        const tbx_body_state *a = &self->states.items[pair->bodies[0]],
                             *b = &self->states.items[pair->bodies[1]];
        if (!a->collider && !b->collider) continue;
        tbx_convex first = tbx_state_shape(a), second = tbx_state_shape(b);
        tbx_vec normal;
        if (pair->met || tbx_separation(&first, &second, &normal) <= 4 * TBX_SKIN)
            TBX_PUSH(&self->scene->touching, (tbx_touch){{a->slot, b->slot}});
    }
}

static tbx_bodies *begin(tbx_scene *scene, tbx_actors actors, reporter report) {
    if (!scene->bodies) scene->bodies = tbx_alloc(1, sizeof *scene->bodies);
    tbx_bodies *self = scene->bodies;
    self->scene = scene;
    self->actors = actors;
    begin_all(self, report);
    tbx_bodies_pair_all(self);
    return self;
}

void tbx_push_bodies(tbx_scene *scene, tbx_actors actors,
                     void (*report)(const void *context, tbx_actor *actor, const tbx_motion *motion),
                     const void *context) {
    for (size_t index = 0; index < scene->solids.count; index++) {
        const tbx_solid *solid = &scene->solids.items[index];
        if (!tbx_is_zero(solid->moved))
            tbx_scene_disturb(scene, tbx_box_swept(solid->box, tbx_negate(solid->moved)));
    }
    tbx_bodies *self = begin(scene, actors, (reporter){report, context, .between_steps = true});
    tbx_bodies_pass_on_shoves(self);
    TBX_EACH (tbx_body_state, state, &self->states) {
        if (!state->shoved) continue;
        tbx_bodies_wake(self, state);
        report(context, state->actor,
               &(tbx_motion){.step_velocity = state->carried,
                             .result = state->crushed ? TBX_STEP_CRUSHED : TBX_STEP_ALIVE});
    }
    tbx_bodies_wake_neighbours(self);
}

void tbx_step_bodies(tbx_scene *scene, tbx_actors actors,
                     void (*report)(const void *context, tbx_actor *actor, const tbx_motion *motion),
                     const void *context) {
    tbx_bodies *self = begin(scene, actors, (reporter){report, context});
    if (tbx_scene_is_overworked(scene)) return;

    if (scene->solids.moving) tbx_bodies_pass_on_shoves(self);
    if (self->any_overlap || self->changed.count > 0) tbx_bodies_ease_apart(self);
    tbx_bodies_solve_impacts(self);
    move_hindered(self, (reporter){report, context});
    if (tbx_scene_is_overworked(scene)) return;
    move_the_rest(self, (reporter){report, context});
    tbx_bodies_wake_neighbours(self);
    if (self->any_collider) list_touching(self);
}
