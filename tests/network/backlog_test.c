// A client that finds many snapshots waiting, after a frame that stalled.
#include "net.h"
#include "support/test.h"

static const char OPEN_FIELD[] =
    "return { world = { w = 100000, h = 200 }, round = { countdown = 0 },"
    "  kinds = { player = { w = 20, h = 20, control = 'top_down', speed = 200 } },"
    "  objects = { { kind = 'spawn', x = 100, y = 100 } } }";

// The server keeps moving the player, so each of the first dozen snapshots would cause a correction.
TEST(most_of_a_backlog_is_reconciled_as_one) {
    net *sim = net_open(OPEN_FIELD, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.02});
    net_settle(sim);
    tbx_client_move(player->client, 1, 0);
    net_run(sim, 1);
    tbx_stats before = *stats_of(player);
    player->next_frame = sim->now + 1;
    net_run(sim, 1.1);
    check(sim, stats_of(player)->snapshots - before.snapshots > 50);
    assert_in_range(stats_of(player)->corrections - before.corrections, 1, 5);

    tbx_client_move(player->client, 0, 0);
    net_run(sim, 2);
    check(sim, drawn_player(player)->x - drawn_player(player)->server_x < 0.01);
    check(sim, drawn_player(player)->server_x - drawn_player(player)->x < 0.01);
    net_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(most_of_a_backlog_is_reconciled_as_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
