// Pauses and lobbies: who may make others wait, and for how long.
#include "games.h"
#include "net.h"

static const tbx_network_conditions NEAR = {0.02};

static tbx_state state_of(const peer *self) {
    return tbx_match_state(seat_of(self)->room->match);
}

TEST(a_game_can_forbid_players_to_pause) {
    net *sim = net_open(FIELD("", "", "players = { pause = false }"), 1, 0);
    peer *player = net_join(sim, &(tbx_client_options){.create = true}, NEAR);
    net_settle(sim);
    assert_int_equal(tbx_client_match(player->client)->leader, 0);
    tbx_client_pause(player->client, true);
    net_run(sim, 1);
    assert_int_equal(state_of(player), TBX_PLAYING);
    tbx_room_pause(net_room(sim), true);
    check_until(sim, state_of(player) == TBX_PAUSED, 1);
    net_close(sim);
}

TEST(of_a_pause_and_a_resume_in_one_tick_the_last_counts) {
    net *sim = net_open(FIELD("", "", ""), 1, 0);
    peer *player = net_join(sim, NULL, NEAR);
    net_settle(sim);
    for (int last = 0; last < 4; last++) {
        bool pause = last == 1 || last == 2;
        tbx_client_pause(player->client, !pause);
        tbx_client_pause(player->client, pause);
        net_run(sim, 1);
        assert_int_equal(state_of(player), pause ? TBX_PAUSED : TBX_PLAYING);
    }
    net_close(sim);
}

TEST(quick_match_passes_over_a_match_that_a_player_or_the_operator_has_paused) {
    for (int by_operator = 0; by_operator < 2; by_operator++) {
        net *sim = net_open(FIELD("", "", ""), 1, 0);
        peer *first = net_join(sim, NULL, NEAR);
        net_settle(sim);
        if (by_operator)
            tbx_room_pause(net_room(sim), true);
        else
            tbx_client_pause(first->client, true);
        net_run(sim, 60);
        peer *newcomer = net_join(sim, NULL, NEAR);
        net_run(sim, 1);
        assert_int_equal(state_of(first), TBX_PAUSED);
        assert_int_equal(state_of(newcomer), TBX_PLAYING);
        net_close(sim);
    }
}

static double seconds_paused_of(net *sim, peer *leader, int seconds) {
    int paused = 0;
    for (int tenth = 0; tenth < 10 * seconds; tenth++) {
        tbx_client_pause(leader->client, true);
        net_run(sim, 0.1);
        paused += state_of(leader) == TBX_PAUSED;
    }
    return paused / 10.0;
}

TEST(among_strangers_pauses_are_bounded_and_among_friends_they_are_not) {
    for (int is_private = 0; is_private < 2; is_private++) {
        net *sim = net_open(FIELD("", "", ""), 1, 0);
        peer *leader = net_join(sim, &(tbx_client_options){.create = is_private}, NEAR);
        net_settle(sim);
        net_join(sim, &(tbx_client_options){.match = net_room(sim)->code}, NEAR);
        net_settle(sim);
        assert_in_range(seconds_paused_of(sim, leader, 60), is_private ? 59 : 29, is_private ? 60 : 31);
        assert_in_range(seconds_paused_of(sim, leader, 200), is_private ? 199 : 15, is_private ? 200 : 21);
        net_close(sim);
    }
}

TEST(an_unready_stranger_holds_a_lobby_only_so_long) {
    for (int ready = 1; ready <= 3; ready += 2) {
        net *sim = net_open(FIELD("", "", "players = { ready = true }"), 1, 0);
        for (int count = 0; count <= ready; count++) net_join(sim, NULL, NEAR);
        net_run(sim, 60);
        for (int index = 1; index <= ready; index++) tbx_client_ready(sim->peers.items[index]->client, true);
        double wait = ready == 1 ? 30 : 5;
        net_run(sim, wait - 1);
        assert_int_equal(state_of(sim->peers.items[0]), TBX_LOBBY);
        assert_float_equal(tbx_client_match(sim->peers.items[0]->client)->time_left, 1, 0.2);
        check_until(sim, state_of(sim->peers.items[0]) == TBX_PLAYING, 1.5);
        net_close(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_can_forbid_players_to_pause),
        cmocka_unit_test(of_a_pause_and_a_resume_in_one_tick_the_last_counts),
        cmocka_unit_test(quick_match_passes_over_a_match_that_a_player_or_the_operator_has_paused),
        cmocka_unit_test(among_strangers_pauses_are_bounded_and_among_friends_they_are_not),
        cmocka_unit_test(an_unready_stranger_holds_a_lobby_only_so_long),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
