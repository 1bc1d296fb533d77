// The client's input clock, and the server's input buffer.
#include "games.h"
#include "net.h"

// How many ticks early the newest input is, on average over a second.
static double inputs_buffered(peer *self) {
    double total = 0;
    for (int sample = 0; sample < 60; sample++) {
        net_run(self->net, 1.0 / 60);
        total += (double)(seat_of(self)->inputs.newest.tick - net_room(self->net)->match->tick + 1);
    }
    return total / 60;
}

static double true_x(const peer *self) {
    return tbx_to_px(true_player(self)->body.at.x);
}

TEST(at_15_hz_and_no_delay_no_input_is_late) {
    const double frame_rates[] = {15, 30, 60, 61, 144};
    for (uint64_t seed = 0; seed < 25; seed++) {
        net *sim = net_open(ARENA("tick_rate = 15"), seed, 0);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){0});
        player->frame_rate = frame_rates[seed % 5];
        player->before_frame = roam;
        net_run(sim, 30);
        check(sim, seat_of(player)->inputs.was_on_time && seat_of(player)->inputs.late == 0 &&
                       stats_of(player)->inputs_late == 0);
        net_close(sim);
    }
}

TEST(the_client_runs_just_far_enough_ahead) {
    for (uint64_t ms = 0; ms <= 300; ms += 30) {
        net *sim = net_open(FIELD("", "", ""), ms, 0);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){(double)ms / 1000});
        net_settle(sim);
        net_run(sim, 3);
        check(sim, inputs_buffered(player) <= 2.5);
        check(sim, stats_of(player)->input_latency_ms <= (double)ms + 70);
        net_close(sim);
    }
}

TEST(the_buffer_grows_in_a_spike_and_shrinks_again) {
    net *sim = net_open(FIELD("", "", ""), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.04});
    net_settle(sim);
    double calm = stats_of(player)->input_latency_ms;
    *player->faults = (tbx_network_conditions){0.4, 0.1};
    net_run(sim, 2);
    int64_t late = seat_of(player)->inputs.late;
    net_run(sim, 2);
    assert_true(stats_of(player)->input_latency_ms > 400);
    assert_true(seat_of(player)->inputs.late - late <= 4);
    *player->faults = (tbx_network_conditions){0.04};
    net_run(sim, 4);
    assert_true(inputs_buffered(player) <= 2.5);
    assert_near(stats_of(player)->input_latency_ms, calm, 17);
    net_close(sim);
}

TEST(a_lost_input_repeats_the_last_for_a_quarter_of_a_second) {
    net *sim = net_open(FIELD("", "", ""), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0});
    tbx_client_move(player->client, 1, 0);
    net_settle(sim);
    player->faults->partitioned = true;
    double in_hand = (double)(seat_of(player)->inputs.newest.tick - net_room(sim)->match->tick + 1),
           start = true_x(player);
    net_run(sim, 1);
    assert_near(true_x(player) - start, 4 * (in_hand + 15), 0);
    net_close(sim);
}

static void tap(peer *self) {
    if (self->net->now < self->next_turn) return;
    self->next_turn = self->net->now + (double)tbx_random_between(&self->random, 200, 400) / 1000;
    tbx_client_button(self->client, "jump", true);
    tbx_client_button(self->client, "jump", false);
    ++*(int *)self->context;
}

#define COUNTER(settings) FIELD("", "", "on = { press = function(_, e) e.player:award(1) end }, " settings)

TEST(a_press_shorter_than_a_tick_is_not_lost) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        net *sim = net_open(seed % 2 ? COUNTER("") : COUNTER("tick_rate = 15"), seed, 0);
        peer *player = net_join(sim, NULL, seed < 4 ? bad_network : (tbx_network_conditions){0.05});
        player->frame_rate = seed & 2 ? 240 : 30;
        net_settle(sim);
        int taps = 0;
        player->context = &taps;
        player->before_frame = tap;
        net_run(sim, 20);
        player->before_frame = NULL;
        net_run(sim, 2);
        check(sim, taps > 50 && true_player(player)->score == taps);
        net_close(sim);
    }
}

TEST(a_release_shorter_than_a_tick_makes_a_second_press) {
    net *sim = net_open(COUNTER(""), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_settle(sim);
    for (int press = 1; press <= 3; press++) {
        tbx_client_button(player->client, "jump", false);
        tbx_client_button(player->client, "jump", true);
        net_run(sim, 0.5);
        assert_int_equal(true_player(player)->score, press);
    }
    net_close(sim);
}

TEST(a_fast_or_slow_clock_gains_no_speed) {
    const double clock_rates[] = {0.5, 0.9, 0.99, 1.01, 1.1, 2, 10};
    for (size_t index = 0; index < TBX_COUNT(clock_rates); index++) {
        net *sim = net_open(FIELD("", "", ""), index, 0);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
        player->clock_rate = clock_rates[index];
        tbx_client_move(player->client, 1, 0);
        net_settle(sim);
        int64_t tick = net_room(sim)->match->tick;
        double start = true_x(player);
        net_run(sim, 20);
        double honest = 4 * (double)(net_room(sim)->match->tick - tick);
        check(sim, true_x(player) - start <= honest);
        if (clock_rates[index] >= 0.9 && clock_rates[index] <= 1.1)
            check(sim, true_x(player) - start == honest);
        net_close(sim);
    }
}

TEST(a_clock_that_drifts_by_one_percent_causes_no_corrections) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        net *sim = net_open(ARENA(""), seed, 0);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
        player->clock_rate = seed % 2 ? 1.01 : 0.99;
        player->before_frame = roam;
        net_run(sim, 60);
        check(sim, stats_of(player)->corrections == 0 && inputs_buffered(player) < 4.5);
        net_close(sim);
    }
}

TEST(any_frame_rate_works) {
    const double frame_rates[] = {4, 10, 24, 59, 75, 144, 1000};
    for (size_t index = 0; index < TBX_COUNT(frame_rates); index++) {
        net *sim = net_open(ARENA(""), index, 0);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
        player->frame_rate = frame_rates[index];
        player->before_frame = roam;
        net_settle(sim);
        net_run(sim, 2);
        tbx_stats before = *stats_of(player);
        net_run(sim, 20);
        check(sim, stats_of(player)->corrections == before.corrections &&
                       stats_of(player)->inputs_late == before.inputs_late);
        check(sim, stats_of(player)->snapshots - before.snapshots > 1170 && stats_of(player)->resumes == 0);
        net_close(sim);
    }
}

static void recovers_from_a_stall(bool of_server) {
    net *sim = net_open(ARENA(""), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
    player->before_frame = roam;
    net_settle(sim);
    *(of_server ? &sim->next_tick : &player->next_frame) += 1;
    net_run(sim, of_server ? 7 : 2);
    int64_t corrections = stats_of(player)->corrections;
    assert_true(inputs_buffered(player) <= 2.5);
    assert_true(stats_of(player)->delay_ms < 50);
    net_run(sim, 10);
    assert_int_equal(stats_of(player)->corrections, corrections);
    assert_int_equal(stats_of(player)->resumes, 0);
    net_close(sim);
}

TEST(a_frame_that_stalls_for_a_second_leaves_no_lag_behind) {
    recovers_from_a_stall(false);
}

TEST(a_server_that_loses_a_second_is_followed) {
    recovers_from_a_stall(true);
}

TEST(a_frame_that_makes_more_inputs_than_a_packet_holds_loses_none) {
    net *sim = net_open(COUNTER("tick_rate = 240"), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    player->frame_rate = 5;
    net_settle(sim);
    int taps = 0;
    player->context = &taps;
    player->before_frame = tap;
    net_run(sim, 5);
    player->before_frame = NULL;
    net_run(sim, 2);
    assert_int_equal(true_player(player)->score, taps);
    net_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_15_hz_and_no_delay_no_input_is_late),
        cmocka_unit_test(the_client_runs_just_far_enough_ahead),
        cmocka_unit_test(the_buffer_grows_in_a_spike_and_shrinks_again),
        cmocka_unit_test(a_lost_input_repeats_the_last_for_a_quarter_of_a_second),
        cmocka_unit_test(a_press_shorter_than_a_tick_is_not_lost),
        cmocka_unit_test(a_release_shorter_than_a_tick_makes_a_second_press),
        cmocka_unit_test(a_fast_or_slow_clock_gains_no_speed),
        cmocka_unit_test(a_clock_that_drifts_by_one_percent_causes_no_corrections),
        cmocka_unit_test(any_frame_rate_works),
        cmocka_unit_test(a_frame_that_stalls_for_a_second_leaves_no_lag_behind),
        cmocka_unit_test(a_server_that_loses_a_second_is_followed),
        cmocka_unit_test(a_frame_that_makes_more_inputs_than_a_packet_holds_loses_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
