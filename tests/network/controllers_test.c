// Controllers in clients: prediction, predicted spawns and events, compensation, and what others are shown.
#include "net.h"

#include "support/scratch.h"

#include <math.h>
#include <stdio.h>

#define GAME(kinds, objects, rules)                                                              \
    "return { world = { w = 1200, h = 600 }, round = { countdown = 0 }, buttons = { 'fire' },\n" \
    "  kinds = { " kinds " }, objects = { { kind = 'spawn', x = 100, y = 300 }, " objects        \
    " },\n  on = { " rules " } }"

#define SHIPS                                                                                      \
    "player = { radius = 10, controller = 'own.lua', on_edge = 'wrap', drag = 0.5,\n"              \
    "  state = { reload = 0, thrusting = false } }, shot = { w = 4, h = 4, lifetime = 1, on_edge " \
    "= 'despawn' }"

static const char SHIP[] =
    "self.angle = self.angle + input.move_x * 4 * world.dt\n"
    "self.state.thrusting = input.move_y < 0\n"
    "local x, y = math.cos(self.angle), math.sin(self.angle)\n"
    "if self.state.thrusting then self.vx, self.vy = self.vx + x * 5, self.vy + y * 5 end\n"
    "self.state.reload = math.max(self.state.reload - 1, 0)\n"
    "if input:holding('fire') and self.state.reload == 0 then\n"
    "  self.state.reload = 15\n"
    "  world:spawn('shot', { cx = self.cx, cy = self.cy, vx = x * 500, vy = y * 500 })\n"
    "  world:emit('fired', { angle = self.angle })\n"
    "end";

static net *open_with(const char *game, const char *body, uint64_t seed) {
    char source[2048];
    snprintf(source, sizeof source, "return function(self, input, world)\n%s\nend", body);
    scratch_write("game/own.lua", source);
    return net_open(game, seed, 0);
}

static peer *join_and_settle(net *sim, tbx_network_conditions faults) {
    peer *player = net_join(sim, NULL, faults);
    net_settle(sim);
    return player;
}

static void predicts_without_a_difference(const char *game, const char *body) {
    for (uint64_t ms = 0; ms <= 300; ms += 100) {
        net *sim = open_with(game, body, ms);
        peer *player = join_and_settle(sim, (tbx_network_conditions){(double)ms / 1000});
        player->before_frame = roam;
        tbx_stats before = *stats_of(player);
        net_run(sim, 30);
        check(sim, player->client->predictor.running);
        if (stats_of(player)->mispredictions != before.mispredictions)
            fail_msg("%s", tbx_client_misprediction(player->client));
        check(sim, stats_of(player)->corrections == before.corrections);
        net_close(sim);
    }
}

static void a_ship_is_predicted_exactly(void **state) {
    (void)state;
    predicts_without_a_difference(GAME(SHIPS, "", ""), SHIP);
}

static void a_kick_a_crouch_and_a_lift_with_its_own_controller_are_predicted_exactly(void **state) {
    (void)state;
    predicts_without_a_difference(
        GAME("player = { w = 16, h = 30, control = 'platformer', speed = 150, gravity = 900, jump = 300, "
             "mass = 1,\n"
             "  controller = 'own.lua' }, ball = { radius = 8, mass = 1, gravity = 900, drag = 0.5 },\n"
             "lift = { w = 90, h = 10, solid = 'top', controller = 'own.lua', state = { age = 0 } },\n"
             "wind = { w = 60, h = 600, visible = false, predict = true }",
             "{ kind = 'wall', x = 0, y = 340, w = 400, h = 20 }, { kind = 'wall', x = 300, y = 0, w = 9, h "
             "= 340 },\n"
             "{ kind = 'wall', x = 0, y = 300, w = 60, h = 20 }, { kind = 'ball', x = 150, y = 320 },\n"
             "{ kind = 'lift', x = 150, y = 300 }, { kind = 'wind', x = 200, y = 0 }",
             ""),
        "if self.kind == 'lift' then\n"
        "  self.state.age = self.state.age + world.dt self.vx = math.cos(self.state.age) * 40 return\n"
        "end\n"
        "self.h = input.move_y > 0 and 14 or 30\n"
        "for _, near in ipairs(world:area { x = self.cx, y = self.cy, radius = 40 }) do\n"
        "  if near.kind == 'wind' then self.vy = self.vy - 8 end\n"
        "  if near.kind == 'ball' and input:pressed('fire') then near:impulse(near.cx - self.cx, -200) end\n"
        "end");
}

typedef struct {
    int predicted; // `fired` events
    int shots, doubles, jumps_back, most_at_once;
    uint32_t newest;
    double x;
} shot_log;

static void watch_shots(peer *self) {
    shot_log *log = self->context;
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(self->client, index)); index++)
        log->predicted += event->type == TBX_EVENT_CUSTOM && strcmp(event->name, "fired") == 0;
    const tbx_entity_info *entity;
    int count = 0, newest_count = 0;
    for (size_t index = 0; (entity = tbx_client_entity(self->client, index)); index++) {
        if (strcmp(entity->kind, "shot") != 0) continue;
        count++;
        if (entity->predicted_id > log->newest) {
            log->shots++;
            newest_count = 0;
            log->newest = entity->predicted_id;
            log->x = entity->x;
        }
        if (entity->predicted_id != log->newest) continue;
        newest_count++;
        log->jumps_back += entity->x < log->x || entity->x > log->x + 20;
        log->x = entity->x;
    }
    log->doubles += newest_count > 1;
    log->most_at_once = count > log->most_at_once ? count : log->most_at_once;
}

static int shots_made(const net *sim) {
    return (int)(net_room(sim)->match->world.last_id - net_room(sim)->match->players.items[0]->entity.id);
}

static void my_shot_shows_in_the_frame_of_the_press_once_and_never_jumps(void **state) {
    (void)state;
    net *sim = open_with(GAME(SHIPS, "", ""), SHIP, 1);
    peer *player = join_and_settle(sim, (tbx_network_conditions){0.15});
    shot_log log = {0};
    player->after_frame = watch_shots;
    player->context = &log;
    for (int press = 1; press <= 20; press++) {
        tbx_client_button(player->client, "fire", true);
        net_run(sim, 1.0 / 60);
        check(sim, log.shots == press && log.predicted == press);
        tbx_client_button(player->client, "fire", false);
        net_run(sim, 0.5);
        const tbx_entity_info *shot = tbx_client_entity(player->client, 1);
        check(sim, shot && shot->predicted_id == log.newest && shot->id != shot->predicted_id);
        net_run(sim, 0.53 + 0.003 * press);
        check(sim, !tbx_client_entity(player->client, 1)); // its lifetime is predicted too
    }
    check(sim, log.most_at_once == 1 && log.doubles == 0 && log.jumps_back == 0);
    check(sim, log.predicted == 20 && shots_made(sim) == 20);
    net_close(sim);
}

static void on_a_bad_network_each_shot_and_its_event_come_once(void **state) {
    (void)state;
    net *sim = open_with(GAME(SHIPS, "", ""), SHIP, 2);
    peer *player = join_and_settle(sim, bad_network);
    shot_log log = {0};
    player->after_frame = watch_shots;
    player->context = &log;
    tbx_client_button(player->client, "fire", true);
    net_run(sim, 60);
    tbx_client_button(player->client, "fire", false);
    net_run(sim, 3);
    check(sim, shots_made(sim) > 200 && log.predicted == shots_made(sim));
    check(sim, log.shots == shots_made(sim) && log.doubles == 0 && log.most_at_once <= 5);
    net_close(sim);
}

static void a_shot_that_the_server_did_not_make_goes_away_and_the_cause_is_named(void **state) {
    (void)state;
    net *sim = open_with(GAME(SHIPS, "", ""), SHIP, 3);
    peer *player = join_and_settle(sim, (tbx_network_conditions){0.2});
    assert_string_equal(tbx_client_misprediction(player->client), "");
    true_player(player)->state[1] = 1000; // its reload
    tbx_client_button(player->client, "fire", true);
    net_run(sim, 0.05);
    check(sim, tbx_client_entity(player->client, 1) != NULL);
    net_run(sim, 0.3);
    check(sim, tbx_client_entity(player->client, 1) == NULL && shots_made(sim) == 0);
    assert_string_equal(tbx_client_misprediction(player->client), "state.reload: predicted 0, server 999");
    net_close(sim);
}

static void a_shot_whose_lifetime_a_rule_restarts_is_shown_again(void **state) {
    (void)state;
    net *sim = open_with(
        GAME(SHIPS, "",
             "spawn = function(_, event) local shot = event.entity\n"
             "  if shot.kind == 'shot' then shot:after(0.8, function() shot.lifetime = 1 end) end end"),
        SHIP, 7);
    peer *player = join_and_settle(sim, (tbx_network_conditions){0.1});
    tbx_client_button(player->client, "fire", true);
    net_run(sim, 0.05);
    tbx_client_button(player->client, "fire", false);
    net_run(sim, 1.4);
    check(sim, tbx_client_entity(player->client, 1) != NULL);
    net_close(sim);
}

static void too_many_controllers_to_replay_leave_the_own_player_predicted(void **state) {
    (void)state;
    net *sim =
        open_with(GAME(SHIPS ", moth = { w = 4, h = 4, predict = true, controller = 'own.lua' }", "",
                       "enter = { playing = function(match)\n"
                       "  for x = 1, 20 do match:spawn('moth', { x = x * 9, y = 9 }) end end }"),
                  "for _ = 1, self.kind == 'moth' and 15000 or 0 do end self.vx = input.move_x * 100", 8);
    peer *player = join_and_settle(sim, (tbx_network_conditions){0.3});
    net_run(sim, 0.2);
    check(sim, player->client->predictor.runs_only_own && player->client->predictor.own->runs_controller);
    assert_string_equal(tbx_client_controller_error(player->client), "");
    net_close(sim);
}

typedef struct {
    uint32_t id;
    double angle, largest_turn;
} turn_log;

static void watch_turns(peer *self) {
    turn_log *log = self->context;
    double angle = tbx_client_find(self->client, log->id)->angle;
    log->largest_turn = fmax(log->largest_turn, fabs(angle - log->angle));
    log->angle = angle;
}

static void others_see_a_smooth_angle_and_only_the_booleans(void **state) {
    (void)state;
    net *sim = open_with(GAME(SHIPS, "", ""), SHIP, 4);
    peer *pilot = net_join(sim, NULL, (tbx_network_conditions){0.1});
    peer *other = join_and_settle(sim, (tbx_network_conditions){0.1});
    turn_log own = {true_player(pilot)->id}, seen = own;
    pilot->frame_rate = other->frame_rate = 240;
    pilot->after_frame = other->after_frame = watch_turns;
    pilot->context = &own;
    other->context = &seen;
    net_run(sim, 0.1);
    tbx_client_move(pilot->client, 0.5, -0.5);
    tbx_client_button(pilot->client, "fire", true);
    net_run(sim, 4.1);
    const double turn_a_tick = 2.0 / 60;
    check(sim, own.angle > 8 && own.largest_turn < turn_a_tick / 2);
    check(sim, seen.angle > 7.5 && seen.largest_turn < turn_a_tick / 2);
    tbx_data mine = drawn_player(pilot)->state, theirs = tbx_client_find(other->client, own.id)->state;
    check(sim, tbx_data_number(mine, "thrusting", -1) == 1 && tbx_data_number(mine, "reload", -1) > 0);
    check(sim, tbx_data_number(theirs, "thrusting", -1) == 1 && tbx_data_number(theirs, "reload", -1) == -1);
    TBX_EACH (tbx_remote_entity *, entity, &other->client->world.entities)
        check(sim, !*entity || (*entity)->id != own.id || !(*entity)->state);
    net_close(sim);
}

typedef struct {
    uint32_t target, last_seen;
    tbx_indices seen, hit;    // the shots' ids, as predicted
    TBX_ARRAY(tbx_ref) names; // a shot's predicted id, and the server's
} hit_log;

static void watch_hits(peer *self) {
    hit_log *log = self->context;
    const tbx_entity_info *target = tbx_client_find(self->client, log->target), *shot;
    for (size_t index = 0; (shot = tbx_client_entity(self->client, index)); index++) {
        if (!shot->predicted_id) continue;
        if (shot->id != shot->predicted_id &&
            (!log->names.count || shot->id > log->names.items[log->names.count - 1].id))
            TBX_PUSH(&log->names, (tbx_ref){shot->predicted_id, shot->id});
        bool overlaps = shot->x < target->x + target->w && target->x < shot->x + shot->w &&
                        shot->y < target->y + target->h && target->y < shot->y + shot->h;
        if (!overlaps || shot->predicted_id <= log->last_seen) continue;
        log->last_seen = shot->predicted_id;
        TBX_PUSH(&log->seen, shot->predicted_id);
    }
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(self->client, index)); index++)
        TBX_EACH (tbx_ref, name, &log->names)
            if (event->type == TBX_EVENT_HIT && event->other == name->id) TBX_PUSH(&log->hit, name->slot);
}

static void dodge(peer *self) {
    const tbx_entity_info *own = drawn_player(self);
    double pace = 0.6 + (double)(tbx_random_next(&self->random) % 1000) / 2500;
    if ((own->y < 270 && own->vy < 0) || (own->y > 330 && own->vy > 0) || own->vy == 0)
        tbx_client_move(self->client, 0, own->y < 300 ? pace : -pace);
}

#define DUEL(compensated)                                                                                  \
    GAME("player = { w = 20, h = 20, control = 'top_down', speed = 200, health = 1e6, invulnerable = 0,\n" \
         "  controller = 'own.lua', state = { reload = 0, thrusting = false } },\n"                        \
         "shot = { w = 4, h = 4, damage = 1, on_hit = 'despawn', on_edge = 'despawn', compensated "        \
         "= " compensated " }",                                                                            \
         "{ kind = 'spawn', x = 400, y = 300 }", "")

// Returns the share of the shots that were drawn touching the target which did hit it.
static double share_that_hit(const char *game, double frame_rate) {
    net *sim = open_with(game,
                         "self.state.reload = (self.state.reload + 1) % 13\n"
                         "if input:holding('fire') and self.state.reload == 0 then\n"
                         "  world:spawn('shot', { cx = self.cx, cy = self.cy, vx = 500 })\n"
                         "end",
                         5);
    peer *shooter = join_and_settle(sim, (tbx_network_conditions){0.15});
    peer *target = join_and_settle(sim, (tbx_network_conditions){0.05});
    hit_log log = {true_player(target)->id};
    shooter->frame_rate = frame_rate;
    shooter->after_frame = watch_hits;
    shooter->context = &log;
    target->before_frame = dodge;
    tbx_client_button(shooter->client, "fire", true);
    net_run(sim, 200);
    tbx_client_button(shooter->client, "fire", false);
    net_run(sim, 2);
    size_t both = 0;
    TBX_EACH (uint32_t, seen, &log.seen)
        TBX_EACH (uint32_t, hit, &log.hit) both += *seen == *hit;
    print_message("%zu seen to hit, %zu hit, %zu both\n", log.seen.count, log.hit.count, both);
    check(sim, log.seen.count > 200 && log.hit.count < log.seen.count * 4 / 3);
    double share = (double)both / (double)log.seen.count;
    free(log.seen.items);
    free(log.hit.items);
    free(log.names.items);
    net_close(sim);
    return share;
}

static void a_compensated_shot_that_is_seen_to_hit_does_hit(void **state) {
    (void)state;
    double at_60 = share_that_hit(DUEL("true"), 60), at_144 = share_that_hit(DUEL("true"), 144),
           at_30 = share_that_hit(DUEL("true"), 30);
    assert_true(share_that_hit(DUEL("false"), 60) < 0.6);
    assert_true(at_60 >= 0.99 && at_144 >= 0.99 && at_30 >= 0.99);
}

static void count_events(peer *self) {
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(self->client, index)); index++)
        ((int *)self->context)[event->type] += event->type != TBX_EVENT_LAND || event->value > 250;
}

static void jumps_landings_and_dashes_show_at_once_and_once(void **state) {
    (void)state;
    net *sim = net_open(
        GAME("player = { w = 16, h = 20, control = 'platformer', gravity = 900, jump = 300, dash = 100 },\n"
             "lift = { w = 9, h = 9, solid = true, gravity = 1 }", // so that each snapshot rolls back
             "{ kind = 'wall', x = 0, y = 320, w = 1200, h = 20 }, { kind = 'lift', x = 900, y = 0 }", ""),
        6, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.2});
    peer *other = join_and_settle(sim, (tbx_network_conditions){0});
    int counts[TBX_EVENT_LAND + 1] = {0};
    player->after_frame = count_events;
    player->context = counts;
    for (int press = 1; press <= 5; press++) {
        tbx_client_button(player->client, "jump", true);
        net_run(sim, 1.0 / 60);
        check(sim, counts[TBX_EVENT_JUMP] == press && counts[TBX_EVENT_LAND] == press - 1);
        tbx_client_button(player->client, "jump", false);
        net_run(sim, 1);
        check(sim, counts[TBX_EVENT_JUMP] == press && counts[TBX_EVENT_LAND] == press);
    }
    tbx_client_button(player->client, "dash", true);
    net_run(sim, 1.0 / 60);
    check(sim, drawn_player(player)->dashing && drawn_player(player)->dash_cooldown > 0.6);
    check_until(sim, tbx_client_find(other->client, true_player(player)->id)->dashing, 0.3);
    net_run(sim, 0.7);
    check(sim, !drawn_player(player)->dashing && drawn_player(player)->dash_cooldown == 0);
    net_close(sim);
}

// The server checks its controllers, so only a hostile one sends such a file.
static void a_controller_that_fails_in_a_client_ends_only_its_prediction(void **state) {
    (void)state;
    const char *const sources[][2] = {
        {"return function() while true do end end", "own.lua:1: the work budget"},
        {"return function() local s = 'x' while true do s = s .. s end end", "own.lua:1: the "},
        {"return function() io.open('/') end", "own.lua:1: attempt to index a nil value"},
        {"\x1bLuaT", "own.lua:1: attempt to load a binary chunk"},
    };
    for (size_t index = 0; index < TBX_COUNT(sources); index++) {
        net *sim = open_with(GAME(SHIPS, "", ""), SHIP, index);
        join_and_settle(sim, (tbx_network_conditions){0});
        tbx_bytes *sent = &net_room(sim)->match->game->controllers.items[0].source;
        tbx_bytes_assign(sent, sources[index][0], strlen(sources[index][0]));
        peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
        check_until(sim, tbx_client_controller_error(player->client)[0], 5);
        assert_memory_equal(tbx_client_controller_error(player->client), sources[index][1],
                            strlen(sources[index][1]));
        tbx_client_move(player->client, 0, -1);
        net_run(sim, 1);
        check(sim, tbx_client_status(player->client) == TBX_CONNECTED && !player->client->predictor.running);
        check(sim, drawn_player(player)->x > 150 &&
                       tbx_data_number(drawn_player(player)->state, "thrusting", 0) == 1);
        net_close(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ship_is_predicted_exactly),
        cmocka_unit_test(a_kick_a_crouch_and_a_lift_with_its_own_controller_are_predicted_exactly),
        cmocka_unit_test(my_shot_shows_in_the_frame_of_the_press_once_and_never_jumps),
        cmocka_unit_test(on_a_bad_network_each_shot_and_its_event_come_once),
        cmocka_unit_test(a_shot_that_the_server_did_not_make_goes_away_and_the_cause_is_named),
        cmocka_unit_test(a_shot_whose_lifetime_a_rule_restarts_is_shown_again),
        cmocka_unit_test(too_many_controllers_to_replay_leave_the_own_player_predicted),
        cmocka_unit_test(others_see_a_smooth_angle_and_only_the_booleans),
        cmocka_unit_test(a_compensated_shot_that_is_seen_to_hit_does_hit),
        cmocka_unit_test(jumps_landings_and_dashes_show_at_once_and_once),
        cmocka_unit_test(a_controller_that_fails_in_a_client_ends_only_its_prediction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
