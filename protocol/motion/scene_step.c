#include "motion/scene_step.h"

#include "motion/bodies.h"
#include "motion/mover.h"

typedef struct {
    tbx_scene *scene;
    tbx_actors actors;
    const tbx_step_listener *listener;
} stepper;

void tbx_scene_add_solid(tbx_scene *scene, const tbx_actor *actor, uint32_t slot, tbx_vec moved) {
    tbx_solid solid = tbx_solid_of(&actor->body, actor->fields, moved);
    solid.id = actor->id;
    solid.slot = slot;
    tbx_solids_add(&scene->solids, solid);
}

void tbx_scene_refresh_solids(tbx_scene *scene, tbx_actors actors, bool moving) {
    if (!scene->solids_stale) return;
    tbx_solids *solids = &scene->solids;
    tbx_solids_clear(solids);
    for (uint32_t slot = 0; slot < actors.count; slot++) {
        const tbx_actor *actor = tbx_actor_at(actors, slot);
        if (actor->life != TBX_LIFE_ALIVE || !actor->fields->solid) continue;
        tbx_scene_add_solid(scene, actor, slot, moving ? actor->moved : tbx_xy(0, 0));
    }
    tbx_solids_finish(solids);
    scene->work += actors.count + 8 * solids->count;
    scene->solids_stale = solids->moving; // a solid's motion pushes for one tick only
}

static void report_bumps(const stepper *self, tbx_actor *actor, const tbx_motion *motion) {
    unsigned sides = self->listener->bump ? motion->stopped & ~actor->stopped : 0;
    for (int side = 0; sides >> side; side++) {
        if (!(sides >> side & 1)) continue;
        uint32_t stopper = motion->stopper[side / 2];
        self->listener->bump(self->listener->context, actor, (tbx_side)side,
                             stopper ? tbx_actor_at(self->actors, stopper - 1) : NULL);
    }
}

static inline void take_motion(const void *context, tbx_actor *actor, const tbx_motion *motion) {
    const stepper *self = context;
    actor->moved = motion->moved;
    actor->step_velocity = motion->step_velocity;
    actor->teleports += motion->teleported;
    if (motion->stopped) report_bumps(self, actor, motion);
    actor->stopped = motion->stopped;
    if (motion->result) self->listener->end(self->listener->context, actor, motion->result);
}

static inline void step_actor(const stepper *self, tbx_actor *actor) {
    if (actor->extrapolated) {
        actor->moved = actor->step_velocity;
        actor->body.at = tbx_within_reach(tbx_add(actor->body.at, actor->moved));
        return;
    }
    tbx_motion motion = tbx_step(&actor->body, actor->fields, tbx_actor_input(actor), self->scene);
    take_motion(self, actor, &motion);
}

static inline bool is_moving(const tbx_actor *actor) {
    return actor->mover && actor->life == TBX_LIFE_ALIVE;
}

static void step_solids(const stepper *self) {
    tbx_scene *scene = self->scene;
    for (size_t slot = 0; scene->any_solid && slot < self->actors.count; slot++) {
        tbx_actor *actor = tbx_actor_at(self->actors, slot);
        if (!is_moving(actor) || !actor->fields->solid) continue;
        tbx_vec start = actor->body.at;
        step_actor(self, actor);
        if (tbx_same(start, actor->body.at)) continue;
        scene->solids_stale = true;
        tbx_vec size = tbx_size_of(actor->fields);
        tbx_scene_disturb(scene, tbx_box_around(tbx_box_at(start, size), tbx_box_at(actor->body.at, size)));
    }
    tbx_scene_refresh_solids(scene, self->actors, true);
}

static inline void prefetch_step(const stepper *self, size_t slot) {
    if (slot + TBX_LOOK_AHEAD >= self->actors.count) return;
    const char *ahead = (const char *)tbx_actor_at(self->actors, slot + TBX_LOOK_AHEAD);
    for (size_t offset = 0; offset < sizeof(tbx_actor) + TBX_CACHE_LINE - 1; offset += TBX_CACHE_LINE)
        TBX_PREFETCH(ahead + offset);
    TBX_PREFETCH(tbx_occupancy_word(&self->scene->walls->occupancy,
                                    tbx_actor_at(self->actors, slot + TBX_LOOK_AHEAD / 3)->body.at));
}

static void step_movers(const stepper *self) {
    for (size_t slot = 0; slot < self->actors.count; slot++) {
        tbx_actor *actor = tbx_actor_at(self->actors, slot);
        if (!is_moving(actor) || actor->fields->solid) continue;
        if (self->scene->any_body && tbx_is_body(actor->fields) && !actor->extrapolated) continue;
        prefetch_step(self, slot);
        step_actor(self, actor);
        if (tbx_scene_is_overworked(self->scene)) break;
    }
}

// The first carrier among a collider's contacts adds its velocity to the collider's next step, so that the
// two move together. The owner reacts to each contact in turn, since a reaction can end or turn a later
// carrier.
static void board_carriers(const stepper *self, const tbx_contacts *contacts) {
    const tbx_actor *carried = NULL;
    TBX_EACH (const tbx_contact, contact, &contacts->list) {
        const tbx_contact *end = contacts->list.items + contacts->list.count;
        if (end - contact > TBX_LOOK_AHEAD && contact[TBX_LOOK_AHEAD].begins) {
            tbx_prefetch_shape(tbx_actor_at(self->actors, contact[TBX_LOOK_AHEAD].collider));
            tbx_prefetch_shape(tbx_actor_at(self->actors, contact[TBX_LOOK_AHEAD].other));
        }
        if (!contact->acts && !contact->begins) continue;
        tbx_actor *rider = tbx_actor_at(self->actors, contact->collider);
        const tbx_actor *other = tbx_actor_at(self->actors, contact->other);
        if (other->fields->carries && carried != rider && rider->life == TBX_LIFE_ALIVE &&
            other->life == TBX_LIFE_ALIVE) {
            carried = rider;
            rider->body.carrier_velocity = other->body.velocity;
            rider->mover = true;
        }
        if (self->listener->contact) self->listener->contact(self->listener->context, contact);
    }
}

bool tbx_scene_step(tbx_scene *scene, tbx_actors actors, tbx_contacts *contacts,
                    const tbx_step_listener *listener) {
    const stepper self = {scene, actors, listener};
    step_solids(&self);
    step_movers(&self);
    scene->touching.count = 0;
    if (scene->any_body) tbx_step_bodies(scene, actors, take_motion, &self);
    contacts->rewound.count = 0;
    contacts->compensating = listener->compensate != NULL;
    if (listener->compensate) listener->compensate(listener->context);
    if (tbx_scene_is_overworked(scene) || !tbx_contacts_detect(contacts, scene, actors)) return false;
    board_carriers(&self, contacts);
    return true;
}

static void take_push(const void *context, tbx_actor *actor, const tbx_motion *motion) {
    const tbx_step_listener *listener = context;
    actor->step_velocity = tbx_add(actor->step_velocity, motion->step_velocity);
    if (motion->result) listener->end(listener->context, actor, motion->result);
}

void tbx_scene_push_movers(tbx_scene *scene, tbx_actors actors, const tbx_step_listener *listener) {
    for (size_t slot = 0; slot < actors.count && !tbx_scene_is_overworked(scene); slot++) {
        tbx_actor *actor = tbx_actor_at(actors, slot);
        if (!is_moving(actor) || actor->fields->path || tbx_is_body(actor->fields)) continue;
        tbx_mover mover = tbx_mover_of(&actor->body, actor->fields, scene);
        mover.dropping = tbx_drops_through(actor->fields, tbx_actor_input(actor));
        if (!mover.meets_solids) continue;
        tbx_mover_yield(&mover);
        take_push(listener, actor, &mover.motion);
    }
    if (scene->any_body) tbx_push_bodies(scene, actors, take_push, listener);
    scene->work += actors.count;
}
