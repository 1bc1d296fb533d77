#include "core/predictor.h"

#include "motion/steer.h"

#include <string.h>

// A correction up to this is drawn as a glide, and a larger one as a jump.
#define SMOOTHED_UP_TO (96 * TBX_PX)
enum { MAX_WORK = 5 * 1000 * 1000 }; // a frame's, so that no server can hang a client

void tbx_predictor_reset(tbx_predictor *predictor, const tbx_stage *stage) {
    predictor->running = false;
    predictor->forecasts.count = 0;
    tbx_scene_set(&predictor->scene, stage->bounds, &stage->walls, &stage->paths, stage->tick_rate);
    TBX_RESIZE(&predictor->history, 2 * (size_t)stage->tick_rate);
}

void tbx_predictor_free(tbx_predictor *predictor) {
    tbx_scene_free(&predictor->scene);
    free(predictor->forecasts.items);
    free(predictor->history.items);
}

static tbx_body *remembered(const tbx_predictor *predictor, int64_t tick) {
    return &predictor->history.items[tick % (int64_t)predictor->history.count];
}

static bool is_at_rest(const tbx_forecast *forecast) {
    return !tbx_is_driven(forecast->track->traits) && tbx_is_zero(forecast->body.velocity);
}

static tbx_motion coast(tbx_forecast *forecast) {
    tbx_vec pace = forecast->track->record.exact.velocity;
    forecast->body.at = tbx_exact_place(&(tbx_course){0, forecast->body.at, pace}, 1);
    return (tbx_motion){.moved = pace, .pace = pace};
}

static void step(tbx_predictor *predictor, tbx_forecast *forecast, const tbx_input *input, bool replaying) {
    const tbx_traits *traits = forecast->track->traits;
    bool rests = is_at_rest(forecast) && !forecast->coasting && forecast != predictor->forecasts.items;
    forecast->moved = forecast->pace = tbx_xy(0, 0);
    if (forecast->stopped || rests || predictor->scene.work > MAX_WORK) return;
    tbx_motion motion =
        forecast->coasting ? coast(forecast) : tbx_step(&forecast->body, traits, input, &predictor->scene);
    forecast->moved = motion.moved;
    forecast->pace = motion.pace;
    forecast->stopped = motion.fate != TBX_FATE_NONE;
    predictor->solids_stale |= traits->solid != TBX_SOLID_NO;
    if (motion.warped && !replaying) forecast->track->glide.placed = false;
}

static void refresh_solids(tbx_predictor *predictor) {
    if (!predictor->solids_stale) return;
    tbx_solids *solids = &predictor->scene.solids;
    tbx_solids_clear(solids);
    TBX_EACH (tbx_forecast, forecast, &predictor->forecasts) {
        if (forecast->stopped || !forecast->track->traits->solid) continue;
        tbx_solid solid = tbx_solid_of(&forecast->body, forecast->track->traits, forecast->moved);
        solid.id = forecast->track->id;
        tbx_solids_add(solids, solid);
    }
    tbx_solids_finish(solids);
    predictor->solids_stale = solids->moving;
}

// As on the server, the carrier is the first that it meets: by priority, and then by id.
static void board_carrier(tbx_predictor *predictor) {
    tbx_forecast *own = predictor->forecasts.items;
    const tbx_forecast *best = NULL;
    tbx_shape rider = tbx_shape_of(&own->body, own->track->traits, own->moved);
    for (const tbx_forecast *other = own + 1; other < own + predictor->forecasts.count; other++) {
        const tbx_traits *traits = other->track->traits;
        if (!traits->carries || !traits->collidable || traits->solid || other->stopped) continue;
        tbx_shape shape = tbx_shape_of(&other->body, traits, other->moved);
        if (!tbx_kind_set_has(&own->track->traits->detects, other->track->kind) ||
            !tbx_shapes_meet(&rider, &shape))
            continue;
        int64_t ahead = best ? traits->priority - best->track->traits->priority : 1;
        if (ahead > 0 || (ahead == 0 && other->track->id > best->track->id)) best = other;
    }
    if (best && !own->stopped) tbx_carry(&own->body, &best->body);
}

static void step_tick(tbx_predictor *predictor, const tbx_mirror *mirror, const tbx_pilot *pilot,
                      bool replaying) {
    static const tbx_input no_input;
    int64_t tick = ++predictor->tick;
    predictor->scene.clock = tbx_round_clock(&mirror->round, tick);
    if (predictor->scene.clock > tbx_round_clock(&mirror->round, tick - 1)) {
        for (int solids = 1; solids >= 0; solids--) {
            TBX_EACH (tbx_forecast, forecast, &predictor->forecasts)
                if (!forecast->track->traits->solid == !solids)
                    step(predictor, forecast,
                         forecast->track == mirror->own ? tbx_pilot_input(pilot, tick) : &no_input,
                         replaying);
            if (solids) refresh_solids(predictor);
        }
        board_carrier(predictor);
    }
    tbx_note_held(&predictor->forecasts.items[0].body, mirror->own->traits, tbx_pilot_input(pilot, tick));
    *remembered(predictor, tick) = predictor->forecasts.items[0].body;
}

void tbx_predictor_advance(tbx_predictor *predictor, const tbx_mirror *mirror, const tbx_pilot *pilot) {
    if (!predictor->running || predictor->tick >= pilot->newest) return;
    predictor->scene.work = 0;
    while (predictor->tick < pilot->newest) step_tick(predictor, mirror, pilot, false);
    TBX_EACH (tbx_forecast, forecast, &predictor->forecasts)
        forecast->track->glide.predicted = forecast->body.at;
}

static tbx_forecast forecast_of(const tbx_mirror *mirror, tbx_track *track) {
    tbx_forecast forecast = {track, tbx_unpack_body(&track->record, mirror->tick),
                             .stopped = track->record.status.flags & TBX_FLAG_DEAD};
    forecast.body.at = tbx_track_place(mirror, track, mirror->tick);
    // The server says nothing while a course holds, so a step that strayed from it would never be put right.
    bool is_shoved = is_at_rest(&forecast) && !tbx_is_zero(track->record.exact.velocity);
    forecast.coasting = track != mirror->own && !track->traits->path &&
                        (track->role != TBX_ROLE_THING || is_shoved || !tbx_is_zero(forecast.body.drift));
    return forecast;
}

static bool came_true(const tbx_predictor *predictor, const tbx_mirror *mirror) {
    if (mirror->tick < predictor->history_from || mirror->tick > predictor->tick) return false;
    tbx_forecast truth = forecast_of(mirror, mirror->own);
    const tbx_body *foreseen = remembered(predictor, mirror->tick);
    int64_t mine[TBX_BODY_NUMBERS], theirs[TBX_BODY_NUMBERS];
    tbx_pack_body(mine, foreseen, tbx_xy(0, 0));
    tbx_pack_body(theirs, &truth.body, tbx_xy(0, 0));
    return tbx_same(foreseen->at, truth.body.at) && foreseen->grounded == truth.body.grounded &&
           truth.stopped == predictor->forecasts.items[0].stopped && memcmp(mine, theirs, sizeof mine) == 0;
}

// What is drawn stays where it was, and the difference fades.
static void absorb(tbx_glide *glide, tbx_vec predicted, bool warped) {
    tbx_vec shift = tbx_sub(predicted, glide->predicted);
    glide->predicted = predicted;
    glide->at = tbx_add(glide->at, shift);
    glide->error = tbx_sub(glide->error, shift);
    bool far = tbx_max(tbx_abs(glide->error.x), tbx_abs(glide->error.y)) > SMOOTHED_UP_TO;
    if (far || (warped && !tbx_is_zero(shift))) glide->placed = false;
}

static void replay(tbx_predictor *predictor, const tbx_mirror *mirror, const tbx_pilot *pilot) {
    int64_t until = predictor->running ? predictor->tick : mirror->tick;
    predictor->forecasts.count = 0;
    TBX_PUSH(&predictor->forecasts, forecast_of(mirror, mirror->own));
    TBX_EACH (tbx_track *, track, &mirror->tracks)
        if (*track && (*track)->exact && *track != mirror->own)
            TBX_PUSH(&predictor->forecasts, forecast_of(mirror, *track));
    predictor->solids_stale = true;
    predictor->scene.work = 0;
    predictor->tick = predictor->history_from = mirror->tick;
    *remembered(predictor, mirror->tick) = predictor->forecasts.items[0].body;
    while (predictor->tick < until) step_tick(predictor, mirror, pilot, true);

    TBX_EACH (tbx_forecast, forecast, &predictor->forecasts) {
        tbx_track *track = forecast->track;
        absorb(&track->glide, forecast->body.at, track->glide.warps != track->record.status.warps);
    }
}

bool tbx_predictor_reconcile(tbx_predictor *predictor, tbx_mirror *mirror, const tbx_pilot *pilot) {
    if (!mirror->own || !mirror->own->exact) {
        predictor->forecasts.count = 0;
        return predictor->running = false;
    }
    bool was_running = predictor->running;
    tbx_vec before = mirror->own->glide.predicted;
    if (!was_running || mirror->scene_changed || !came_true(predictor, mirror))
        replay(predictor, mirror, pilot);
    TBX_EACH (tbx_forecast, forecast, &predictor->forecasts)
        forecast->track->glide.warps = forecast->track->record.status.warps;
    predictor->running = true;
    mirror->scene_changed = false;
    return was_running && !tbx_same(before, mirror->own->glide.predicted);
}
