// The bodies' broad phase: which are awake, and which may meet in this tick.
#include "motion/body_step.h"

#include "motion/wide.h"

#define MARGIN (TBX_PX / 2) // so that bodies that only touch are a pair
enum { CANDIDATE_WORK = 4 };
enum { PAIR_WORK = 50 }; // the cost of a pair, including all later work on it

void tbx_bodies_note_sleeper(tbx_bodies *self, uint32_t slot) {
    tbx_grid_item item = tbx_grid_item_of(tbx_actor_box(tbx_actor_at(self->actors, slot)), slot);
    size_t place = self->sleepers++;
    self->sleeping_changed |=
        place >= self->sleeping.count || memcmp(&self->sleeping.items[place], &item, sizeof item) != 0;
    self->sleeping.items[place] = item;
}

static void index_sleepers(tbx_bodies *self) {
    if (!self->sleeping_changed && self->sleepers == self->sleeping.count) return;
    self->sleeping.count = self->sleepers;
    tbx_grid_clear(&self->sleeping_grid);
    tbx_grid_add_all(&self->sleeping_grid, self->sleeping.items, self->sleeping.count);
    tbx_grid_finish(&self->sleeping_grid);
}

// Wakes the sleepers that touch `area`, and lists them in `woken`.
static void wake_touching(tbx_bodies *self, tbx_box area) {
    self->scene->work += tbx_grid_query(&self->sleeping_grid, area, &self->found);
    TBX_EACH (uint32_t, slot, &self->found) {
        tbx_actor *actor = tbx_actor_at(self->actors, *slot);
        tbx_box box = tbx_actor_box(actor);
        if (actor->body.rest_ticks < TBX_ASLEEP || !tbx_overlap(&box, &area)) continue;
        actor->body.rest_ticks = 0;
        TBX_PUSH(&self->woken, *slot);
    }
}

// A whole stack wakes at once, or it would fall a layer at a time.
static void wake_stacks(tbx_bodies *self) {
    for (size_t place = 0; place < self->woken.count; place++) {
        const tbx_actor *actor = tbx_actor_at(self->actors, self->woken.items[place]);
        tbx_box top = tbx_actor_box(actor);
        top.max.y = top.min.y + actor->fields->radius;
        top.min.y -= TBX_PX;
        if (actor->fields->gravity > 0) wake_touching(self, top);
    }
}

static int by_value(const void *a, const void *b) {
    return TBX_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Sorts a grid's results. Their order depends on everything in the grid, which a client does not know.
static void sort_indices(uint32_t *items, size_t count) {
    if (count > 16) qsort(items, count, sizeof *items, by_value);
    for (size_t index = 1; index < count; index++) {
        uint32_t item = items[index];
        size_t place = index;
        for (; place > 0 && items[place - 1] > item; place--) items[place] = items[place - 1];
        items[place] = item;
    }
}

void tbx_bodies_wake_disturbed(tbx_bodies *self) {
    index_sleepers(self);
    TBX_EACH (tbx_box, area, &self->scene->disturbed)
        wake_touching(self, tbx_box_grown(*area, tbx_xy(2 * TBX_PX, 2 * TBX_PX)));
    self->scene->disturbed.count = 0;
    wake_stacks(self);
    sort_indices(self->woken.items, self->woken.count);
}

void tbx_bodies_wake_neighbours(tbx_bodies *self) {
    self->woken.count = 0;
    TBX_EACH (uint32_t, index, &self->to_wake) {
        const tbx_body_state *state = &self->states.items[*index];
        state->actor->body.rest_ticks = 0;
        state->actor->body.rest_drift = tbx_xy(0, 0);
        if (state->asleep) TBX_PUSH(&self->woken, state->slot);
    }
    wake_stacks(self);
}

void tbx_bodies_reset(tbx_bodies *self) {
    self->states.count = self->pairs.count = self->impacts.count = self->reaches.count =
        self->outgrown.count = 0;
    self->changed.count = self->hindered.count = self->woken.count = self->to_wake.count = self->sleepers = 0;
    self->is_solving = self->any_overlap = self->any_collider = self->sleeping_changed = false;
    TBX_RESERVE(&self->states, self->actors.count); // so that no state moves during the step
    TBX_RESERVE(&self->sleeping, self->actors.count);
    if (self->state_of.count < self->actors.count) TBX_RESIZE(&self->state_of, self->actors.count);
}

static tbx_fixed spare_friction(const tbx_actor *actor) {
    const tbx_fields *fields = actor->fields;
    if (fields->control || (fields->gravity && !actor->body.grounded)) return 0;
    tbx_vec velocity = actor->body.velocity;
    return tbx_max(fields->friction - (fields->gravity ? tbx_abs(velocity.x) : tbx_length(velocity)), 0);
}

tbx_body_state *tbx_bodies_add(tbx_bodies *self, uint32_t slot) {
    tbx_actor *actor = tbx_actor_at(self->actors, slot);
    tbx_body_state *state = &self->states.items[self->states.count++];
    const tbx_fields *fields = actor->fields;
    static const tbx_body_state none;
    *state = none;
    state->actor = actor;
    state->slot = slot;
    state->reach = state->box = tbx_actor_box(actor);
    state->start = actor->body.at;
    state->round = fields->radius != 0;
    state->collider = actor->collider;
    state->may_ride = fields->gravity > 0 && (actor->body.grounded || actor->body.velocity.y == 0);
    state->picky = !tbx_kind_set_is_full(&fields->pushes);
    if (fields->friction) state->grip = spare_friction(actor);
    self->any_collider |= actor->collider;
    state->may_rest = actor->body.rest_ticks || actor->fields->gravity || tbx_is_zero(actor->body.velocity);
    return state;
}

static uint32_t state_of_sleeper(tbx_bodies *self, uint32_t slot) {
    uint32_t *index = &self->state_of.items[slot];
    if (*index < self->states.count && self->states.items[*index].slot == slot) return *index;
    *index = (uint32_t)self->states.count;
    tbx_body_state *state = tbx_bodies_add(self, slot);
    state->asleep = true;
    tbx_bodies_hinder(self, state);
    state->held = state->actor->fields->gravity != 0;
    return *index;
}

static tbx_convex start_shape(const tbx_body_state *state) {
    return (tbx_convex){tbx_box_moved(state->box, tbx_sub(state->start, state->box.min)), state->round};
}

// A ball rolls off what moves under it, so only a walker rides.
static bool stands_on(const tbx_bodies *self, const tbx_body_state *rider, const tbx_body_state *other) {
    if (!rider->may_ride) return false;
    tbx_mover mover = tbx_state_mover(self, rider);
    tbx_convex above = start_shape(rider), below = start_shape(other);
    tbx_vec normal;
    return tbx_mover_walks(&mover) && tbx_overlap_on(&above.box, &below.box, TBX_X) &&
           tbx_abs(tbx_separation(&above, &below, &normal)) <= 4 * TBX_SKIN &&
           tbx_mover_can_stand_on(&mover, normal);
}

// Queues a body's pairs to be checked again, even if they were checked since it last changed.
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
    a->near_rest |= b->may_rest;
    b->near_rest |= a->may_rest;
    self->scene->work += PAIR_WORK;
    if (!self->is_solving) tbx_bodies_test_pair(self, &self->pairs.items[self->pairs.count - 1]);
    if (rider) look_again_at(self, rider == 1 ? b : a); // so that it extends its rider's reach
}

static bool may_meet(const tbx_body_state *a, const tbx_body_state *b) {
    return tbx_overlap_evenly(&a->reach, &b->reach) &&
           (!(a->picky | b->picky) || tbx_push_each_other(a->actor, b->actor));
}

static void find_sleepers(tbx_bodies *self, const tbx_body_state *state) {
    if (self->sleeping.count == 0) return;
    self->scene->work += tbx_grid_query(&self->sleeping_grid, state->reach, &self->found);
    sort_indices(self->found.items, self->found.count);
    TBX_EACH (uint32_t, slot, &self->found) {
        const tbx_actor *actor = tbx_actor_at(self->actors, *slot);
        tbx_box box = tbx_actor_box(actor);
        // A body that a disturbance has woken is also in the other grid.
        if (actor->life == TBX_LIFE_ALIVE && actor->body.rest_ticks >= TBX_ASLEEP &&
            tbx_overlap(&box, &state->reach))
            TBX_PUSH(&self->partners, state_of_sleeper(self, *slot));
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

// The area that a body may cover in this tick. A wall may turn it to either side, and a slope or a step may
// lift or drop it.
static inline tbx_box way_of(tbx_bodies *self, tbx_body_state *state) {
    tbx_vec motion = tbx_state_motion(state);
    tbx_box way = tbx_box_swept(state->box, motion);
    if (state->time)
        way = tbx_box_around(
            way, tbx_box_moved(state->box, tbx_add(state->offset, tbx_times(state->speed, state->time))));
    if (state->ride_span) way = tbx_box_grown(way, tbx_xy(state->ride_span, 2 * state->ride_span));
    if (tbx_scene_is_clear(self->scene, &way)) return way;
    tbx_bodies_hinder(self, state);
    const tbx_fields *fields = state->actor->fields;
    tbx_fixed turn = state->round || self->scene->walls->trapezoids.count > 0 ? tbx_longer_side(motion) : 0;
    tbx_fixed climb =
        fields->gravity ? turn * (fields->max_slope > 60 * TBX_ONE ? 8 : 2) + fields->step_height : turn;
    return tbx_box_grown(way, tbx_xy(turn, climb));
}

static inline void extend_reach(tbx_bodies *self, tbx_body_state *state) {
    tbx_fixed margin = MARGIN + tbx_rest_distance(self->scene, state->actor->fields);
    tbx_box way = tbx_box_around(way_of(self, state), start_shape(state).box);
    state->reach = tbx_box_around(state->reach, tbx_box_grown(way, tbx_xy(margin, margin)));
}

// Puts the grid's pairs in the order of their bodies, by two counting sorts, for the reason at sort_indices.
static void sort_candidates(tbx_bodies *self) {
    for (int pass = 0; pass < 2; pass++) {
        self->found.count = 0;
        TBX_RESIZE(&self->found, self->reaches.count + 1);
        TBX_RESERVE(&self->sorted, self->candidates.count);
        uint32_t *starts = self->found.items;
        TBX_EACH (tbx_grid_pair, pair, &self->candidates) starts[(pass ? pair->low : pair->high) + 1]++;
        for (size_t index = 0; index < self->reaches.count; index++) starts[index + 1] += starts[index];
        TBX_EACH (tbx_grid_pair, pair, &self->candidates)
            self->sorted.items[starts[pass ? pair->low : pair->high]++] = *pair;
        tbx_grid_pairs sorted = {self->sorted.items, self->candidates.count, self->sorted.capacity};
        self->sorted = self->candidates;
        self->candidates = sorted;
    }
}

static void pair_awake(tbx_bodies *self) {
    tbx_scene *scene = self->scene;
    scene->work += tbx_grid_pair_up(&self->awake_grid, &self->candidates, scene->max_work / CANDIDATE_WORK) *
                   CANDIDATE_WORK;
    if (tbx_scene_is_overworked(scene)) return;
    sort_candidates(self);
    for (size_t place = 0; place < self->candidates.count && !tbx_scene_is_overworked(scene); place++) {
        const tbx_grid_pair *pair = &self->candidates.items[place];
        if (place + TBX_LOOK_AHEAD < self->candidates.count) {
            tbx_prefetch_neighbour(self, pair[TBX_LOOK_AHEAD].low);
            tbx_prefetch_neighbour(self, pair[TBX_LOOK_AHEAD].high);
        }
        if (may_meet(&self->states.items[pair->low], &self->states.items[pair->high]))
            add_pair(self, pair->low, pair->high);
    }
}

void tbx_bodies_set_reach(tbx_bodies *self, tbx_body_state *state) {
    extend_reach(self, state);
    if (state->actor->body.grounded) tbx_bodies_hinder(self, state);
    TBX_PUSH(&self->reaches, tbx_grid_item_of(state->reach, (uint32_t)self->reaches.count));
}

void tbx_bodies_pair_all(tbx_bodies *self) {
    uint32_t awake = (uint32_t)self->states.count;
    tbx_grid_clear(&self->awake_grid);
    tbx_grid_add_all(&self->awake_grid, self->reaches.items, awake);
    tbx_grid_finish(&self->awake_grid);
    pair_awake(self);
    for (uint32_t index = 0;
         self->sleeping.count > 0 && index < awake && !tbx_scene_is_overworked(self->scene); index++) {
        find_sleepers(self, &self->states.items[index]);
        pair_with_partners(self, index);
    }
    tbx_bodies_pair_changed(self);
}

// A stack may go wherever its lowest body does, and all of it must be in the step, even if it sleeps.
static void extend_riders(tbx_bodies *self, const tbx_body_state *state) {
    tbx_fixed span = state->ride_span + tbx_abs(tbx_state_motion(state).x) + tbx_longer_side(state->carried);
    for (uint32_t link = state->first_link; link && span && state->near_rest;
         link = tbx_link_next(self, link)) {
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
        if (place + 4 < self->changed.count) tbx_prefetch_state(self, self->changed.items[place + 4]);
        extend_riders(self, state);
        tbx_box way = tbx_box_grown(way_of(self, state), tbx_xy(4 * TBX_SKIN, 4 * TBX_SKIN));
        if (tbx_box_contains(&state->reach, &way)) continue;
        extend_reach(self, state);
        TBX_PUSH(&self->outgrown, tbx_grid_item_of(state->reach, index));
        TBX_PUSH(&self->to_pair, index);
    }
}

void tbx_bodies_pair_changed(tbx_bodies *self) {
    for (size_t first = 0; first < self->changed.count && !tbx_scene_is_overworked(self->scene);) {
        list_outgrown(self, first);
        first = self->changed.count;
        if (self->to_pair.count == 0) return;
        tbx_grid_clear(&self->outgrown_grid);
        tbx_grid_add_all(&self->outgrown_grid, self->outgrown.items, self->outgrown.count);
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
