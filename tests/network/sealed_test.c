// Encrypted sessions, with the server's own end of them.
#include "games.h"
#include "truth.h"

#include <string.h>

static bool is(const peer *self, tbx_status status) {
    return tbx_client_status(self->client) == status;
}

static int64_t forged(const net *sim) {
    return sim->server->metrics->refusals[TBX_REFUSED_FORGED];
}

static net *open_sealed(const char *game, uint64_t seed) {
    net *sim = net_open(game, seed, 0);
    sim->sealed = true;
    return sim;
}

TEST(altered_snapshots_and_inputs_are_as_good_as_lost) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        net *sim = open_sealed(BUSY_GAME(""), seed);
        truth_start(sim);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
        player->before_frame = roam;
        net_settle(sim);
        player->garbled_up = player->garbled_down = 300;
        net_run(sim, 5);
        player->garbled_up = player->garbled_down = 0;
        check_until(sim, !truth_difference(player), 2);
        check(sim, is(player, TBX_CONNECTED) && stats_of(player)->resumes == 0);
        check(sim, forged(sim) > 50 && stats_of(player)->packets_rejected > 50);
        truth_stop(sim);
        net_close(sim);
    }
}

TEST(forgeries_do_not_keep_a_connection_alive_at_either_end) {
    net *sim = open_sealed(FIELD("", "", ""), 1);
    peer *unheard = net_join(sim, NULL, (tbx_network_conditions){0.05}),
         *deaf = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_settle(sim);
    const tbx_connection *connection = seat_of(unheard)->connection;
    unheard->garbled_up = deaf->garbled_down = 1000;
    net_run(sim, 0.1);
    int64_t heard_at = connection->heard_at;
    check_until(sim, is(deaf, TBX_RESUMING), 2);
    check(sim, connection->heard_at == heard_at);
    net_close(sim);
}

TEST(after_a_suppressed_control_message_the_player_resumes) {
    net *sim = open_sealed(FIELD("", "", ""), 2);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0});
    net_settle(sim);
    uint32_t id = drawn_player(player)->id;
    player->garbled_up = 1000;
    tbx_client_ready(player->client, true);
    net_run(sim, 0.1);
    player->garbled_up = 0;
    check(sim, stats_of(player)->resumes == 0);
    tbx_client_ready(player->client, false);
    check_until(sim, stats_of(player)->resumes == 1 && is(player, TBX_CONNECTED), 1);
    check(sim, drawn_player(player)->id == id);
    net_close(sim);
}

TEST(a_resume_key_is_not_shown_to_a_server_with_another_key) {
    net *sim = open_sealed(FIELD("", "", ""), 3);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_settle(sim);
    sim->hub->options.key = tbx_key_pair_from((uint8_t[TBX_KEY_SIZE]){9});
    net_change_port(player);
    check_until(sim, is(player, TBX_CLOSED), 3);
    assert_string_equal(tbx_client_reason_code(player->client), "cannot_resume");
    assert_contains(tbx_client_reason(player->client), "in its place");
    net_close(sim);
}

static void limit_handshakes(net *sim) {
    check(sim, sim->server->handshakes.answered <= 17);
}

TEST(a_rush_of_handshakes_is_spread_over_ticks_and_survives_those_who_leave_it) {
    net *sim = open_sealed(FIELD("", "", ""), 4);
    sim->after_tick = limit_handshakes;
    for (int index = 0; index < 100; index++) net_join(sim, NULL, (tbx_network_conditions){0});
    check_until(sim, sim->server->handshakes.waiting.count > 50, 1);
    for (size_t index = 0; index < 100; index += 2) tbx_client_leave(sim->peers.items[index]->client);
    for (size_t index = 1; index < 100; index += 2)
        check_until(sim, is(sim->peers.items[index], TBX_CONNECTED), 1);
    net_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(altered_snapshots_and_inputs_are_as_good_as_lost),
        cmocka_unit_test(forgeries_do_not_keep_a_connection_alive_at_either_end),
        cmocka_unit_test(after_a_suppressed_control_message_the_player_resumes),
        cmocka_unit_test(a_resume_key_is_not_shown_to_a_server_with_another_key),
        cmocka_unit_test(a_rush_of_handshakes_is_spread_over_ticks_and_survives_those_who_leave_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
