// What the game reads: the match, its walls and its entities, in pixels and seconds.
#include "core/client.h"

#include "core/trail.h"
#include "motion/steer.h"

static const double CORRECTION_FADES_IN = 0.08; // seconds, to about a third

static tbx_entity_info describe(const tbx_client *client, const tbx_track *track, tbx_vec at, tbx_vec pace) {
    const tbx_traits *traits = track->traits;
    const tbx_record *record = &track->record;
    int64_t flags = record->status.flags;
    tbx_vec newest = tbx_track_place(&client->mirror, track, client->mirror.tick);
    return (tbx_entity_info){
        .id = track->id,
        .tiled_id = track->tiled_id,
        .owner = (uint32_t)record->status.owner,
        .team = (int32_t)tbx_clamp(record->status.team, 0, (int64_t)client->stage->teams.count),
        .kind = client->stage->kinds.items[track->kind].name,
        .name = track->name,
        .x = tbx_to_px(at.x),
        .y = tbx_to_px(at.y),
        .w = tbx_to_px(traits->w),
        .h = tbx_to_px(traits->h),
        .vx = tbx_to_px(pace.x) * client->stage->tick_rate,
        .vy = tbx_to_px(pace.y) * client->stage->tick_rate,
        .facing_x = (double)record->facing.x / TBX_FACING_UNIT,
        .facing_y = (double)record->facing.y / TBX_FACING_UNIT,
        .server_x = tbx_to_px(newest.x),
        .server_y = tbx_to_px(newest.y),
        .score = (double)record->score,
        .health = (int32_t)record->status.health,
        .max_health = (int32_t)traits->health,
        .color = (int32_t)traits->color,
        .priority = (int32_t)traits->priority,
        .round = traits->radius != 0,
        .visible = traits->visible,
        .solid = traits->solid,
        .one_way = traits->solid == TBX_SOLID_TOP,
        .is_pickup = traits->pickup != TBX_NO_PICKUP,
        .is_harmful = traits->damage && !traits->harmless,
        .is_player = track->role != TBX_ROLE_THING,
        .is_bot = track->role == TBX_ROLE_BOT,
        .is_you = track == client->mirror.own,
        .alive = !(flags & TBX_FLAG_DEAD),
        .grounded = flags & TBX_FLAG_GROUNDED,
        .invulnerable = flags & TBX_FLAG_SAFE,
        .ready = flags & TBX_FLAG_READY,
        .away = flags & TBX_FLAG_AWAY,
        .can_jump = traits->control && traits->jump,
        .can_dash = traits->control && traits->dash,
        .shared = {track->values.items, track->values.count},
    };
}

// Other players are never foreseen, even solid ones: nobody knows their input.
static bool is_drawn_ahead(const tbx_client *client, const tbx_track *track) {
    return client->predictor.running && track->exact &&
           (track->role == TBX_ROLE_THING || track == client->mirror.own);
}

// Each is on its way to its newest predicted place, due a tick after that was made. A rider and its platform
// cover the same share of the way, so they stay together.
static void add_predicted(tbx_client *client) {
    tbx_view *view = &client->view;
    double passed = client->pilot.time - view->drawn_pilot_time,
           left = (double)client->predictor.tick + 1 - view->drawn_pilot_time;
    double share = passed <= 0     ? 0
                   : passed < left ? passed / left
                                   : 1,
           elapsed = client->now - view->drawn_at;
    TBX_EACH (tbx_forecast, forecast, &client->predictor.forecasts) {
        tbx_glide *glide = &forecast->track->glide;
        if (!is_drawn_ahead(client, forecast->track)) continue;
        if (glide->placed) {
            glide->at = tbx_blend(glide->at, glide->predicted, share);
            glide->error = tbx_blend(glide->error, tbx_xy(0, 0), elapsed / (elapsed + CORRECTION_FADES_IN));
        } else {
            *glide =
                (tbx_glide){true, glide->predicted, .predicted = glide->predicted, .warps = glide->warps};
        }
        tbx_vec pace = client->mirror.round.state == TBX_PLAYING ? forecast->pace : tbx_xy(0, 0);
        tbx_entity_info info = describe(client, forecast->track, tbx_add(glide->at, glide->error), pace);
        info.grounded = forecast->body.grounded;
        if (info.is_you) {
            tbx_vec facing = tbx_facing(&forecast->body, forecast->track->traits, &client->pilot.held);
            info.facing_x = (double)facing.x / (double)TBX_ONE;
            info.facing_y = (double)facing.y / (double)TBX_ONE;
        }
        TBX_PUSH(&view->entities, info);
    }
    view->drawn_pilot_time = client->pilot.time;
    view->drawn_at = client->now;
}

static void add_interpolated(tbx_client *client, const tbx_track *track) {
    const tbx_mirror *mirror = &client->mirror;
    if (!track || is_drawn_ahead(client, track)) return;
    tbx_vec pace = tbx_track_pace(mirror, track);
    // A new mover waits for the drawn time to reach it, or it would seem to hang in the air.
    bool is_early = track->appeared_at > mirror->first_tick && track->role == TBX_ROLE_THING &&
                    !tbx_is_zero(pace) && track->keyframes.count > 0 &&
                    (double)track->keyframes.items[0].tick > client->drawn_time;
    if (!is_early)
        TBX_PUSH(&client->view.entities,
                 describe(client, track, tbx_trail_place(mirror, track, client->drawn_time), pace));
}

static int by_id(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_entity_info *)a)->id, ((const tbx_entity_info *)b)->id);
}

static void place_entities(tbx_client *client) {
    tbx_view *view = &client->view;
    if (view->entities_fresh) return;
    view->entities_fresh = true;
    view->entities.count = 0;
    add_predicted(client);
    TBX_EACH (tbx_track *, track, &client->mirror.tracks) add_interpolated(client, *track);
    TBX_EACH (tbx_track *, track, &client->mirror.gone) add_interpolated(client, *track);
    TBX_SORT(&view->entities, by_id);
}

const tbx_entity_info *tbx_client_entity(tbx_client *client, size_t index) {
    place_entities(client);
    return index < client->view.entities.count ? &client->view.entities.items[index] : NULL;
}

const tbx_entity_info *tbx_client_find(tbx_client *client, uint32_t id) {
    if (!tbx_client_entity(client, 0)) return NULL;
    return bsearch(&(tbx_entity_info){.id = id}, client->view.entities.items, client->view.entities.count,
                   sizeof(tbx_entity_info), by_id);
}

const tbx_wall_info *tbx_client_wall(tbx_client *client, size_t index) {
    if (!client->stage || index >= client->stage->walls.count) return NULL;
    if (client->view.walls.count == 0) {
        TBX_EACH (tbx_solid, wall, &client->stage->walls) {
            tbx_vec at = wall->box.min, size = tbx_sub(wall->box.max, at);
            TBX_PUSH(&client->view.walls, (tbx_wall_info){tbx_to_px(at.x), tbx_to_px(at.y), tbx_to_px(size.x),
                                                          tbx_to_px(size.y), wall->one_way, !wall->hidden});
        }
    }
    return &client->view.walls.items[index];
}

const tbx_match_info *tbx_client_match(tbx_client *client) {
    const tbx_stage *stage = client->stage;
    if (!stage) return NULL;
    const tbx_mirror *mirror = &client->mirror;
    const tbx_round_state *round = &mirror->round;
    double rate = stage->tick_rate;
    client->view.match = (tbx_match_info){
        .code = client->code,
        .game = stage->game,
        .level = stage->level,
        .x = tbx_to_px(stage->bounds.min.x),
        .y = tbx_to_px(stage->bounds.min.y),
        .w = tbx_to_px(stage->bounds.max.x - stage->bounds.min.x),
        .h = tbx_to_px(stage->bounds.max.y - stage->bounds.min.y),
        .view_w = tbx_to_px(stage->view.x),
        .view_h = tbx_to_px(stage->view.y),
        .tick_rate = stage->tick_rate,
        .snapshot_rate = (int32_t)(stage->tick_rate / stage->interval),
        .tick = mirror->tick,
        .state = (tbx_match_phase)round->state,
        .round = (int32_t)round->number,
        .players = (int32_t)round->players,
        .time = (double)tbx_round_clock(round, mirror->tick) / rate,
        .time_left = round->until ? (double)tbx_max(round->until - mirror->tick - 1, 0) / rate : -1,
        .you = stage->you,
        .leader = (uint32_t)round->leader,
        .waits_for_ready = stage->waits_for_ready,
        .score = (double)round->score,
        .winner = round->outcome == TBX_OUTCOME_PLAYER ? (uint32_t)round->winner : 0,
        .winner_team = round->outcome == TBX_OUTCOME_TEAM
                           ? (int32_t)tbx_clamp(round->winner, 0, (int64_t)stage->teams.count)
                           : 0,
        .result_pending = round->outcome == TBX_OUTCOME_PENDING,
        .all_won = round->outcome == TBX_OUTCOME_EVERYONE,
        .shared = {mirror->values.items, mirror->values.count},
    };
    return &client->view.match;
}

const tbx_team_info *tbx_client_team(tbx_client *client, size_t index) {
    if (!client->stage || index >= client->stage->teams.count) return NULL;
    client->view.teams[index] =
        (tbx_team_info){client->stage->teams.items[index], (double)client->mirror.round.team_scores[index]};
    return &client->view.teams[index];
}

const char *tbx_client_button_name(const tbx_client *client, size_t index) {
    return client->stage && index < client->stage->buttons.count ? client->stage->buttons.items[index] : NULL;
}

const tbx_event_info *tbx_client_event(const tbx_client *client, size_t index) {
    return index < client->events.count ? &client->events.items[index].info : NULL;
}

const tbx_listing *tbx_client_listing(const tbx_client *client, size_t index) {
    return index < client->listings.count ? &client->listings.items[index].info : NULL;
}

const tbx_stats *tbx_client_stats(const tbx_client *client) {
    return &client->stats;
}

_Static_assert((int)TBX_STATE_GAME_OVER == (int)TBX_GAME_OVER && (int)TBX_EVENT_CUSTOM == (int)TBX_ON_CUSTOM,
               "the header's numbers are the wire's");
