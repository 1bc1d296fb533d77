#include "core/predictor.h"

#include "motion/steer.h"

#include <string.h>

// A correction up to this is drawn as a glide, and a larger one as a jump.
#define SMOOTHED_UP_TO (96 * TBX_PX)
enum { MAX_WORK = 5 * 1000 * 1000 }; // a frame's, so that no server can hang a client

void tbx_predictor_reset(tbx_predictor *predictor, const tbx_level_setup *setup) {
    predictor->running = false;
    predictor->bodies.count = 0;
    tbx_scene_set(&predictor->scene, setup->bounds, &setup->walls, &setup->paths, setup->tick_rate);
    TBX_RESIZE(&predictor->history, 2 * (size_t)setup->tick_rate);
}

void tbx_predictor_free(tbx_predictor *predictor) {
    tbx_scene_free(&predictor->scene);
    free(predictor->bodies.items);
    free(predictor->history.items);
}

static tbx_body *history_at(const tbx_predictor *predictor, int64_t tick) {
    return &predictor->history.items[tick % (int64_t)predictor->history.count];
}

static bool is_at_rest(const tbx_predicted_body *predicted) {
    return !tbx_is_driven(predicted->entity->fields) && tbx_is_zero(predicted->body.velocity);
}

static tbx_motion coast(tbx_predicted_body *predicted) {
    tbx_vec step_velocity = predicted->entity->record.exact.velocity;
    predicted->body.at = tbx_exact_place(&(tbx_course){0, predicted->body.at, step_velocity}, 1);
    return (tbx_motion){.moved = step_velocity, .step_velocity = step_velocity};
}

static void step(tbx_predictor *predictor, tbx_predicted_body *predicted, const tbx_input *input,
                 bool resimulating) {
    const tbx_fields *fields = predicted->entity->fields;
    bool rests = is_at_rest(predicted) && !predicted->coasting && predicted != predictor->bodies.items;
    predicted->moved = predicted->step_velocity = tbx_xy(0, 0);
    if (predicted->stopped || rests || predictor->scene.work > MAX_WORK) return;
    tbx_motion motion =
        predicted->coasting ? coast(predicted) : tbx_step(&predicted->body, fields, input, &predictor->scene);
    predicted->moved = motion.moved;
    predicted->step_velocity = motion.step_velocity;
    predicted->stopped = motion.result != TBX_STEP_ALIVE;
    predictor->solids_stale |= fields->solid != TBX_SOLID_NO;
    if (motion.teleported && !resimulating) predicted->entity->smoothing.placed = false;
}

static void refresh_solids(tbx_predictor *predictor) {
    if (!predictor->solids_stale) return;
    tbx_solids *solids = &predictor->scene.solids;
    tbx_solids_clear(solids);
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies) {
        if (predicted->stopped || !predicted->entity->fields->solid) continue;
        tbx_solid solid = tbx_solid_of(&predicted->body, predicted->entity->fields, predicted->moved);
        solid.id = predicted->entity->id;
        tbx_solids_add(solids, solid);
    }
    tbx_solids_finish(solids);
    predictor->solids_stale = solids->moving;
}

// As on the server, the carrier is the first that it meets: by priority, and then by id.
static void board_carrier(tbx_predictor *predictor) {
    tbx_predicted_body *own = predictor->bodies.items;
    const tbx_predicted_body *best = NULL;
    tbx_shape rider = tbx_shape_of(&own->body, own->entity->fields, own->moved);
    for (const tbx_predicted_body *other = own + 1; other < own + predictor->bodies.count; other++) {
        const tbx_fields *fields = other->entity->fields;
        if (!fields->carries || !fields->collidable || fields->solid || other->stopped) continue;
        tbx_shape shape = tbx_shape_of(&other->body, fields, other->moved);
        if (!tbx_kind_set_has(&own->entity->fields->detects, other->entity->kind) ||
            !tbx_shapes_meet(&rider, &shape))
            continue;
        int64_t ahead = best ? fields->priority - best->entity->fields->priority : 1;
        if (ahead > 0 || (ahead == 0 && other->entity->id > best->entity->id)) best = other;
    }
    if (best && !own->stopped) tbx_carry(&own->body, &best->body);
}

static void step_tick(tbx_predictor *predictor, const tbx_client_world *world,
                      const tbx_input_clock *input_clock, bool resimulating) {
    static const tbx_input no_input;
    int64_t tick = ++predictor->tick;
    predictor->scene.clock = tbx_round_clock(&world->round, tick);
    if (predictor->scene.clock > tbx_round_clock(&world->round, tick - 1)) {
        for (int solids = 1; solids >= 0; solids--) {
            TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies)
                if (!predicted->entity->fields->solid == !solids)
                    step(predictor, predicted,
                         predicted->entity == world->own ? tbx_input_clock_input(input_clock, tick)
                                                         : &no_input,
                         resimulating);
            if (solids) refresh_solids(predictor);
        }
        board_carrier(predictor);
    }
    tbx_note_held(&predictor->bodies.items[0].body, world->own->fields,
                  tbx_input_clock_input(input_clock, tick));
    *history_at(predictor, tick) = predictor->bodies.items[0].body;
}

void tbx_predictor_advance(tbx_predictor *predictor, const tbx_client_world *world,
                           const tbx_input_clock *input_clock) {
    if (!predictor->running || predictor->tick >= input_clock->newest) return;
    predictor->scene.work = 0;
    while (predictor->tick < input_clock->newest) step_tick(predictor, world, input_clock, false);
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies)
        predicted->entity->smoothing.predicted = predicted->body.at;
}

static tbx_predicted_body predicted_body_of(const tbx_client_world *world, tbx_remote_entity *entity) {
    tbx_predicted_body predicted = {entity, tbx_unpack_body(&entity->record, world->tick),
                                    .stopped = entity->record.status.flags & TBX_FLAG_DEAD};
    predicted.body.at = tbx_remote_entity_place(world, entity, world->tick);
    // The server says nothing while a course holds, so a step that strayed from it would never be put right.
    bool is_shoved = is_at_rest(&predicted) && !tbx_is_zero(entity->record.exact.velocity);
    predicted.coasting =
        entity != world->own && !entity->fields->path &&
        (entity->role != TBX_ROLE_THING || is_shoved || !tbx_is_zero(predicted.body.carrier_velocity));
    return predicted;
}

static bool matches_server(const tbx_predictor *predictor, const tbx_client_world *world) {
    if (world->tick < predictor->history_from || world->tick > predictor->tick) return false;
    tbx_predicted_body truth = predicted_body_of(world, world->own);
    const tbx_body *foreseen = history_at(predictor, world->tick);
    int64_t mine[TBX_BODY_NUMBERS], theirs[TBX_BODY_NUMBERS];
    tbx_pack_body(mine, foreseen, tbx_xy(0, 0));
    tbx_pack_body(theirs, &truth.body, tbx_xy(0, 0));
    return tbx_same(foreseen->at, truth.body.at) && foreseen->grounded == truth.body.grounded &&
           truth.stopped == predictor->bodies.items[0].stopped && memcmp(mine, theirs, sizeof mine) == 0;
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

static void resimulate(tbx_predictor *predictor, const tbx_client_world *world,
                       const tbx_input_clock *input_clock) {
    int64_t until = predictor->running ? predictor->tick : world->tick;
    predictor->bodies.count = 0;
    TBX_PUSH(&predictor->bodies, predicted_body_of(world, world->own));
    TBX_EACH (tbx_remote_entity *, entity, &world->entities)
        if (*entity && (*entity)->exact && *entity != world->own)
            TBX_PUSH(&predictor->bodies, predicted_body_of(world, *entity));
    predictor->solids_stale = true;
    predictor->scene.work = 0;
    predictor->tick = predictor->history_from = world->tick;
    *history_at(predictor, world->tick) = predictor->bodies.items[0].body;
    while (predictor->tick < until) step_tick(predictor, world, input_clock, true);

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
