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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_can_forbid_players_to_pause),
        cmocka_unit_test(of_a_pause_and_a_resume_in_one_tick_the_last_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
