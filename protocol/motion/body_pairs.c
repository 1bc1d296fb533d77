// The bodies' broad phase: which are awake, and which may meet in this tick.
#include "motion/body_step.h"

#include "motion/wide.h"

#define MARGIN (TBX_PX / 2) // so that bodies that only touch are a pair
enum { PAIR_WORK = 50 };    // with all that is later done with it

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

// Returns whether any woke.
static bool wake_disturbed(tbx_bodies *self) {
    bool woke = false;
    TBX_EACH (tbx_box, area, &self->scene->disturbed) {
        tbx_box near = tbx_box_grown(*area, tbx_xy(MARGIN, MARGIN));
        self->scene->work += tbx_grid_query(&self->sleeping_grid, near, &self->found);
        TBX_EACH (uint32_t, slot, &self->found) tbx_actor_at(self->actors, *slot)->body.rest_ticks = 0;
        woke |= self->found.count > 0;
    }
    self->scene->disturbed.count = 0;
    return woke;
}

void tbx_bodies_sort_awake(tbx_bodies *self) {
    list_bodies(self);
    if (wake_disturbed(self)) list_bodies(self);
    self->states.count = self->pairs.count = self->changed.count = self->outgrown.count = 0;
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

static void add_pair(tbx_bodies *self, uint32_t first, uint32_t second) {
    tbx_body_state *a = &self->states.items[first], *b = &self->states.items[second];
    uint8_t rider = stands_on(self, a, b) ? 1 : stands_on(self, b, a) ? 2 : 0;
    TBX_PUSH(&self->pairs, (tbx_body_pair){{first, second}, {a->first_link, b->first_link}, .rider = rider});
    a->first_link = 2 * (uint32_t)self->pairs.count - 1;
    b->first_link = a->first_link + 1;
    self->scene->work += PAIR_WORK;
    // What is stacked on a sleeping rider must be in the step too, to move with it.
    if (rider == 2 && !b->paired) tbx_bodies_mark_changed(self, b);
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

static void find_in(tbx_bodies *self, const tbx_grid *grid, const tbx_body_state *state, uint32_t lowest) {
    self->scene->work += tbx_grid_query(grid, state->reach, &self->found);
    TBX_EACH (uint32_t, other, &self->found)
        if (*other >= lowest) TBX_PUSH(&self->partners, *other);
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

static tbx_box way_of(const tbx_body_state *state) {
    tbx_box way = tbx_box_swept(state->box, tbx_state_motion(state));
    return state->time
               ? tbx_box_around(way, tbx_box_moved(state->box, tbx_add(state->offset,
                                                                       tbx_times(state->speed, state->time))))
               : way;
}

static void extend_reach(tbx_body_state *state) {
    state->reach = tbx_box_around(state->reach, tbx_box_grown(way_of(state), tbx_xy(MARGIN, MARGIN)));
    state->paired = true;
}

void tbx_bodies_pair_all(tbx_bodies *self) {
    uint32_t awake = (uint32_t)self->states.count;
    tbx_grid_clear(&self->awake_grid);
    for (uint32_t index = 0; index < awake; index++) {
        extend_reach(&self->states.items[index]);
        tbx_grid_add(&self->awake_grid, self->states.items[index].reach, index);
    }
    tbx_grid_finish(&self->awake_grid);
    for (uint32_t index = 0; index < awake && !tbx_scene_is_overworked(self->scene); index++) {
        find_in(self, &self->awake_grid, &self->states.items[index], index + 1);
        find_sleepers(self, &self->states.items[index]);
        pair_with_partners(self, index);
    }
    tbx_bodies_pair_changed(self);
}

// Lists in `to_pair` the changed bodies, from `first` on, that have left their reach, and extends it.
static void list_outgrown(tbx_bodies *self, size_t first) {
    self->to_pair.count = 0;
    for (size_t place = first; place < self->changed.count; place++) {
        uint32_t index = self->changed.items[place];
        tbx_body_state *state = &self->states.items[index];
        tbx_box way = tbx_box_grown(way_of(state), tbx_xy(4 * TBX_SKIN, 4 * TBX_SKIN));
        if (tbx_box_contains(&state->reach, &way)) continue;
        extend_reach(state);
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
            find_in(self, &self->awake_grid, state, 0);
            find_in(self, &self->outgrown_grid, state, 0);
            find_sleepers(self, state);
            pair_with_partners(self, *index);
        }
    }
}
