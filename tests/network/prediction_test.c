// Prediction and reconciliation of a client's own player.
#include "games.h"
#include "net.h"

#include <math.h>

#define PLATFORMS                                                                                            \
    "return { world = { w = 900, h = 400 }, round = { countdown = 0 },\n"                                    \
    "  kinds = { player = { w = 16, h = 20, control = 'platformer', speed = 150, gravity = 900, jump = "     \
    "330,\n"                                                                                                 \
    "      acceleration = 1300, friction = 1700, max_fall = 500, coyote = 0.1, jump_buffer = 0.1, jump_cut " \
    "= 0.6,\n"                                                                                               \
    "      air_jumps = 1, drop_through = true, dash = 420, facing = 'move' },\n"                             \
    "    lift = { w = 420, h = 12, solid = 'top', speed = 73 } },\n"                                         \
    "  objects = { { kind = 'spawn', x = 160, y = 200 }, { kind = 'wall', x = 420, y = 360, w = 60, h = 40 " \
    "},\n"                                                                                                   \
    "    { kind = 'lift', path = { { 0, 385 }, { 60, 350 } } },\n"                                           \
    "    { kind = 'lift', path = { { 450, 390 }, { 450, 350 }, { 480, 370 } }, loop = true },\n"             \
    "    { kind = 'lift', x = 0, y = 200, vx = 55, solid = true, on_edge = 'bounce' } } }"

#define RIVER                                                                                               \
    "return { world = { w = 500, h = 120 }, round = { countdown = 0 },\n"                                   \
    "  kinds = { player = { w = 20, h = 20, control = 'top_down', speed = 90 },\n"                          \
    "    log = { w = 200, h = 50, carries = true, on_edge = 'wrap' } },\n"                                  \
    "  objects = { { kind = 'spawn', x = 100, y = 30 }, { kind = 'log', x = 0, y = 0, vx = 61 },\n"         \
    "    { kind = 'log', x = 300, y = 55, vx = -47, priority = 1 }, { kind = 'wall', x = 240, y = 50, w = " \
    "9, h = 5 } } }"

static void count_carried_frames(peer *self) {
    const tbx_entity *player = true_player(self);
    *(int *)self->context += !tbx_same(player->step_velocity, player->body.velocity);
}

// Returns the frames in which something carried the player.
static int play_without_corrections(const char *game, uint64_t seed, double latency) {
    net *sim = net_open(game, seed, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){latency});
    player->before_frame = roam;
    net_settle(sim);
    int carried = 0;
    int64_t corrections = stats_of(player)->corrections;
    player->context = &carried;
    player->after_frame = count_carried_frames;
    net_run(sim, 30);
    check(sim, stats_of(player)->corrections == corrections);
    check(sim,
          player->client->predictor.tick >= player->client->world.tick + (int64_t)(latency * sim->tick_rate));
    net_close(sim);
    return carried;
}

TEST(on_a_clean_link_a_player_among_walls_is_never_corrected) {
    for (uint64_t ms = 0; ms <= 300; ms += 25) play_without_corrections(ARENA(""), ms, (double)ms / 1000);
    play_without_corrections(ARENA("tick_rate = 77"), 1, 0.2);
    play_without_corrections(ARENA("snapshot_rate = 10"), 1, 0.2);
}

TEST(on_a_clean_link_a_player_on_moving_platforms_is_never_corrected) {
    int carried = 0;
    for (uint64_t ms = 0; ms <= 300; ms += 25)
        carried += play_without_corrections(PLATFORMS, ms, (double)ms / 1000);
    assert_in_range(carried, 1000, INT32_MAX);
}

TEST(on_a_clean_link_a_player_on_logs_is_never_corrected) {
    int carried = 0;
    for (uint64_t ms = 0; ms <= 300; ms += 50)
        carried += play_without_corrections(RIVER, ms, (double)ms / 1000);
    assert_in_range(carried, 1000, INT32_MAX);
}

static double corrections_on_a_bad_network(const char *game) {
    int64_t corrections = 0, snapshots = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        net *sim = net_open(game, seed, 0);
        for (int index = 0; index < 8; index++) net_join(sim, NULL, bad_network)->before_frame = roam;
        net_run(sim, 40);
        TBX_EACH (peer *, player, &sim->peers) {
            check(sim,
                  tbx_client_status((*player)->client) == TBX_CONNECTED && stats_of(*player)->resumes == 0);
            corrections += stats_of(*player)->corrections;
            snapshots += stats_of(*player)->snapshots;
        }
        net_close(sim);
    }
    print_message("corrections: %.4f of %lld snapshots\n", (double)corrections / (double)snapshots,
                  (long long)snapshots);
    return (double)corrections / (double)snapshots;
}

TEST(on_a_bad_network_the_arena_corrects_under_one_snapshot_in_a_hundred) {
    assert_true(corrections_on_a_bad_network(ARENA("")) <= 0.01);
}

TEST(on_a_bad_network_the_platformer_corrects_under_one_snapshot_in_a_hundred) {
    assert_true(corrections_on_a_bad_network("platformer") <= 0.01);
}

static void run_one_frame(peer *self) {
    net_run(self->net, self->next_frame - self->net->now + 1e-9);
}

TEST(own_movement_answers_in_the_same_frame) {
    const char *games[] = {FIELD("", "", ""), FIELD("", "", "tick_rate = 15")};
    const double frame_rates[] = {30, 60, 144, 240};
    for (uint64_t seed = 0; seed < 32; seed++) {
        net *sim = net_open(games[seed % 2], seed, 0);
        peer *player = net_join(sim, NULL, bad_network);
        player->frame_rate = frame_rates[seed / 2 % 4];
        net_settle(sim);
        net_run(sim, 2 + 0.007 * (double)seed);
        run_one_frame(player);
        check(sim, drawn_player(player)->x == 1000);
        tbx_client_move(player->client, 1, 0);
        run_one_frame(player);
        check(sim, drawn_player(player)->x > 1000 && drawn_player(player)->server_x == 1000);
        net_close(sim);
    }
}

typedef struct {
    double x, least, most;
} strides;

static void measure_stride(peer *self) {
    strides *seen = self->context;
    double x = drawn_player(self)->x;
    *seen = (strides){x, fmin(seen->least, x - seen->x), fmax(seen->most, x - seen->x)};
}

// Plays a second after pressing jump, and gives the least and most that the drawn player moved in a frame.
static strides strides_after_a_press(const char *game, double move, double *end_x) {
    net *sim = net_open(game, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.2});
    tbx_client_move(player->client, move, 0);
    net_settle(sim);
    run_one_frame(player);
    strides seen = {drawn_player(player)->x, INFINITY, -INFINITY};
    int64_t corrections = stats_of(player)->corrections;
    player->context = &seen;
    player->after_frame = measure_stride;
    tbx_client_button(player->client, "jump", true);
    net_run(sim, 1.5);
    assert_int_equal(stats_of(player)->corrections, corrections + 1);
    *end_x = drawn_player(player)->x;
    net_close(sim);
    return seen;
}

TEST(a_small_correction_is_smoothed) {
    double end_x;
    strides seen = strides_after_a_press(
        FIELD("", "", "on = { press = function(_, e) e.player:move(30, 0) end }"), 0, &end_x);
    assert_near(end_x, 1030, 0.01);
    assert_true(seen.least >= 0 && seen.most < 6);
}

TEST(a_teleport_is_a_jump_however_short) {
    double end_x;
    strides seen = strides_after_a_press(
        FIELD("", "", "on = { press = function(_, e) e.player:teleport(1030, 1000) end }"), 0, &end_x);
    assert_near(seen.most, 30, 0.001);
}

TEST(a_field_that_a_rule_changes_is_predicted_after_one_correction) {
    double end_x;
    strides seen = strides_after_a_press(
        FIELD("", "", "on = { press = function(_, e) e.player.speed = 360 end }"), 1, &end_x);
    assert_true(seen.least > 3 && seen.most < 13);
}

TEST(knockback_is_predicted_after_one_correction) {
    double end_x;
    strides_after_a_press(FIELD("", "", "on = { press = function(_, e) e.player:impulse(600, 0) end }"), 0,
                          &end_x);
    assert_near(end_x, 1000 + 10 * 16 / 2.0, 0.01);
}

static void hold_on_platform(peer *self) {
    const tbx_entity_info *lift = drawn_entity(self, "lift"), *rider = drawn_player(self);
    check(self->net, fabs(rider->y + rider->h - lift->y) < 0.001);
    check(self->net, fabs(rider->x - lift->x - *(double *)self->context) < 0.001);
}

TEST(a_rider_is_drawn_fixed_to_its_platform) {
    net *sim = net_open("return { world = { w = 900, h = 600 }, round = { countdown = 0 },\n"
                        "  kinds = { player = { w = 16, h = 20, control = 'platformer', gravity = 900 } },\n"
                        "  objects = { { kind = 'spawn', x = 150, y = 280 },\n"
                        "    { kind = 'wall', name = 'lift', w = 200, h = 9, speed = 130, path = { { 100, "
                        "300 }, { 300, 180 } } } } }",
                        1, 0);
    peer *player = net_join(sim, NULL, bad_network);
    player->frame_rate = 144;
    net_settle(sim);
    double offset = drawn_player(player)->x - drawn_entity(player, "lift")->x;
    player->context = &offset;
    player->after_frame = hold_on_platform;
    net_run(sim, 10);
    assert_int_equal(stats_of(player)->corrections, 0);
    net_close(sim);
}

TEST(a_pause_stops_prediction_and_a_countdown_ends_on_time) {
    net *sim = net_open("return { world = { w = 9000, h = 600 }, round = { countdown = 2 },\n"
                        "  kinds = { player = { w = 16, h = 16, control = 'top_down', speed = 240 } },\n"
                        "  objects = { { kind = 'spawn', x = 100, y = 100 } } }",
                        1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.2});
    tbx_client_move(player->client, 1, 0);
    net_run(sim, 1.8);
    assert_near(drawn_player(player)->x, 100, 0);
    net_settle(sim);
    assert_int_equal(stats_of(player)->corrections, 0);

    assert_true(tbx_client_pause(player->client, true));
    check_until(sim, tbx_client_match(player->client)->state == TBX_STATE_PAUSED, 1);
    for (int frame = 0; frame < 120; frame++, run_one_frame(player)) drawn_player(player);
    assert_near(drawn_player(player)->x, tbx_to_px(true_player(player)->body.at.x), 0.001);
    assert_near(drawn_player(player)->vx, 0, 0);
    net_close(sim);
}

TEST(on_a_clean_link_the_slowest_and_fastest_tick_rates_are_never_corrected) {
    play_without_corrections(ARENA("tick_rate = 10"), 1, 0.3);
    play_without_corrections(ARENA("tick_rate = 240"), 1, 0.3);
}

static void drawn_ahead_of_the_server(const char *game) {
    net *sim = net_open(game, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.2});
    net_settle(sim);
    net_run(sim, 2);
    const tbx_entity_info *crate = drawn_entity(player, "crate");
    assert_near(crate->vx, 60, 0.01);
    assert_near(crate->x - crate->server_x, 15, 3);
    net_close(sim);
}

TEST(a_predicted_thing_that_is_carried_or_pushed_keeps_moving) {
    drawn_ahead_of_the_server(
        FIELD("log = { w = 90, h = 90, vx = 60, carries = true },\n"
              "crate = { w = 9, h = 9, predict = true, detects = { 'log' } }",
              "{ kind = 'log', x = 0, y = 0 }, { kind = 'crate', name = 'crate', x = 9, y = 9 }", ""));
    drawn_ahead_of_the_server(FIELD("crate = { w = 9, h = 9, predict = true, vy = -9 }",
                                    "{ kind = 'wall', x = 0, y = 0, w = 9, h = 90, vx = 60 },\n"
                                    "{ kind = 'crate', name = 'crate', x = 20, y = 1 }",
                                    ""));
}

TEST(following_a_solid_player_that_keeps_its_course_costs_no_corrections) {
    net *sim = net_open(FIELD("", "{ kind = 'spawn', x = 1030, y = 1000 }",
                              "on = { join = function(_, e) e.player.solid = e.player.name == 'bus' end }"),
                        1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.2});
    net_settle(sim);
    peer *bus = net_join(sim, &(tbx_client_options){.name = "bus"}, (tbx_network_conditions){0.2});
    net_settle(sim);
    tbx_client_move(player->client, 1, 0);
    tbx_client_move(bus->client, 1, 0);
    net_run(sim, 1);
    int64_t corrections = stats_of(player)->corrections;
    net_run(sim, 3);
    assert_int_equal(stats_of(player)->corrections, corrections);
    net_close(sim);
}

static void refuse_steps_back(peer *self) {
    double *furthest = self->context, x = drawn_entity(self, "cart")->x;
    check(self->net, x > *furthest - 10);
    *furthest = fmax(*furthest, x);
}

TEST(a_thing_that_turns_solid_again_is_not_drawn_where_it_last_was_solid) {
    net *sim = net_open(
        FIELD("cart = { w = 9, h = 9, vx = 40 }", "{ kind = 'cart', name = 'cart', x = 0, y = 0 }",
              "on = { tick = function(match) match:find('cart').solid = match.tick % 180 < 90 end }"),
        1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_settle(sim);
    player->context = &(double){0};
    player->after_frame = refuse_steps_back;
    net_run(sim, 6);
    net_close(sim);
}

TEST(at_a_low_tick_rate_a_steady_input_on_a_clean_link_is_drawn_at_a_steady_speed) {
    const char *games[] = {FIELD("", "", "tick_rate = 10"), FIELD("", "", "tick_rate = 15"),
                           FIELD("", "", "tick_rate = 30")};
    for (uint64_t seed = 0; seed < 6; seed++) {
        net *sim = net_open(games[seed % 3], seed, 0);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){0.053 * (double)seed});
        player->frame_rate = seed % 2 ? 60 : 144;
        tbx_client_move(player->client, 1, 0);
        net_settle(sim);
        strides seen = {0};
        player->context = &seen;
        player->after_frame = measure_stride;
        net_run(sim, 8);
        seen = (strides){seen.x, INFINITY, -INFINITY};
        net_run(sim, 10);
        check(sim, seen.least > 0.95 * seen.most);
        net_close(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_clean_link_a_player_among_walls_is_never_corrected),
        cmocka_unit_test(on_a_clean_link_a_player_on_moving_platforms_is_never_corrected),
        cmocka_unit_test(on_a_clean_link_a_player_on_logs_is_never_corrected),
        cmocka_unit_test(on_a_bad_network_the_arena_corrects_under_one_snapshot_in_a_hundred),
        cmocka_unit_test(on_a_bad_network_the_platformer_corrects_under_one_snapshot_in_a_hundred),
        cmocka_unit_test(own_movement_answers_in_the_same_frame),
        cmocka_unit_test(a_small_correction_is_smoothed),
        cmocka_unit_test(a_teleport_is_a_jump_however_short),
        cmocka_unit_test(a_field_that_a_rule_changes_is_predicted_after_one_correction),
        cmocka_unit_test(knockback_is_predicted_after_one_correction),
        cmocka_unit_test(a_rider_is_drawn_fixed_to_its_platform),
        cmocka_unit_test(a_pause_stops_prediction_and_a_countdown_ends_on_time),
        cmocka_unit_test(on_a_clean_link_the_slowest_and_fastest_tick_rates_are_never_corrected),
        cmocka_unit_test(a_predicted_thing_that_is_carried_or_pushed_keeps_moving),
        cmocka_unit_test(following_a_solid_player_that_keeps_its_course_costs_no_corrections),
        cmocka_unit_test(a_thing_that_turns_solid_again_is_not_drawn_where_it_last_was_solid),
        cmocka_unit_test(at_a_low_tick_rate_a_steady_input_on_a_clean_link_is_drawn_at_a_steady_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
