// What bodies do to each other before they move: they pass on pushes, separate, and exchange momentum.
#include "motion/body_step.h"

#include "base/random.h"
#include "motion/wide.h"

#define CRUSHING_DEPTH (2 * TBX_PX)
enum {
    MAX_PASSES = 12,
    SLOWEST_IMPACT = 64, // a closing speed below this is a rounding error
    TEST_WORK = 8,
    EASE_SIZES_A_SECOND = 8,
};

// Returns how far the walls let the body move.
static tbx_vec nudge(tbx_bodies *self, tbx_body_state *state, tbx_vec motion) {
    tbx_mover mover = tbx_state_mover(self, state);
    tbx_vec start = state->box.min;
    tbx_mover_nudge(&mover, motion);
    tbx_state_follow_actor(state);
    tbx_bodies_mark_changed(self, state);
    return tbx_sub(state->box.min, start);
}

// How far `state`'s shove moves the other body of the link.
static tbx_vec shove_through(tbx_bodies *self, const tbx_body_state *state, uint32_t link) {
    const tbx_body_state *other = tbx_link_other(self, link);
    tbx_vec shove = state->adjustment;
    if (other->shoved) {
        // A solid that rises far also reaches the rider, but lifts it less than its support does.
        bool is_lifted = shove.y < 0 && tbx_link_carries(self, link);
        return tbx_xy(0, is_lifted ? tbx_min(shove.y - other->adjustment.y, 0) : 0);
    }
    if (tbx_link_carries(self, link)) {
        tbx_mover rider = tbx_state_mover(self, other);
        return tbx_mover_has_ground(&rider, true) ? tbx_xy(0, tbx_min(shove.y, 0)) : shove;
    }
    tbx_convex before = {tbx_box_moved(state->box, tbx_negate(shove)), state->round},
               shape = tbx_state_shape(other);
    tbx_hit hit;
    if (!tbx_sweep_bodies(&before, shove, &shape, &hit)) return tbx_xy(0, 0);
    return tbx_times(hit.normal, tbx_along(tbx_times(shove, TBX_FINE_ONE - hit.stop), hit.normal));
}

static void shove_neighbours(tbx_bodies *self, uint32_t index) {
    const tbx_body_state *state = &self->states.items[index];
    for (uint32_t link = state->first_link; link; link = tbx_link_next(self, link)) {
        tbx_body_state *other = tbx_link_other(self, link);
        tbx_vec shove = shove_through(self, state, link);
        if (tbx_is_zero(shove)) continue;
        tbx_vec moved = nudge(self, other, shove);
        other->adjustment = other->carried = tbx_add(other->carried, moved);
        other->shoved = true;
        other->blocked = !tbx_same(moved, shove);
        self->scene->work += TEST_WORK;
        other->shover = index + 1;
        TBX_PUSH(&self->stack, (uint32_t)(other - self->states.items));
    }
}

// Moves a blocked body's shover back out of it. A shover that a moving solid keeps there has no room.
static void push_back(tbx_bodies *self, const tbx_body_state *state) {
    tbx_body_state *shover = &self->states.items[state->shover - 1];
    tbx_convex behind = tbx_state_shape(shover), ahead = tbx_state_shape(state);
    tbx_vec normal;
    tbx_fixed depth = -tbx_separation(&behind, &ahead, &normal);
    if (depth <= 0) return;
    shover->blocked = true;
    shover->carried = tbx_add(shover->carried, nudge(self, shover, tbx_times(normal, depth)));
    behind = tbx_state_shape(shover);
    if (-tbx_separation(&behind, &ahead, &normal) <= CRUSHING_DEPTH) return;
    tbx_mover mover = tbx_state_mover(self, shover);
    tbx_collision back;
    shover->crushed |= tbx_mover_cast(&mover, tbx_times(normal, CRUSHING_DEPTH), &back) && back.solid &&
                       !back.solid->one_way && !tbx_is_zero(back.solid->moved);
    if (shover->crushed) tbx_bodies_hinder(self, shover);
}

void tbx_bodies_pass_on_shoves(tbx_bodies *self) {
    self->stack.count = 0;
    TBX_EACH (tbx_body_state, state, &self->states)
        if (state->shoved) TBX_PUSH(&self->stack, (uint32_t)(state - self->states.items));
    for (size_t next = 0; next < self->stack.count && !tbx_scene_is_overworked(self->scene);) {
        for (size_t end = self->stack.count; next < end; next++)
            shove_neighbours(self, self->stack.items[next]);
        tbx_bodies_pair_changed(self); // the shoved may have reached more bodies
    }
    for (size_t place = self->stack.count; place-- > 0;) {
        tbx_body_state *state = &self->states.items[self->stack.items[place]];
        if (state->blocked && state->shover) push_back(self, state);
        state->adjustment = tbx_xy(0, 0);
    }
}

// Divides a change of `amount` in two bodies' separating speed between them. `normal` points at the first.
// The ground absorbs what would press a body into it, so a stack is as firm as its floor.
static void share_by_mass(tbx_body_state *const pair[2], const int64_t masses[2], tbx_vec normal,
                          tbx_fixed amount, tbx_vec shares[2]) {
    int lower = normal.y < 0;
    const tbx_actor *low = pair[lower]->actor;
    bool is_held_up = normal.y && low->body.grounded &&
                      tbx_abs(pair[lower]->speed.y) <= low->fields->gravity && low->fields->gravity > 0;
    int64_t low_mass = masses[lower], high_mass = masses[!lower];
    int64_t total = low_mass + (is_held_up ? tbx_part(tbx_part(high_mass, normal.x), normal.x) : high_mass);
    tbx_vec change = tbx_times(normal, lower ? amount : -amount);
    shares[!lower] = tbx_scale(change, low_mass, total);
    if (is_held_up)
        shares[lower] = tbx_xy(-tbx_multiply_divide(change.x, high_mass, total), 0);
    else
        shares[lower] = tbx_sub(shares[!lower], change);
}

static tbx_vec any_direction(const tbx_actor *a, const tbx_actor *b) {
    uint64_t bits = tbx_hash(a->id, b->id);
    return tbx_direction(
        tbx_xy((int64_t)(bits & 0xffff) * 2 - 0xffff, (int64_t)(bits >> 16 & 0xffff) * 2 - 0xffff));
}

static void ease_pair(tbx_bodies *self, const tbx_body_pair *pair) {
    tbx_body_state *const both[] = {&self->states.items[pair->bodies[0]],
                                    &self->states.items[pair->bodies[1]]};
    if (!tbx_overlap(&both[0]->box, &both[1]->box)) return;
    tbx_convex a = tbx_state_shape(both[0]), b = tbx_state_shape(both[1]);
    if (!tbx_convex_overlap(&a, &b)) return;
    tbx_vec normal, shares[2];
    tbx_fixed depth = -tbx_separation(&a, &b, &normal);
    // Boxes that always parted along their nearest sides would spread into one long row.
    tbx_vec apart = tbx_sub(tbx_box_centre(a.box), tbx_box_centre(b.box));
    const tbx_fields *fields = both[0]->actor->fields;
    if (tbx_is_zero(normal) || (!fields->gravity && 2 * depth > tbx_min(fields->w, fields->h)))
        normal = tbx_is_zero(apart) ? any_direction(both[0]->actor, both[1]->actor) : tbx_direction(apart);
    // Separating slightly too far opens gaps, which let the middle of a crowd spread quickly. In a pile,
    // gravity would close the gaps again and keep it shaking.
    share_by_mass(both, (int64_t[]){fields->mass, both[1]->actor->fields->mass}, normal,
                  TBX_SKIN + (fields->gravity ? tbx_max(depth / 2, tbx_min(depth, TBX_SKIN))
                                              : depth + tbx_min(4 * depth, TBX_PX / 8)),
                  shares);
    for (int side = 0; side < 2; side++) {
        both[side]->adjustment = tbx_add(both[side]->adjustment, shares[side]);
        tbx_bodies_mark_changed(self, both[side]);
    }
}

void tbx_bodies_ease_apart(tbx_bodies *self) {
    TBX_EACH (tbx_body_pair, pair, &self->pairs) ease_pair(self, pair);
    TBX_EACH (uint32_t, index, &self->changed) {
        tbx_body_state *state = &self->states.items[*index];
        tbx_vec ease = state->adjustment;
        if (tbx_is_zero(ease)) continue;
        const tbx_fields *fields = state->actor->fields;
        tbx_fixed most = tbx_min(fields->w, fields->h) * EASE_SIZES_A_SECOND / self->scene->tick_rate,
                  length = tbx_length(ease);
        nudge(self, state, length > most ? tbx_scale(ease, most, length) : ease);
        state->adjustment = tbx_xy(0, 0);
    }
}

static inline tbx_convex shape_at(const tbx_body_state *state, int64_t time) {
    tbx_vec gone = time ? tbx_add(state->offset, tbx_times(state->speed, time)) : state->offset;
    return (tbx_convex){tbx_box_moved(state->box, gone), state->round};
}

// A quick test that settles most pairs of circles: they are apart, and either separate further or stay apart
// to the end of the motion.
static inline bool circles_surely_miss(const tbx_box *a, const tbx_box *b, tbx_vec motion) {
    tbx_fixed reach = (a->max.x - a->min.x + b->max.x - b->min.x) / 2;
    tbx_vec start = tbx_sub(tbx_box_centre(*a), tbx_box_centre(*b)), end = tbx_add(start, motion);
    if (reach + tbx_longer_side(start) + tbx_longer_side(motion) >= 1 << 30) return false;
    bool parts = start.x * motion.x + start.y * motion.y >= 0,
         still_closes = end.x * motion.x + end.y * motion.y < 0;
    tbx_vec nearest = parts ? start : end;
    return (parts || still_closes) &&
           (nearest.x * nearest.x + nearest.y * nearest.y >= (reach + 2) * (reach + 2));
}

// The solver lets gravity sink a body that the ground will hold up. It would then catch on the edge of a box
// that is level with its feet.
static bool passes_over(const tbx_body_state *state, const tbx_body_state *other) {
    return state->may_ride && !other->round && tbx_abs(state->box.max.y - other->box.min.y) <= 4 * TBX_SKIN;
}

void tbx_bodies_test_pair(tbx_bodies *self, tbx_body_pair *pair) {
    tbx_body_state *a = &self->states.items[pair->bodies[0]], *b = &self->states.items[pair->bodies[1]];
    self->scene->work += TEST_WORK;

    int64_t from = tbx_max(a->time, b->time);
    tbx_vec closing = tbx_sub(a->speed, b->speed),
            motion = from ? tbx_times(closing, TBX_FINE_ONE - from) : closing;
    tbx_convex first = shape_at(a, from), second = shape_at(b, from);
    if (a->round && b->round && circles_surely_miss(&first.box, &second.box, motion)) return;
    // Later in the tick, an overlap means that one body was deflected into a place that the other has already
    // left.
    if (tbx_convex_overlap(&first, &second)) {
        self->any_overlap = true;
        tbx_bodies_hinder(self, a);
        tbx_bodies_hinder(self, b);
    }
    tbx_hit hit;
    if (tbx_longer_side(closing) < SLOWEST_IMPACT || !tbx_sweep_bodies(&first, motion, &second, &hit)) return;
    if (hit.normal.x && (passes_over(a, b) || passes_over(b, a))) {
        tbx_bodies_hinder(self, a);
        tbx_bodies_hinder(self, b);
        return;
    }
    int64_t time = from + tbx_part(TBX_FINE_ONE - from, hit.stop);
    TBX_PUSH(&self->impacts, (tbx_body_impact){(uint32_t)(pair - self->pairs.items), time, hit.normal});
}

static void change_velocity(tbx_bodies *self, tbx_body_state *state, tbx_vec change, int64_t time) {
    tbx_vec *velocity = &state->actor->body.velocity, before = *velocity;
    tbx_fixed most = self->scene->max_speed;
    if (tbx_is_zero(change)) return;
    *velocity =
        tbx_xy(tbx_clamp(before.x + change.x, -most, most), tbx_clamp(before.y + change.y, -most, most));
    change = tbx_sub(*velocity, before);
    state->speed = tbx_add(state->speed, change);
    state->offset = tbx_sub(state->offset, tbx_times(change, time));
    state->time = tbx_max(state->time, time);
    tbx_bodies_mark_changed(self, state);
}

// A player with no `acceleration` regains all its speed in each tick, so it would push harder at a higher
// tick rate. Its mass is scaled so that it pushes as it does at 60 Hz.
static int64_t pushing_mass(const tbx_fields *fields, tbx_vec normal, int tick_rate) {
    bool regains_speed = fields->control == TBX_CONTROL_TOP_DOWN || (fields->control && normal.y == 0);
    return regains_speed && !fields->acceleration ? tbx_max(fields->mass * 60 / tick_rate, 1) : fields->mass;
}

// For an impact with no rebound. The friction of a body at rest takes the first part of the push, so a weak
// push does not make it creep.
static void share_push(tbx_body_state *const pair[2], tbx_vec normal, const tbx_fixed approach[2],
                       int tick_rate, tbx_vec shares[2]) {
    const int64_t masses[] = {pushing_mass(pair[0]->actor->fields, normal, tick_rate),
                              pushing_mass(pair[1]->actor->fields, normal, tick_rate)};
    int pusher = approach[1] > approach[0];
    tbx_body_state *pushed = pair[!pusher];
    tbx_fixed closing = approach[0] + approach[1], resisted = 0;
    if (pushed->grip > 0 && !(pushed->actor->fields->gravity && normal.y)) {
        tbx_fixed to_stop_it =
            tbx_multiply_divide(closing, tbx_min(masses[pusher], masses[!pusher] << 20), masses[!pusher]);
        resisted =
            to_stop_it <= pushed->grip ? closing : tbx_multiply_divide(closing, pushed->grip, to_stop_it);
        pushed->grip = tbx_max(pushed->grip - to_stop_it, 0);
    }
    share_by_mass(pair, masses, normal, closing - resisted, shares);
    shares[pusher] = tbx_add(shares[pusher], tbx_times(normal, pusher ? -resisted : resisted));
}

static void collide(tbx_bodies *self, const tbx_body_impact *impact) {
    tbx_body_pair *pair = &self->pairs.items[impact->pair];
    tbx_body_state *const both[] = {&self->states.items[pair->bodies[0]],
                                    &self->states.items[pair->bodies[1]]};
    const tbx_fields *a = both[0]->actor->fields, *b = both[1]->actor->fields;
    tbx_vec normal = impact->normal, shares[2];
    tbx_fixed approach[] = {-tbx_along(both[0]->speed, normal), tbx_along(both[1]->speed, normal)},
              closing = approach[0] + approach[1];
    if (closing < SLOWEST_IMPACT) return;
    tbx_fixed rebound = tbx_rebound(closing, tbx_max(a->bounciness, b->bounciness),
                                    tbx_max(tbx_abs(a->gravity), tbx_abs(b->gravity)));
    if (rebound)
        share_by_mass(both, (int64_t[]){a->mass, b->mass}, normal, closing + rebound, shares);
    else
        share_push(both, normal, approach, self->scene->tick_rate, shares);
    pair->met = true;
    for (int side = 0; side < 2; side++) {
        change_velocity(self, both[side], shares[side], impact->time);
        // A sleeper stays asleep under the weight of a body that is itself coming to rest.
        if (both[side]->asleep && !tbx_is_zero(shares[side]) &&
            both[!side]->actor->body.rest_ticks <= tbx_ticks_to_sleep(self->scene) / 4)
            tbx_bodies_wake(self, both[side]);
        if (approach[side] <= 0) continue;
        tbx_side stopped = tbx_side_facing(side ? tbx_negate(normal) : normal);
        both[side]->stopped |= (uint8_t)(1U << stopped);
        both[side]->stopper[stopped / 2] = both[!side]->slot + 1;
    }
}

// An impact changes what follows it, so each body takes only its earliest, and the rest are tested again.
static void apply_impacts(tbx_bodies *self, bool is_last_pass) {
    tbx_body_state *states = self->states.items;
    TBX_EACH (tbx_body_impact, impact, &self->impacts)
        for (int side = 0; side < 2; side++)
            states[self->pairs.items[impact->pair].bodies[side]].earliest = INT64_MAX;
    TBX_EACH (tbx_body_impact, impact, &self->impacts) {
        for (int side = 0; side < 2; side++) {
            int64_t *earliest = &states[self->pairs.items[impact->pair].bodies[side]].earliest;
            *earliest = tbx_min(*earliest, impact->time);
        }
    }
    TBX_EACH (tbx_body_impact, impact, &self->impacts) {
        const uint32_t *both = self->pairs.items[impact->pair].bodies;
        for (int side = 0; side < 2 && self->impacts.items + self->impacts.count - impact > 4; side++) {
            uint32_t ahead = self->pairs.items[impact[4].pair].bodies[side];
            tbx_prefetch_state(self, ahead);
            tbx_prefetch_shape(states[ahead].actor);
        }
        if (is_last_pass || impact->time <= tbx_min(states[both[0]].earliest, states[both[1]].earliest))
            collide(self, impact);
        else
            tbx_bodies_mark_changed(self, &states[both[0]]);
    }
    self->impacts.count = 0;
}

// Moves `changed` to `retested`, once the broad phase has caught up with them.
static void take_changed(tbx_bodies *self) {
    tbx_bodies_pair_changed(self);
    tbx_indices taken = self->changed;
    self->changed = self->retested;
    self->changed.count = 0;
    self->retested = taken;
    TBX_EACH (uint32_t, index, &self->retested) self->states.items[*index].changed = false;
}

// Pairs were tested as they were found. Those results hold unless a body has been moved since.
void tbx_bodies_solve_impacts(tbx_bodies *self) {
    self->is_solving = true;
    if (self->changed.count > 0) {
        take_changed(self);
        self->impacts.count = 0;
        TBX_EACH (tbx_body_pair, pair, &self->pairs) tbx_bodies_test_pair(self, pair);
    }
    for (uint8_t pass = 1;
         pass <= MAX_PASSES && self->impacts.count > 0 && !tbx_scene_is_overworked(self->scene); pass++) {
        apply_impacts(self, pass == MAX_PASSES);
        take_changed(self);
        TBX_EACH (uint32_t, index, &self->retested) {
            for (uint32_t link = self->states.items[*index].first_link; link;
                 link = tbx_link_next(self, link)) {
                tbx_body_pair *pair = tbx_link_pair(self, link);
                if (pair->pass != pass) tbx_bodies_test_pair(self, pair);
                pair->pass = pass;
            }
        }
    }
    TBX_EACH (tbx_body_impact, impact, &self->impacts) {
        tbx_body_pair *pair = &self->pairs.items[impact->pair];
        for (int side = 0; side < 2; side++) tbx_bodies_hinder(self, &self->states.items[pair->bodies[side]]);
    }
}
