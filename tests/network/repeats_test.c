// How often a change is repeated, what that costs, and how other players look for it.
#include "games.h"
#include "truth.h"

#include <math.h>
#include <string.h>

static const tbx_network_conditions ordinary_network = {0.1, 0.01, 0.01, .burst = 2};

static double arena_bytes_a_second(tbx_network_conditions faults, bool reliable) {
    net *sim = net_open(ARENA(""), 1, 0);
    sim->reliable = reliable;
    for (int index = 0; index < 16; index++) net_join(sim, NULL, faults)->before_frame = roam;
    net_settle(sim);
    net_run(sim, 5);
    int64_t bytes = 0;
    TBX_EACH (peer *, player, &sim->peers) bytes -= stats_of(*player)->bytes_received;
    net_run(sim, 20);
    TBX_EACH (peer *, player, &sim->peers) bytes += stats_of(*player)->bytes_received;
    net_close(sim);
    print_message("bytes a second a player: %lld\n", (long long)bytes / 16 / 20);
    return (double)bytes / 16 / 20;
}

TEST(bytes_follow_the_loss_and_not_the_round_trip) {
    assert_true(arena_bytes_a_second(ordinary_network, false) < 2400);
    assert_true(arena_bytes_a_second(bad_network, false) < 4000);
    assert_true(arena_bytes_a_second((tbx_network_conditions){0.3}, true) <
                1.05 * arena_bytes_a_second((tbx_network_conditions){0}, true));
}

// At each "change" message, it makes one change of each kind. The sign also turns in every tick.
#define CHANGING                                                                            \
    FIELD("sign = { w = 9, h = 9 }",                                                        \
          "{ kind = 'sign', name = 'sign', x = 0, y = 0 }, "                                \
          "{ kind = 'sign', name = 'still', x = 0, y = 0 }",                                \
          "on = { tick = function(match) match:find('sign').angle = match.tick / 50 end,\n" \
          "  message = function(match, e) match:find('sign').shared.text = 'turning'\n"     \
          "    match:find('still').shared.text = 'resting' match.shared.text = 'matched'\n" \
          "    e.player.shared.text = 'own one' e.player.private.text = 'private'\n"        \
          "    match:send('an event') end }")

static const char *const CHANGES[] = {"resting", "matched", "private", "an event", "turning", "own one"};
enum { UNPREDICTED_CHANGES = 4 }; // that do not come with a later one

static void count_copies(peer *self, tbx_channel channel, tbx_span message) {
    int *copies = self->context;
    for (size_t change = 0; channel == TBX_CHANNEL_STREAM && change < TBX_COUNT(CHANGES); change++)
        for (size_t at = 0; at + strlen(CHANGES[change]) <= message.size; at++)
            copies[change] += memcmp(message.data + at, CHANGES[change], strlen(CHANGES[change])) == 0;
}

static void count_copies_on(tbx_network_conditions faults, bool reliable, int *copies) {
    net *sim = net_open(CHANGING, 1, 0);
    sim->reliable = reliable;
    peer *player = net_join(sim, NULL, faults);
    net_settle(sim);
    net_run(sim, 10);
    player->faults->loss = 0;
    player->context = copies;
    player->on_sent = count_copies;
    tbx_client_send(player->client, "change", (tbx_data){0});
    net_run(sim, 2);
    net_close(sim);
}

TEST(a_link_that_loses_nothing_is_sent_each_change_once) {
    int copies[TBX_COUNT(CHANGES)] = {0};
    count_copies_on((tbx_network_conditions){0.3}, true, copies);
    for (size_t change = 0; change < TBX_COUNT(CHANGES); change++) assert_int_equal(copies[change], 1);
}

TEST(a_link_gets_more_copies_the_more_it_has_lost) {
    int clean[TBX_COUNT(CHANGES)] = {0}, lossy[TBX_COUNT(CHANGES)] = {0}, proxied[TBX_COUNT(CHANGES)] = {0};
    count_copies_on((tbx_network_conditions){0.3}, false, clean);
    count_copies_on((tbx_network_conditions){0.3, 0, 0.1}, false, lossy);
    count_copies_on((tbx_network_conditions){0.3, 0, 0.1}, true, proxied);
    for (size_t change = 0; change < UNPREDICTED_CHANGES; change++) {
        assert_int_equal(clean[change], 2);
        assert_in_range(lossy[change], 3, 5);
        assert_in_range(proxied[change], 3, 5);
    }
}

// A link that has been clean has its fewest copies, so a short outage loses all of them.
TEST(a_change_whose_every_copy_is_lost_still_arrives) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        net *sim = net_open(BUSY_GAME(""), seed, 0);
        sim->reliable = seed % 2;
        truth_start(sim);
        for (int index = 0; index < 3; index++)
            net_join(sim, NULL, (tbx_network_conditions){0.1})->before_frame = roam;
        peer *player = sim->peers.items[0];
        net_settle(sim);
        net_run(sim, 8);
        player->faults->partitioned = true;
        net_run(sim, 0.02 * (double)seed);
        player->faults->partitioned = false;
        net_run(sim, 0.6);
        for (int frame = 0; frame < 60; frame++, net_run(sim, 1.0 / 60)) {
            const char *difference = truth_difference(player);
            if (difference) net_fail(sim, difference, __FILE__, __LINE__);
        }
        check(sim, stats_of(player)->snapshots_missed > 0 && stats_of(player)->packets_rejected == 0);
        truth_stop(sim);
        net_close(sim);
    }
}

typedef struct {
    double x[32], y[32]; // by id
    int frames, jumps;
} watching;

// Walls can slow a player, so only too much speed is counted.
static void count_jumps(peer *self) {
    watching *seen = self->context;
    const tbx_entity_info *other;
    for (size_t index = 0; (other = tbx_client_entity(self->client, index)); index++) {
        if (other->is_you || strcmp(other->kind, "player") != 0) continue;
        double *x = &seen->x[other->id % 32], *y = &seen->y[other->id % 32];
        seen->frames += *x != 0;
        seen->jumps += *x != 0 && hypot(other->x - *x, other->y - *y) * self->frame_rate > 1.5 * 200;
        *x = other->x;
        *y = other->y;
    }
}

static double share_of_jumps(tbx_network_conditions faults) {
    net *sim = net_open(ARENA(""), 1, 0);
    watching seen[16] = {0};
    for (int index = 0; index < 16; index++) net_join(sim, NULL, faults)->before_frame = roam;
    net_settle(sim);
    net_run(sim, 3);
    for (int index = 0; index < 16; index++) {
        sim->peers.items[index]->context = &seen[index];
        sim->peers.items[index]->after_frame = count_jumps;
    }
    net_run(sim, 60);
    net_close(sim);
    int frames = 0, jumps = 0;
    for (int index = 0; index < 16; index++) frames += seen[index].frames, jumps += seen[index].jumps;
    print_message("others drawn too fast: %d of %d frames\n", jumps, frames);
    return (double)jumps / frames;
}

TEST(others_do_not_jump_for_want_of_repeats) {
    assert_true(share_of_jumps(ordinary_network) < 0.0001);
    assert_true(share_of_jumps(bad_network) < 0.0002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_follow_the_loss_and_not_the_round_trip),
        cmocka_unit_test(a_link_that_loses_nothing_is_sent_each_change_once),
        cmocka_unit_test(a_link_gets_more_copies_the_more_it_has_lost),
        cmocka_unit_test(a_change_whose_every_copy_is_lost_still_arrives),
        cmocka_unit_test(others_do_not_jump_for_want_of_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
