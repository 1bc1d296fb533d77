// The bodies' broad phase: which are awake, and which may meet in this tick.
#include "motion/body_step.h"

#include "motion/wide.h"

#define MARGIN (TBX_PX / 2) // so that bodies that only touch are a pair
enum { BATCH = 32 };
enum { PAIR_WORK = 50 }; // with all that is later done with it

static tbx_box box_of(const tbx_actor *actor) {
    return tbx_box_at(actor->body.at, tbx_size_of(actor->fields));
}

static void list_bodies(tbx_bodies *self) {
    size_t sleeping = 0;
    bool changed = false;
    self->awake.count = 0;
    TBX_RESERVE(&self->sleeping, self->actors.count);
    for (uint32_t slot = 0; slot < self->actors.count; slot++) {
        const tbx_actor *actor = tbx_actor_at(self->actors, slot);
        if (actor->life != TBX_LIFE_ALIVE || !tbx_is_body(actor->fields) || actor->extrapolated) continue;
        if (!tbx_is_asleep(&actor->body)) {
            TBX_PUSH(&self->awake, slot);
            continue;
        }
        tbx_grid_item item = tbx_grid_item_of(box_of(actor), slot);
        changed = changed || sleeping >= self->sleeping.count ||
                  memcmp(&self->sleeping.items[sleeping], &item, sizeof item) != 0;
        self->sleeping.items[sleeping++] = item;
    }
    if (!changed && sleeping == self->sleeping.count) return;
    self->sleeping.count = sleeping;
    tbx_grid_clear(&self->sleeping_grid);
    tbx_grid_add_all(&self->sleeping_grid, self->sleeping.items, sleeping);
    tbx_grid_finish(&self->sleeping_grid);
}

// Wakes the sleepers that touch `area`, and lists them in `stack`.
static void wake_touching(tbx_bodies *self, tbx_box area) {
    self->scene->work += tbx_grid_query(&self->sleeping_grid, area, &self->found);
    TBX_EACH (uint32_t, slot, &self->found) {
        tbx_actor *actor = tbx_actor_at(self->actors, *slot);
        tbx_box box = box_of(actor);
        if (actor->body.rest_ticks < TBX_ASLEEP || !tbx_overlap(&box, &area)) continue;
        actor->body.rest_ticks = 0;
        TBX_PUSH(&self->stack, *slot);
    }
}

// A whole stack wakes at once, or it would fall a layer at a time.
static void wake_stacks(tbx_bodies *self) {
    while (self->stack.count > 0) {
        const tbx_actor *actor = tbx_actor_at(self->actors, self->stack.items[--self->stack.count]);
        tbx_box top = box_of(actor);
        top.max.y = top.min.y + actor->fields->radius;
        top.min.y -= TBX_PX;
        if (actor->fields->gravity > 0) wake_touching(self, top);
    }
}

// Returns whether any woke.
static bool wake_disturbed(tbx_bodies *self) {
    self->stack.count = 0;
    TBX_EACH (tbx_box, area, &self->scene->disturbed)
        wake_touching(self, tbx_box_grown(*area, tbx_xy(2 * TBX_PX, 2 * TBX_PX)));
    self->scene->disturbed.count = 0;
    bool woke = self->stack.count > 0;
    wake_stacks(self);
    return woke;
}

void tbx_bodies_wake(tbx_bodies *self) {
    self->stack.count = 0;
    TBX_EACH (tbx_body_state, state, &self->states) {
        if (!state->woken) continue;
        state->actor->body.rest_ticks = 0;
        state->actor->body.rest_drift = tbx_xy(0, 0);
        if (state->asleep) TBX_PUSH(&self->stack, state->slot);
    }
    wake_stacks(self);
}

void tbx_bodies_sort_awake(tbx_bodies *self) {
    list_bodies(self);
    if (wake_disturbed(self)) list_bodies(self);
    self->states.count = self->pairs.count = self->changed.count = self->outgrown.count = 0;
    self->any_resting = self->any_collider = false;
    // No state moves during the step.
    TBX_RESERVE(&self->states, self->awake.count + self->sleeping.count);
    if (self->state_of.count < self->actors.count) TBX_RESIZE(&self->state_of, self->actors.count);
}

tbx_body_state *tbx_bodies_add(tbx_bodies *self, uint32_t slot) {
    tbx_actor *actor = tbx_actor_at(self->actors, slot);
    tbx_body_state *state = &self->states.items[self->states.count++];
    *state = (tbx_body_state){actor,
                              slot,
                              .box = box_of(actor),
                              .round = actor->fields->radius != 0,
                              .collider = actor->collider,
                              .start = actor->body.at};
    state->reach = state->box;
    self->any_collider |= actor->collider;
    self->any_resting |=
        actor->body.rest_ticks || actor->fields->gravity || tbx_is_zero(actor->body.velocity);
    return state;
}

static uint32_t state_of_sleeper(tbx_bodies *self, uint32_t slot) {
    uint32_t *index = &self->state_of.items[slot];
    if (*index < self->states.count && self->states.items[*index].slot == slot) return *index;
    *index = (uint32_t)self->states.count;
    tbx_body_state *state = tbx_bodies_add(self, slot);
    state->asleep = true;
    state->held = state->actor->fields->gravity != 0;
    return *index;
}

static tbx_convex start_shape(const tbx_body_state *state) {
    return (tbx_convex){tbx_box_moved(state->box, tbx_sub(state->start, state->box.min)), state->round};
}

// A ball rolls off what moves under it, so only a walker rides.
static bool stands_on(const tbx_bodies *self, const tbx_body_state *rider, const tbx_body_state *other) {
    const tbx_actor *actor = rider->actor;
    if (!actor->body.grounded || actor->fields->gravity <= 0) return false;
    tbx_mover mover = tbx_state_mover(self, rider);
    tbx_convex above = start_shape(rider), below = start_shape(other);
    tbx_vec normal;
    return tbx_mover_walks(&mover) && tbx_overlap_on(&above.box, &below.box, TBX_X) &&
           tbx_abs(tbx_separation(&above, &below, &normal)) <= 4 * TBX_SKIN &&
           tbx_mover_can_stand_on(&mover, normal);
}

// Even one that has been looked at since it last changed.
static void look_again_at(tbx_bodies *self, tbx_body_state *state) {
    state->changed = false;
    tbx_bodies_mark_changed(self, state);
}

static void add_pair(tbx_bodies *self, uint32_t first, uint32_t second) {
    tbx_body_state *a = &self->states.items[first], *b = &self->states.items[second];
    uint8_t rider = stands_on(self, a, b) ? 1 : stands_on(self, b, a) ? 2 : 0;
    TBX_PUSH(&self->pairs, (tbx_body_pair){{first, second}, {a->first_link, b->first_link}, .rider = rider});
    a->first_link = 2 * (uint32_t)self->pairs.count - 1;
    b->first_link = a->first_link + 1;
    self->scene->work += PAIR_WORK;
    if (rider) look_again_at(self, rider == 1 ? b : a); // so that it extends its rider's reach
}

static int by_value(const void *a, const void *b) {
    return TBX_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

// A grid's order depends on all that is in it, which a client does not know.
static void sort_indices(uint32_t *items, size_t count) {
    if (count > 16) qsort(items, count, sizeof *items, by_value);
    for (size_t index = 1; index < count; index++) {
        uint32_t item = items[index];
        size_t place = index;
        for (; place > 0 && items[place - 1] > item; place--) items[place] = items[place - 1];
        items[place] = item;
    }
}

static bool may_meet(const tbx_body_state *a, const tbx_body_state *b) {
    return tbx_overlap(&a->reach, &b->reach) && tbx_push_each_other(a->actor, b->actor);
}

static void find_sleepers(tbx_bodies *self, const tbx_body_state *state) {
    if (self->sleeping.count == 0) return;
    self->scene->work += tbx_grid_query(&self->sleeping_grid, state->reach, &self->found);
    sort_indices(self->found.items, self->found.count);
    TBX_EACH (uint32_t, slot, &self->found) {
        tbx_box box = box_of(tbx_actor_at(self->actors, *slot));
        if (tbx_overlap(&box, &state->reach)) TBX_PUSH(&self->partners, state_of_sleeper(self, *slot));
    }
}

static void find_in(tbx_bodies *self, const tbx_grid *grid, const tbx_body_state *state) {
    self->scene->work += tbx_grid_query(grid, state->reach, &self->found);
    TBX_EACH (uint32_t, other, &self->found) TBX_PUSH(&self->partners, *other);
}

static void pair_with_partners(tbx_bodies *self, uint32_t index) {
    tbx_body_state *state = &self->states.items[index];
    sort_indices(self->partners.items, self->partners.count);
    TBX_EACH (uint32_t, partner, &self->partners) {
        tbx_body_state *other = &self->states.items[*partner];
        if (other == state || other->mark == index + 1 || !may_meet(state, other)) continue;
        other->mark = index + 1;
        add_pair(self, index, *partner);
    }
    self->partners.count = 0;
}

// All that it may cover. A wall may turn it to either side, and a slope or a step may lift or drop it.
static tbx_box way_of(const tbx_bodies *self, const tbx_body_state *state) {
    tbx_vec motion = tbx_state_motion(state);
    tbx_box way = tbx_box_swept(state->box, motion);
    if (state->time)
        way = tbx_box_around(
            way, tbx_box_moved(state->box, tbx_add(state->offset, tbx_times(state->speed, state->time))));
    if (state->ride_span) way = tbx_box_grown(way, tbx_xy(state->ride_span, 2 * state->ride_span));
    if (tbx_is_zero(motion) || tbx_scene_is_clear(self->scene, &way)) return way;
    const tbx_fields *fields = state->actor->fields;
    tbx_fixed turn = state->round || self->scene->walls->trapezoids.count > 0 ? tbx_longer_side(motion) : 0;
    tbx_fixed climb =
        fields->gravity ? turn * (fields->max_slope > 60 * TBX_ONE ? 8 : 2) + fields->step_height : turn;
    return tbx_box_grown(way, tbx_xy(turn, climb));
}

static void extend_reach(const tbx_bodies *self, tbx_body_state *state) {
    tbx_fixed margin = MARGIN + tbx_rest_distance(self->scene, state->actor->fields);
    tbx_box way = tbx_box_around(way_of(self, state), start_shape(state).box);
    state->reach = tbx_box_around(state->reach, tbx_box_grown(way, tbx_xy(margin, margin)));
}

// Looks up several at once, so that their waits for memory overlap.
static void pair_batch(tbx_bodies *self, uint32_t first, uint32_t count) {
    self->batch.count = 0;
    self->scene->work += tbx_grid_query_all(&self->awake_grid, self->reaches.items + first, count,
                                            &self->batch, &self->askers);
    for (uint32_t index = first, next = 0; index < first + count && !tbx_scene_is_overworked(self->scene);
         index++) {
        for (; next < self->batch.count && self->askers.items[next] == index; next++)
            if (self->batch.items[next] > index) TBX_PUSH(&self->partners, self->batch.items[next]);
        find_sleepers(self, &self->states.items[index]);
        pair_with_partners(self, index);
    }
}

void tbx_bodies_pair_all(tbx_bodies *self) {
    uint32_t awake = (uint32_t)self->states.count;
    TBX_RESERVE(&self->reaches, awake);
    for (uint32_t index = 0; index < awake; index++) {
        extend_reach(self, &self->states.items[index]);
        self->reaches.items[index] = tbx_grid_item_of(self->states.items[index].reach, index);
    }
    tbx_grid_clear(&self->awake_grid);
    tbx_grid_add_all(&self->awake_grid, self->reaches.items, awake);
    tbx_grid_finish(&self->awake_grid);
    for (uint32_t first = 0; first < awake && !tbx_scene_is_overworked(self->scene); first += BATCH)
        pair_batch(self, first, (uint32_t)tbx_min(BATCH, awake - first));
    tbx_bodies_pair_changed(self);
}

// A stack may go wherever its lowest body does, and all of it must be in the step, even if it sleeps.
static void extend_riders(tbx_bodies *self, const tbx_body_state *state) {
    tbx_fixed span = state->ride_span + tbx_abs(tbx_state_motion(state).x) + tbx_longer_side(state->carried);
    for (uint32_t link = state->first_link; link && span; link = tbx_link_next(self, link)) {
        tbx_body_state *rider = tbx_link_other(self, link);
        if (!tbx_link_carries(self, link) || rider->ride_span >= span) continue;
        rider->ride_span = span;
        look_again_at(self, rider);
        self->scene->work += PAIR_WORK;
    }
}

// Lists in `to_pair` the changed bodies, from `first` on, that have left their reach, and extends it.
static void list_outgrown(tbx_bodies *self, size_t first) {
    self->to_pair.count = 0;
    for (size_t place = first; place < self->changed.count; place++) {
        uint32_t index = self->changed.items[place];
        tbx_body_state *state = &self->states.items[index];
        if (tbx_scene_is_overworked(self->scene)) return;
        extend_riders(self, state);
        tbx_box way = tbx_box_grown(way_of(self, state), tbx_xy(4 * TBX_SKIN, 4 * TBX_SKIN));
        if (tbx_box_contains(&state->reach, &way)) continue;
        extend_reach(self, state);
        if (!state->outgrew) TBX_PUSH(&self->outgrown, index);
        state->outgrew = true;
        TBX_PUSH(&self->to_pair, index);
    }
}

void tbx_bodies_pair_changed(tbx_bodies *self) {
    for (size_t first = 0; first < self->changed.count && !tbx_scene_is_overworked(self->scene);) {
        list_outgrown(self, first);
        first = self->changed.count;
        if (self->to_pair.count == 0) return;
        tbx_grid_clear(&self->outgrown_grid);
        TBX_EACH (uint32_t, index, &self->outgrown)
            tbx_grid_add(&self->outgrown_grid, self->states.items[*index].reach, *index);
        tbx_grid_finish(&self->outgrown_grid);
        self->scene->work += 4 * self->outgrown.count;
        TBX_EACH (uint32_t, index, &self->to_pair) {
            if (tbx_scene_is_overworked(self->scene)) return;
            tbx_body_state *state = &self->states.items[*index];
            for (uint32_t link = state->first_link; link; link = tbx_link_next(self, link))
                tbx_link_other(self, link)->mark = *index + 1;
            find_in(self, &self->awake_grid, state);
            find_in(self, &self->outgrown_grid, state);
            find_sleepers(self, state);
            pair_with_partners(self, *index);
        }
    }
}
