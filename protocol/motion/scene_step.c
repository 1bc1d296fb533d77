#include "motion/scene_step.h"

typedef struct {
    tbx_scene *scene;
    tbx_actors actors;
    const tbx_step_listener *listener;
} stepper;

void tbx_scene_refresh_solids(tbx_scene *scene, tbx_actors actors, bool moving) {
    if (!scene->solids_stale) return;
    tbx_solids *solids = &scene->solids;
    tbx_solids_clear(solids);
    for (uint32_t slot = 0; slot < actors.count; slot++) {
        const tbx_actor *actor = tbx_actor_at(actors, slot);
        if (actor->life != TBX_LIFE_ALIVE || !actor->fields->solid) continue;
        tbx_solid solid = tbx_solid_of(&actor->body, actor->fields, moving ? actor->moved : tbx_xy(0, 0));
        solid.id = actor->id;
        solid.slot = slot;
        tbx_solids_add(solids, solid);
    }
    tbx_solids_finish(solids);
    scene->work += actors.count + 8 * solids->count;
    scene->solids_stale = solids->moving; // a solid's motion pushes for one tick only
}

static void report_bumps(const stepper *self, tbx_actor *actor, const tbx_motion *motion) {
    unsigned sides = self->listener->bump ? motion->stopped & ~actor->stopped : 0;
    for (int side = 0; sides >> side; side++) {
        if (!(sides >> side & 1)) continue;
        const tbx_solid *solid = motion->stopper[side / 2];
        self->listener->bump(self->listener->context, actor, (tbx_side)side,
                             solid && solid->id ? tbx_actor_at(self->actors, solid->slot) : NULL);
    }
}

static inline void step_actor(const stepper *self, tbx_actor *actor) {
    if (actor->extrapolated) {
        actor->moved = actor->step_velocity;
        actor->body.at = tbx_within_reach(tbx_add(actor->body.at, actor->moved));
        return;
    }
    tbx_motion motion = tbx_step(&actor->body, actor->fields, tbx_actor_input(actor), self->scene);
    actor->moved = motion.moved;
    actor->step_velocity = motion.step_velocity;
    actor->teleports += motion.teleported;
    if (motion.stopped) report_bumps(self, actor, &motion);
    actor->stopped = motion.stopped;
    if (motion.result) self->listener->end(self->listener->context, actor, motion.result);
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
        scene->solids_stale |= !tbx_same(start, actor->body.at);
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
    if (tbx_scene_is_overworked(scene) || !tbx_contacts_detect(contacts, scene, actors)) return false;
    board_carriers(&self, contacts);
    return true;
}
