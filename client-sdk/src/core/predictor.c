#include "core/predictor.h"

#include "motion/steer.h"

// A correction up to this is drawn as a glide, and a larger one as a jump.
#define SMOOTHED_UP_TO (96 * TBX_PX)
enum { MAX_WORK = 5 * 1000 * 1000 }; // a frame's, so that no server can hang a client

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

// The server also steps what has come to rest. A client leaves that alone, as it may not know what pushes it.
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
    tbx_predicted_body *own = predictor->bodies.items;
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
    // The server says nothing while a course holds, so a step that strayed from it would never be corrected.
    bool is_shoved = is_at_rest(&actor) && !tbx_is_zero(record->exact.velocity);
    actor.extrapolated =
        entity != world->own && !entity->fields->path &&
        (entity->role != TBX_ROLE_THING || is_shoved || !tbx_is_zero(actor.body.carrier_velocity));
    if (actor.extrapolated) actor.step_velocity = record->exact.velocity;
    return (tbx_predicted_body){.actor = actor, entity};
}

static bool matches_server(const tbx_predictor *predictor, const tbx_client_world *world) {
    if (world->tick < predictor->history_from || world->tick > predictor->tick) return false;
    tbx_predicted_body truth = predicted_body_of(world, world->own);
    return tbx_same_body(history_at(predictor, world->tick), &truth.body) &&
           truth.life == predictor->bodies.items[0].life;
}

// What is drawn stays where it was, and the difference fades.
static void smooth_correction(tbx_error_smoothing *smoothing, tbx_vec predicted, bool teleported) {
    tbx_vec shift = tbx_sub(predicted, smoothing->predicted);
    smoothing->predicted = predicted;
    smoothing->at = tbx_add(smoothing->at, shift);
    smoothing->error = tbx_sub(smoothing->error, shift);
    bool far = tbx_max(tbx_abs(smoothing->error.x), tbx_abs(smoothing->error.y)) > SMOOTHED_UP_TO;
    if (far || (teleported && !tbx_is_zero(shift))) smoothing->placed = false;
}

// Only the own player looks for contacts, and only to find its carrier.
static void load_bodies(tbx_predictor *predictor, const tbx_client_world *world) {
    predictor->bodies.count = 0;
    TBX_PUSH(&predictor->bodies, predicted_body_of(world, world->own));
    TBX_EACH (tbx_remote_entity *, entity, &world->entities)
        if (*entity && (*entity)->exact && *entity != world->own)
            TBX_PUSH(&predictor->bodies, predicted_body_of(world, *entity));
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies)
        predictor->bodies.items[0].collider |= predicted->fields->carries;
    predictor->scene.solids_stale = predictor->scene.any_solid = predictor->contacts.colliders_changed = true;
}

static void resimulate(tbx_predictor *predictor, const tbx_client_world *world,
                       const tbx_input_clock *input_clock) {
    int64_t until = predictor->running ? predictor->tick : world->tick;
    load_bodies(predictor, world);
    predictor->scene.work = 0;
    predictor->tick = predictor->history_from = world->tick;
    *history_at(predictor, world->tick) = predictor->bodies.items[0].body;
    while (predictor->tick < until) step_tick(predictor, world, input_clock);

    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        tbx_remote_entity *entity = predicted->entity;
        smooth_correction(&entity->smoothing, predicted->body.at,
                          entity->smoothing.teleports != entity->record.status.teleports);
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
    if (!was_running || world->scene_changed || !matches_server(predictor, world))
        resimulate(predictor, world, input_clock);
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies)
        predicted->entity->smoothing.teleports = predicted->entity->record.status.teleports;
    predictor->running = true;
    world->scene_changed = false;
    return was_running && !tbx_same(before, world->own->smoothing.predicted);
}
