#include "core/predictor.h"

#include "motion/bodies.h"
#include "motion/steer.h"

// A correction up to this size is smoothed, and a larger one snaps. Corrections to other bodies are often
// large, since the client learns of a kick a round trip late.
#define SMOOTHED_UP_TO (96 * TBX_PX)
#define BODY_SMOOTHED_UP_TO (512 * TBX_PX)
#define ANCHOR_REACH (8 * TBX_PX)
enum { MAX_STEPPED_BODIES = 256, MAX_ANCHORS = 48 };
enum { MAX_WORK = 5 * 1000 * 1000 }; // per frame, so that no server can hang a client

void tbx_predictor_reset(tbx_predictor *predictor, const tbx_level_setup *setup) {
    predictor->running = false;
    predictor->bodies.count = 0;
    tbx_scene_set(&predictor->scene, setup->bounds, &setup->walls, &setup->paths, setup->tick_rate);
    predictor->scene.version = setup->simulation;
    predictor->scene.max_work = MAX_WORK;
    predictor->contacts.only_effective = true;
    TBX_RESIZE(&predictor->history, 2 * (size_t)setup->tick_rate);
}

void tbx_predictor_free(tbx_predictor *predictor) {
    tbx_scene_free(&predictor->scene);
    tbx_contacts_free(&predictor->contacts);
    free(predictor->bodies.items);
    free(predictor->anchor_fields.items);
    free(predictor->history.items);
}

static tbx_body *history_at(const tbx_predictor *predictor, int64_t tick) {
    return &predictor->history.items[tick % (int64_t)predictor->history.count];
}

static bool is_at_rest(const tbx_actor *actor) {
    return !tbx_is_driven(actor->fields) && tbx_is_zero(actor->body.velocity);
}

static void end_actor(void *context, tbx_actor *actor, tbx_step_result result) {
    (void)result;
    actor->life = TBX_LIFE_DEAD;
    ((tbx_predictor *)context)->scene.solids_stale |= actor->fields->solid != TBX_SOLID_NO;
}

// The server also steps entities that have come to rest. A client does not, as it may not know what pushes
// them.
static void choose_movers(tbx_predictor *predictor) {
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        predicted->mover = predicted->life == TBX_LIFE_ALIVE &&
                           (predicted->input || predicted->extrapolated || !is_at_rest(&predicted->actor));
        if (!predicted->mover) predicted->moved = predicted->step_velocity = tbx_xy(0, 0);
    }
}

static void step_tick(tbx_predictor *predictor, const tbx_client_world *world,
                      const tbx_input_clock *input_clock) {
    int64_t tick = ++predictor->tick;
    tbx_predicted_body *own = predictor->own;
    own->input = tbx_input_clock_input(input_clock, tick);
    predictor->scene.clock = tbx_round_clock(&world->round, tick);
    bool is_playing = predictor->scene.clock > tbx_round_clock(&world->round, tick - 1);
    if (is_playing && !tbx_scene_is_overworked(&predictor->scene)) {
        choose_movers(predictor);
        tbx_scene_step(&predictor->scene, TBX_ACTORS(&predictor->bodies), &predictor->contacts,
                       &(tbx_step_listener){.end = end_actor, .context = predictor});
    }
    tbx_note_held(&own->body, own->fields, own->input);
    *history_at(predictor, tick) = own->body;
}

void tbx_predictor_advance(tbx_predictor *predictor, const tbx_client_world *world,
                           const tbx_input_clock *input_clock) {
    if (!predictor->running || predictor->tick >= input_clock->newest) return;
    predictor->scene.work = 0;
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) predicted->teleports = 0;
    while (predictor->tick < input_clock->newest) step_tick(predictor, world, input_clock);
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        if (!predicted->entity) continue;
        tbx_error_smoothing *smoothing = &predicted->entity->smoothing;
        smoothing->predicted = predicted->body.at;
        if (predicted->teleports) smoothing->placed = false;
    }
}

static tbx_predicted_body predicted_body_of(const tbx_client_world *world, tbx_remote_entity *entity) {
    const tbx_record *record = &entity->record;
    tbx_actor actor = {.id = entity->id,
                       .kind = entity->kind,
                       .team = (uint8_t)record->status.team,
                       .life = record->status.flags & TBX_FLAG_DEAD ? TBX_LIFE_DEAD : TBX_LIFE_ALIVE,
                       .fields = entity->fields,
                       .owner.id = (uint32_t)record->status.owner,
                       .body = tbx_unpack_body(record, world->tick)};
    actor.body.at = tbx_remote_entity_place(world, entity, world->tick);
    // The server sends nothing while a course holds, so a prediction that left the course would never be
    // corrected.
    bool is_shoved = is_at_rest(&actor) && !tbx_is_zero(record->exact.velocity);
    actor.extrapolated =
        entity != world->own && !entity->fields->path && !tbx_is_body(entity->fields) &&
        (entity->role != TBX_ROLE_THING || is_shoved || !tbx_is_zero(actor.body.carrier_velocity));
    if (actor.extrapolated) actor.step_velocity = record->exact.velocity;
    tbx_input last_input = {(int16_t)tbx_min(record->move.x, INT16_MAX),
                            (int16_t)tbx_min(record->move.y, INT16_MAX),
                            .buttons = (uint32_t)actor.body.held};
    return (tbx_predicted_body){.actor = actor, entity, last_input};
}

static bool matches_server(const tbx_predictor *predictor, const tbx_client_world *world) {
    if (world->tick < predictor->history_from || world->tick > predictor->tick) return false;
    tbx_predicted_body truth = predicted_body_of(world, world->own);
    return tbx_same_body(history_at(predictor, world->tick), &truth.body) &&
           truth.life == predictor->own->life;
}

// The drawn position stays where it was, and the error fades.
static void smooth_correction(tbx_error_smoothing *smoothing, tbx_vec predicted, bool teleported,
                              tbx_fixed up_to) {
    tbx_vec shift = tbx_sub(predicted, smoothing->predicted);
    smoothing->predicted = predicted;
    smoothing->at = tbx_add(smoothing->at, shift);
    smoothing->error = tbx_sub(smoothing->error, shift);
    bool far = tbx_longer_side(smoothing->error) > up_to;
    if (far || (teleported && !tbx_is_zero(shift))) smoothing->placed = false;
}

static bool is_body_with_gravity(const tbx_remote_entity *entity) {
    return entity && tbx_is_body(entity->fields) && entity->fields->gravity > 0 &&
           !(entity->record.status.flags & TBX_FLAG_DEAD);
}

static tbx_box box_of(const tbx_client_world *world, const tbx_remote_entity *entity) {
    return tbx_box_at(tbx_remote_entity_place(world, entity, world->tick), tbx_size_of(entity->fields));
}

// Finds the bounding box of the other predicted bodies that have gravity. Returns whether there are any.
static bool find_bodies_with_gravity(const tbx_client_world *world, tbx_box *around) {
    bool any = false;
    TBX_EACH (tbx_remote_entity *, entity, &world->entities) {
        if (!is_body_with_gravity(*entity) || !(*entity)->exact || *entity == world->own) continue;
        tbx_box box = tbx_box_grown(box_of(world, *entity), tbx_xy(0, ANCHOR_REACH));
        *around = any ? tbx_box_around(*around, box) : box;
        any = true;
    }
    return any;
}

// In a large pile, predicted bodies stand on bodies whose state the client lacks. A fixed anchor replaces
// each of those, so that the predicted bodies do not fall through.
static void add_anchor(tbx_predictor *predictor, const tbx_client_world *world,
                       const tbx_remote_entity *entity, const tbx_box *around) {
    if (!is_body_with_gravity(entity)) return;
    if (!(entity->record.status.flags & TBX_FLAG_GROUNDED) && entity->record.motion.velocity.y > 0) return;
    tbx_box box = box_of(world, entity);
    if (!tbx_overlap(&box, around) || predictor->anchor_fields.count == MAX_ANCHORS) return;
    TBX_RESERVE(&predictor->anchor_fields, MAX_ANCHORS); // actors point into it
    tbx_fields *fields = &predictor->anchor_fields.items[predictor->anchor_fields.count++];
    *fields = *entity->fields;
    fields->gravity = fields->control = 0;
    fields->drag = TBX_FINE_ONE;
    fields->mass = (int64_t)tbx_field_table[TBX_FIELD_mass].highest * TBX_ONE;
    tbx_actor actor = {entity->id, entity->kind, .life = TBX_LIFE_ALIVE, .fields = fields,
                       .body = {box.min, .rest_ticks = TBX_ASLEEP}};
    TBX_PUSH(&predictor->bodies, (tbx_predicted_body){.actor = actor});
}

// Only the local player and bodies detect contacts, and only to find their carriers.
static void prepare_actors(tbx_predictor *predictor, const tbx_client_world *world) {
    bool any_carrier = false;
    size_t other_bodies = 0;
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) any_carrier |= predicted->fields->carries;
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        if (predicted->entity == world->own) {
            predictor->own = predicted;
            predicted->collider = any_carrier;
        } else if (predicted->entity && tbx_is_body(predicted->fields)) {
            predicted->collider = any_carrier;
            predicted->extrapolated = ++other_bodies > MAX_STEPPED_BODIES;
            predicted->step_velocity = predicted->entity->record.exact.velocity;
            if (predicted->entity->role != TBX_ROLE_THING) predicted->input = &predicted->last_input;
        }
    }
    predictor->has_other_bodies = other_bodies > 0;
    predictor->scene.any_body = other_bodies > 0 || tbx_is_body(world->own->fields);
}

static void load_bodies(tbx_predictor *predictor, const tbx_client_world *world) {
    tbx_box around;
    bool needs_anchors = tbx_is_body(world->own->fields) && find_bodies_with_gravity(world, &around);
    predictor->bodies.count = predictor->anchor_fields.count = predictor->scene.disturbed.count = 0;
    TBX_EACH (tbx_remote_entity *, entity, &world->entities) {
        if (*entity && (*entity)->exact)
            TBX_PUSH(&predictor->bodies, predicted_body_of(world, *entity));
        else if (needs_anchors)
            add_anchor(predictor, world, *entity, &around);
    }
    prepare_actors(predictor, world);
    predictor->scene.solids_stale = predictor->scene.any_solid = predictor->contacts.colliders_changed = true;
}

static void resimulate(tbx_predictor *predictor, const tbx_client_world *world,
                       const tbx_input_clock *input_clock) {
    int64_t until = predictor->running ? predictor->tick : world->tick;
    load_bodies(predictor, world);
    predictor->scene.work = 0;
    predictor->tick = predictor->history_from = world->tick;
    *history_at(predictor, world->tick) = predictor->own->body;
    while (predictor->tick < until) step_tick(predictor, world, input_clock);

    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        tbx_remote_entity *entity = predicted->entity;
        if (!entity) continue;
        bool is_other_body = predicted != predictor->own && tbx_is_body(entity->fields);
        smooth_correction(&entity->smoothing, predicted->body.at,
                          entity->smoothing.teleports != entity->record.status.teleports,
                          is_other_body ? BODY_SMOOTHED_UP_TO : SMOOTHED_UP_TO);
    }
}

bool tbx_predictor_reconcile(tbx_predictor *predictor, tbx_client_world *world,
                             const tbx_input_clock *input_clock) {
    if (!world->own || !world->own->exact) {
        predictor->bodies.count = 0;
        return predictor->running = false;
    }
    bool was_running = predictor->running;
    tbx_vec before = world->own->smoothing.predicted;
    // The server sends nothing for a body that keeps its course, though the prediction may have moved it.
    if (!was_running || world->scene_changed || predictor->has_other_bodies ||
        !matches_server(predictor, world))
        resimulate(predictor, world, input_clock);
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies)
        if (predicted->entity)
            predicted->entity->smoothing.teleports = predicted->entity->record.status.teleports;
    predictor->running = true;
    world->scene_changed = false;
    return was_running && !tbx_same(before, world->own->smoothing.predicted);
}
