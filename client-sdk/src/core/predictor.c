#include "core/predictor.h"

#include "motion/bodies.h"
#include "motion/steer.h"

// A correction up to this size is smoothed, and a larger one snaps. Corrections to other bodies are often
// large, since the client learns of a kick a round trip late.
#define SMOOTHED_UP_TO (96 * TBX_PX)
#define BODY_SMOOTHED_UP_TO (512 * TBX_PX)
#define ANCHOR_REACH (8 * TBX_PX)
enum { MAX_STEPPED_BODIES = 256, MAX_CONTROLLED = 64, MAX_ANCHORS = 48 };
enum { MAX_WORK = 5 * 1000 * 1000 }; // per frame, so that no server can hang a client

static void clear_bodies(tbx_predictor *predictor) {
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        free(predicted->state);
        free(predicted->own_fields);
    }
    predictor->bodies.count = 0;
}

void tbx_predictor_reset(tbx_predictor *predictor, const tbx_level_setup *setup, tbx_held_events *events) {
    predictor->running = false;
    clear_bodies(predictor);
    tbx_controllers_free(predictor->controllers);
    predictor->controllers = NULL;
    predictor->controller_error[0] = '\0';
    predictor->runs_only_own = false;
    tbx_predicted_effects_clear(&predictor->effects);
    predictor->effects.tick_rate = setup->tick_rate;
    predictor->events = events;
    tbx_scene_set(&predictor->scene, setup->bounds, &setup->walls, &setup->paths, setup->tick_rate);
    predictor->scene.version = setup->simulation;
    predictor->scene.max_work = MAX_WORK;
    predictor->contacts.only_effective = true;
    TBX_RESIZE(&predictor->history, 2 * (size_t)setup->tick_rate);
    if (setup->has_controllers) TBX_RESIZE(&predictor->controlled_history, predictor->history.count);
}

void tbx_predictor_free(tbx_predictor *predictor) {
    clear_bodies(predictor);
    tbx_controllers_free(predictor->controllers);
    tbx_predicted_effects_free(&predictor->effects);
    free(predictor->controlled_history.items);
    tbx_scene_free(&predictor->scene);
    tbx_contacts_free(&predictor->contacts);
    free(predictor->bodies.items);
    free(predictor->anchor_fields.items);
    free(predictor->history.items);
}

static tbx_body *history_at(const tbx_predictor *predictor, int64_t tick) {
    return &predictor->history.items[tick % (int64_t)predictor->history.count];
}

// Returns NULL unless the own player has a controller.
static tbx_controlled_values *controlled_at(const tbx_predictor *predictor, const tbx_fields *fields,
                                            int64_t tick) {
    return fields->controller ? &predictor->controlled_history.items[tick % (int64_t)predictor->history.count]
                              : NULL;
}

static void remember(tbx_predictor *predictor) {
    const tbx_predicted_body *own = predictor->own;
    *history_at(predictor, predictor->tick) = own->body;
    tbx_controlled_values *values = controlled_at(predictor, own->fields, predictor->tick);
    if (!values) return;
    values->height = own->fields->h;
    memcpy(values->state, own->state, sizeof values->state);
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

void tbx_predictor_emit(tbx_predictor *predictor, tbx_wire_event event) {
    const tbx_predicted_body *own = predictor->own;
    tbx_vec centre = tbx_box_centre(tbx_actor_box(&own->actor));
    event.tick = predictor->tick;
    event.entity = own->id;
    event.x = tbx_divide(centre.x, TBX_PX);
    event.y = tbx_divide(centre.y, TBX_PX);
    tbx_predict_event(&predictor->effects, &event, predictor->events);
}

static void play_tick(tbx_predictor *predictor, const tbx_client_world *world) {
    tbx_predicted_body *own = predictor->own;
    bool was_grounded = own->body.grounded;
    tbx_fixed fall = own->body.velocity.y;
    own->body.jumped = false;
    const tbx_controller_effects *effects = tbx_predictor_run_controllers(predictor);
    choose_movers(predictor);
    tbx_scene_step(&predictor->scene, TBX_ACTORS(&predictor->bodies), &predictor->contacts,
                   &(tbx_step_listener){.end = end_actor, .context = predictor});
    if (effects) tbx_predictor_spawn(predictor, world, effects);
    if (own->body.jumped) tbx_predictor_emit(predictor, (tbx_wire_event){.type = TBX_EVENT_JUMP});
    if (own->body.grounded && !was_grounded && fall > 0 && own->fields->gravity > 0)
        tbx_predictor_emit(predictor,
                           (tbx_wire_event){.type = TBX_EVENT_LAND,
                                            .value = tbx_divide(fall * world->setup->tick_rate, TBX_PX)});
}

static void step_tick(tbx_predictor *predictor, const tbx_client_world *world,
                      const tbx_input_clock *input_clock) {
    int64_t tick = ++predictor->tick;
    tbx_predicted_body *own = predictor->own;
    own->input = tbx_input_clock_input(input_clock, tick);
    predictor->scene.clock = tbx_round_clock(&world->round, tick);
    bool is_playing = predictor->scene.clock > tbx_round_clock(&world->round, tick - 1);
    if (is_playing && !tbx_scene_is_overworked(&predictor->scene)) play_tick(predictor, world);
    tbx_note_held(&own->body, own->fields, own->input);
    remember(predictor);
}

// A controller's new height keeps the feet still. The height is drawn at once, so the top must move at once
// too.
static void follow_height(tbx_error_smoothing *smoothing, const tbx_fields *fields) {
    tbx_fixed growth = fields->controller && smoothing->height ? fields->h - smoothing->height : 0;
    smoothing->at.y -= growth;
    smoothing->predicted.y -= growth;
    smoothing->height = fields->h;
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
        follow_height(smoothing, predicted->fields);
        smoothing->predicted = predicted->body.at;
        if (predicted->teleports) smoothing->placed = false;
    }
}

static tbx_predicted_body predicted_body_of(const tbx_client_world *world, tbx_remote_entity *entity) {
    const tbx_record *record = &entity->record;
    tbx_actor actor = {.id = entity->id,
                       .kind = entity->kind,
                       .team = (uint8_t)tbx_clamp(record->status.team, 0, (int64_t)world->setup->teams.count),
                       .life = record->status.flags & TBX_FLAG_DEAD ? TBX_LIFE_DEAD : TBX_LIFE_ALIVE,
                       .fields = entity->fields,
                       .owner.id = (uint32_t)record->status.owner,
                       .body = tbx_unpack_body(record, world->tick),
                       .health = record->status.health};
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

static bool has_history(const tbx_predictor *predictor, int64_t tick) {
    return predictor->running && tick >= predictor->history_from && tick <= predictor->tick;
}

static bool find_misprediction(tbx_predictor *predictor, const tbx_client_world *world) {
    double state[TBX_STATE_NUMBERS];
    tbx_predicted_body truth = predicted_body_of(world, world->own);
    if (truth.fields->controller) tbx_remote_entity_state(world, world->own, state);
    truth.state = state;
    return tbx_find_misprediction(
        history_at(predictor, world->tick), controlled_at(predictor, truth.fields, world->tick), &truth.actor,
        world->setup->tick_rate, predictor->difference, sizeof predictor->difference);
}

// Whether the prediction rests on something else that the snapshot has overtaken.
static bool is_outdated(const tbx_predictor *predictor, const tbx_client_world *world) {
    const tbx_predicted_body *own = predictor->own;
    const tbx_record_status *status = &world->own->record.status;
    if (own->life != (status->flags & TBX_FLAG_DEAD ? TBX_LIFE_DEAD : TBX_LIFE_ALIVE)) return true;
    if (!predictor->controllers) return false;
    // A spawn that was predicted to end may live on, as when a rule restarts its lifetime.
    TBX_EACH (const tbx_predicted_body, predicted, &predictor->bodies)
        if (predicted->life != TBX_LIFE_ALIVE && predicted->entity && predicted->entity->spawned_at)
            return true;
    TBX_EACH (const tbx_predicted_effect, spawn, &predictor->effects.spawns)
        if (spawn->time <= tbx_round_clock(&world->round, world->tick)) return true;
    return own->health != status->health || own->team != status->team;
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
    predictor->depends_on_others = other_bodies > 0;
    predictor->scene.any_body = other_bodies > 0 || tbx_is_body(world->own->fields);
}

// Another player's controller cannot be run, since its state is secret. It keeps to the built-in step.
static void prepare_controllers(tbx_predictor *predictor, const tbx_client_world *world) {
    size_t others = 0;
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        if (!predicted->entity) continue;
        double state[TBX_STATE_NUMBERS];
        tbx_remote_entity_state(world, predicted->entity, state);
        if (predicted->fields->controller || predicted->fields->state || state[0] != 0)
            predicted->state = tbx_clone(state, sizeof state);
        if (!predicted->fields->controller || !tbx_has_whole_state(world, predicted->entity)) continue;
        bool has_room =
            predicted == predictor->own || (!predictor->runs_only_own && ++others <= MAX_CONTROLLED);
        predicted->runs_controller = predictor->controllers && has_room && !predicted->extrapolated;
        if (predicted->runs_controller || tbx_is_body(predicted->fields) || predicted->fields->path) continue;
        predicted->extrapolated = true;
        predicted->step_velocity = predicted->entity->record.exact.velocity;
    }
    predictor->depends_on_others |= others > 0;
}

static void load_bodies(tbx_predictor *predictor, const tbx_client_world *world) {
    tbx_box around = {0};
    bool needs_anchors = tbx_is_body(world->own->fields) && find_bodies_with_gravity(world, &around);
    predictor->anchor_fields.count = predictor->scene.disturbed.count = 0;
    TBX_EACH (tbx_remote_entity *, entity, &world->entities) {
        if (*entity && (*entity)->exact)
            TBX_PUSH(&predictor->bodies, predicted_body_of(world, *entity));
        else if (needs_anchors)
            add_anchor(predictor, world, *entity, &around);
    }
    // Predicted spawns must not move the array, which `own` and other players' inputs point into.
    if (predictor->controllers)
        TBX_RESERVE(&predictor->bodies, predictor->bodies.count + TBX_MAX_PREDICTED_SPAWNS);
    prepare_actors(predictor, world);
    if (world->setup->has_controllers) prepare_controllers(predictor, world);
    predictor->scene.solids_stale = predictor->scene.any_solid = predictor->contacts.colliders_changed = true;
}

static void resimulate(tbx_predictor *predictor, tbx_client_world *world,
                       const tbx_input_clock *input_clock) {
    int64_t until = predictor->running ? predictor->tick : world->tick;
    clear_bodies(predictor);
    tbx_predicted_effects_begin_rollback(&predictor->effects, world);
    load_bodies(predictor, world);
    predictor->scene.work = 0;
    predictor->tick = predictor->history_from = world->tick;
    remember(predictor);
    while (predictor->tick < until) step_tick(predictor, world, input_clock);
    tbx_predicted_effects_end_rollback(&predictor->effects);

    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        tbx_remote_entity *entity = predicted->entity;
        if (!entity) continue;
        bool is_other_body = predicted != predictor->own && tbx_is_body(entity->fields);
        follow_height(&entity->smoothing, predicted->fields);
        smooth_correction(&entity->smoothing, predicted->body.at,
                          entity->smoothing.teleports != entity->record.status.teleports,
                          is_other_body ? BODY_SMOOTHED_UP_TO : SMOOTHED_UP_TO);
    }
}

static void stop(tbx_predictor *predictor, tbx_client_world *world) {
    clear_bodies(predictor);
    tbx_predicted_effects_begin_rollback(&predictor->effects, world);
    tbx_predicted_effects_end_rollback(&predictor->effects);
    predictor->running = false;
    if (world->own) world->own->smoothing.placed = false;
}

tbx_reconciliation tbx_predictor_reconcile(tbx_predictor *predictor, tbx_client_world *world,
                                           const tbx_input_clock *input_clock) {
    if (world->own) world->scene_changed |= tbx_predictor_load_controllers(predictor, world->setup);
    // Without its controller, a prediction would be wrong at every tick. The player is then drawn as others
    // are.
    if (!world->own || !world->own->exact || (world->own->fields->controller && !predictor->controllers)) {
        stop(predictor, world);
        return (tbx_reconciliation){false};
    }
    bool was_running = predictor->running, can_compare = has_history(predictor, world->tick);
    bool mispredicted = can_compare && find_misprediction(predictor, world);
    tbx_vec before = world->own->smoothing.predicted;
    // The server sends nothing for a body that keeps its course, though the prediction may have moved it.
    if (!can_compare || mispredicted || world->scene_changed || predictor->depends_on_others ||
        is_outdated(predictor, world))
        resimulate(predictor, world, input_clock);
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies)
        if (predicted->entity)
            predicted->entity->smoothing.teleports = predicted->entity->record.status.teleports;
    predictor->running = true;
    world->scene_changed = false;
    return (tbx_reconciliation){mispredicted,
                                was_running && !tbx_same(before, world->own->smoothing.predicted)};
}
