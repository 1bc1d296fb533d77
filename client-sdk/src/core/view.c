// What the game reads: the match and its entities, in pixels and seconds.
#include "core/client.h"

#include "core/interpolation.h"
#include "core/time_shift.h"
#include "motion/steer.h"
#include "wire/state.h"

static const double CORRECTION_FADES_IN = 0.08; // seconds for the error to fade to about a third

static tbx_entity_info describe(const tbx_client *client, const tbx_remote_entity *entity, tbx_vec at,
                                tbx_vec step_velocity) {
    const tbx_fields *fields = entity->fields;
    const tbx_record *record = &entity->record;
    int64_t flags = record->status.flags;
    tbx_vec newest = tbx_remote_entity_place(&client->world, entity, client->world.tick);
    return (tbx_entity_info){
        .id = entity->id,
        .tiled_id = entity->tiled_id,
        .owner = (uint32_t)record->status.owner,
        .team = (int32_t)tbx_clamp(record->status.team, 0, (int64_t)client->setup->teams.count),
        .kind = client->setup->kinds.items[entity->kind].name,
        .name = entity->name,
        .x = tbx_to_px(at.x),
        .y = tbx_to_px(at.y),
        .w = tbx_to_px(fields->w),
        .h = tbx_to_px(fields->h),
        .vx = tbx_to_px(step_velocity.x) * client->setup->tick_rate,
        .vy = tbx_to_px(step_velocity.y) * client->setup->tick_rate,
        .facing_x = (double)record->facing.x / TBX_FACING_UNIT,
        .facing_y = (double)record->facing.y / TBX_FACING_UNIT,
        .server_x = tbx_to_px(newest.x),
        .server_y = tbx_to_px(newest.y),
        .score = (double)record->score,
        .health = (int32_t)record->status.health,
        .max_health = (int32_t)fields->health,
        .color = (int32_t)fields->color,
        .priority = (int32_t)fields->priority,
        .round = fields->radius != 0,
        .visible = fields->visible,
        .solid = fields->solid,
        .one_way = fields->solid == TBX_SOLID_TOP,
        .is_pickup = fields->pickup != TBX_NO_PICKUP,
        .is_harmful = fields->damage && !fields->harmless,
        .is_player = entity->role != TBX_ROLE_THING,
        .is_bot = entity->role == TBX_ROLE_BOT,
        .is_you = entity == client->world.own,
        .alive = !(flags & TBX_FLAG_DEAD),
        .grounded = flags & TBX_FLAG_GROUNDED,
        .invulnerable = flags & TBX_FLAG_SAFE,
        .ready = flags & TBX_FLAG_READY,
        .away = flags & TBX_FLAG_AWAY,
        .can_jump = fields->control && fields->jump,
        .can_dash = fields->control && fields->dash,
        .aims = fields->facing == TBX_FACING_AIM,
        .shared = {entity->values.items, entity->values.count},
        .angle = tbx_interpolate_angle(entity, client->drawn_time),
        .dash_cooldown = entity == client->world.own
                             ? (double)tbx_unpack_body(record, 0).dash_wait_ticks / client->setup->tick_rate
                             : 0,
        .predicted_id = entity->predicted_id,
        .dashing = flags & TBX_FLAG_DASHING,
    };
}

// `state` is the predicted one, or NULL. The data's address is set once all entities have been added.
static void add_entity(tbx_client *client, const tbx_remote_entity *entity, tbx_entity_info *info,
                       const double *state) {
    const tbx_state_layout *layout = entity->fields->state;
    if (layout) {
        double newest[TBX_STATE_NUMBERS];
        if (!state) tbx_remote_entity_state(&client->world, entity, newest);
        uint8_t buffer[TBX_MAX_STATE * (TBX_MAX_STATE_NAME + 12)];
        tbx_writer writer = TBX_WRITER(buffer);
        tbx_write_state_map(&writer, layout, (state ? state : newest) + 1,
                            tbx_has_whole_state(&client->world, entity));
        tbx_bytes_append(&client->view.states, buffer, writer.size);
        info->state.size = writer.size;
    }
    TBX_PUSH(&client->view.entities, *info);
}

static void point_at_states(tbx_view *view) {
    size_t offset = 0;
    TBX_EACH (tbx_entity_info, info, &view->entities) {
        if (info->state.size) info->state.bytes = view->states.items + offset;
        offset += info->state.size;
    }
}

// Another player is drawn predicted only if it is a body. Otherwise the client lacks its input, even if it is
// solid.
static bool is_drawn_ahead(const tbx_client *client, const tbx_remote_entity *entity) {
    return client->predictor.running && entity && entity->exact &&
           (entity->role == TBX_ROLE_THING || entity == client->world.own || tbx_is_body(entity->fields));
}

static tbx_rider rider_of(const tbx_client *client, const tbx_remote_entity *entity) {
    return (tbx_rider){entity->fields, entity->id, entity->kind,
                       .at = tbx_interpolate(&client->world, entity, client->drawn_time)};
}

// Returns where to draw a predicted entity, and notes it as something that others may ride.
static tbx_vec shift_ahead(tbx_client *client, tbx_remote_entity *entity, double elapsed) {
    tbx_vec at = tbx_add(entity->smoothing.at, entity->smoothing.error);
    tbx_rider support = rider_of(client, entity);
    support.shift = tbx_sub(at, support.at);
    if (entity != client->world.own)
        support.shift = tbx_time_shift_follow(entity, entity->id, support.shift, client->drawn_time, elapsed);
    if (!(entity->record.status.flags & TBX_FLAG_DEAD))
        tbx_riders_add_support(&client->view.riders, &client->predictor.scene, support);
    return tbx_add(support.at, support.shift);
}

static void advance_smoothing(tbx_error_smoothing *smoothing, double angle, double share, double elapsed) {
    if (smoothing->placed) {
        smoothing->at = tbx_blend(smoothing->at, smoothing->predicted, share);
        smoothing->error =
            tbx_blend(smoothing->error, tbx_xy(0, 0), elapsed / (elapsed + CORRECTION_FADES_IN));
        smoothing->angle = tbx_blend_angle(smoothing->angle, angle, share);
    } else {
        smoothing->placed = true;
        smoothing->at = smoothing->predicted;
        smoothing->error = tbx_xy(0, 0);
        smoothing->angle = angle;
    }
}

static void describe_own(const tbx_client *client, const tbx_predicted_body *own, tbx_entity_info *info) {
    tbx_vec facing = tbx_facing(&own->body, own->fields, &client->input_clock.held);
    info->facing_x = (double)facing.x / (double)TBX_ONE;
    info->facing_y = (double)facing.y / (double)TBX_ONE;
    info->dashing = own->body.dash_ticks > 0;
    info->dash_cooldown = (double)own->body.dash_wait_ticks / client->setup->tick_rate;
}

// Each predicted entity moves toward its newest predicted position, and arrives a tick after that was
// predicted. A rider and its platform cover the same fraction of the way, so they stay together.
static void add_predicted(tbx_client *client, double elapsed) {
    tbx_view *view = &client->view;
    double passed = client->input_clock.time - view->drawn_input_clock_time,
           left = (double)client->predictor.tick + 1 - view->drawn_input_clock_time;
    double share = passed <= 0 ? 0 : passed < left ? passed / left : 1;
    TBX_EACH (tbx_predicted_body, predicted, &client->predictor.bodies) {
        tbx_remote_entity *entity = predicted->entity;
        if (!is_drawn_ahead(client, entity)) continue;
        advance_smoothing(&entity->smoothing, tbx_actor_angle(&predicted->actor), share, elapsed);
        if (entity->spawned_at && predicted->life != TBX_LIFE_ALIVE) continue;
        tbx_vec step_velocity =
            client->world.round.state == TBX_PLAYING ? predicted->step_velocity : tbx_xy(0, 0);
        tbx_entity_info info = describe(client, entity, shift_ahead(client, entity, elapsed), step_velocity);
        info.grounded = predicted->body.grounded;
        info.h = tbx_to_px(predicted->fields->h);
        if (info.is_you) describe_own(client, predicted, &info);
        // What only rules turn or set is not predicted, and follows the snapshots.
        bool is_controlled = predicted->runs_controller || entity->id == entity->predicted_id;
        if (is_controlled || entity->predicted_id) info.angle = entity->smoothing.angle;
        add_entity(client, entity, &info, is_controlled ? predicted->state : NULL);
    }
    view->drawn_input_clock_time = client->input_clock.time;
}

static void find_riders(tbx_client *client) {
    tbx_riders *riders = &client->view.riders;
    for (uint32_t handle = 0; handle < client->world.entities.count; handle++) {
        const tbx_remote_entity *entity = client->world.entities.items[handle];
        if (!entity || !tbx_can_ride(entity->fields) || is_drawn_ahead(client, entity) ||
            entity->record.status.flags & TBX_FLAG_DEAD)
            continue;
        tbx_rider rider = rider_of(client, entity);
        rider.index = handle;
        TBX_PUSH(&riders->riders, rider);
    }
    client->predictor.scene.work = 0;
    tbx_riders_resolve(riders, &client->predictor.scene);
}

// `rider` may be NULL.
static void add_interpolated(tbx_client *client, tbx_remote_entity *entity, const tbx_rider *rider,
                             double elapsed) {
    const tbx_client_world *world = &client->world;
    if (!entity || is_drawn_ahead(client, entity)) return;
    tbx_vec step_velocity = tbx_remote_entity_velocity(world, entity);
    // A new mover is hidden until the drawn time reaches its first tick, or it would seem to hang in the air.
    bool is_early = entity->appeared_at > world->first_tick && entity->role == TBX_ROLE_THING &&
                    !tbx_is_zero(step_velocity) && entity->keyframes.count > 0 &&
                    (double)entity->keyframes.items[0].tick > client->drawn_time && !entity->time_shift.drawn;
    if (is_early) return;
    int rate = client->setup->tick_rate;
    tbx_vec at = tbx_add(tbx_interpolate(world, entity, client->drawn_time),
                         tbx_fade_late_error(entity, step_velocity, elapsed * rate, rate));
    if (client->predictor.running)
        at = tbx_add(at,
                     tbx_time_shift_follow(entity, rider ? rider->base : 0,
                                           rider ? rider->shift : tbx_xy(0, 0), client->drawn_time, elapsed));
    tbx_entity_info info = describe(client, entity, at, step_velocity);
    add_entity(client, entity, &info, NULL);
}

static int by_id(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_entity_info *)a)->id, ((const tbx_entity_info *)b)->id);
}

static void place_entities(tbx_client *client) {
    tbx_view *view = &client->view;
    if (view->entities_fresh) return;
    view->entities_fresh = true;
    view->entities.count = view->states.count = 0;
    double elapsed = client->now - view->drawn_at;
    view->drawn_at = client->now;
    tbx_riders_clear(&view->riders);
    add_predicted(client, elapsed);
    if (view->riders.supports.count > 0) find_riders(client);
    for (size_t handle = 0, next = 0; handle < client->world.entities.count; handle++) {
        bool may_ride = next < view->riders.riders.count && view->riders.riders.items[next].index == handle;
        add_interpolated(client, client->world.entities.items[handle],
                         may_ride ? &view->riders.riders.items[next++] : NULL, elapsed);
    }
    TBX_EACH (tbx_remote_entity *, entity, &client->world.gone)
        add_interpolated(client, *entity, NULL, elapsed);
    point_at_states(view);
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

const tbx_match_info *tbx_client_match(tbx_client *client) {
    const tbx_level_setup *setup = client->setup;
    if (!setup) return NULL;
    const tbx_client_world *world = &client->world;
    const tbx_round_state *round = &world->round;
    double rate = setup->tick_rate;
    client->view.match = (tbx_match_info){
        .code = client->code,
        .game = setup->game,
        .level = setup->level,
        .x = tbx_to_px(setup->bounds.min.x),
        .y = tbx_to_px(setup->bounds.min.y),
        .w = tbx_to_px(setup->bounds.max.x - setup->bounds.min.x),
        .h = tbx_to_px(setup->bounds.max.y - setup->bounds.min.y),
        .view_w = tbx_to_px(world->view.x),
        .view_h = tbx_to_px(world->view.y),
        .tick_rate = setup->tick_rate,
        .snapshot_rate = (int32_t)(setup->tick_rate / setup->interval),
        .tick = world->tick,
        .state = (tbx_match_phase)round->state,
        .round = (int32_t)round->number,
        .players = (int32_t)round->players,
        .time = (double)tbx_round_clock(round, world->tick) / rate,
        .time_left = round->until ? (double)tbx_max(round->until - world->tick - 1, 0) / rate : -1,
        .you = setup->you,
        .leader = (uint32_t)round->leader,
        .waits_for_ready = setup->waits_for_ready,
        .score = (double)round->score,
        .winner = round->outcome == TBX_OUTCOME_PLAYER ? (uint32_t)round->winner : 0,
        .winner_team = round->outcome == TBX_OUTCOME_TEAM
                           ? (int32_t)tbx_clamp(round->winner, 0, (int64_t)setup->teams.count)
                           : 0,
        .result_pending = round->outcome == TBX_OUTCOME_PENDING,
        .all_won = round->outcome == TBX_OUTCOME_EVERYONE,
        .shared = {world->values.items, world->values.count},
        .private_values = {world->private_values.items, world->private_values.count},
        .art = setup->art,
        .score_to_win = (double)setup->score_to_win,
        .time_limit = (double)setup->time_limit / rate,
        .scoring = (tbx_scoring)tbx_min(setup->scoring, TBX_SCORE_SHARED),
        .has_chat = setup->has_chat,
    };
    return &client->view.match;
}

const tbx_team_info *tbx_client_team(tbx_client *client, size_t index) {
    if (!client->setup || index >= client->setup->teams.count) return NULL;
    client->view.teams[index] =
        (tbx_team_info){client->setup->teams.items[index], (double)client->world.round.team_scores[index]};
    return &client->view.teams[index];
}

const char *tbx_client_button_name(const tbx_client *client, size_t index) {
    return client->setup && index < client->setup->buttons.count ? client->setup->buttons.items[index] : NULL;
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
