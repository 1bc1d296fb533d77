// Prediction among slopes, and among solids that rules change.
#include "net.h"

#include <math.h>

#define JUMPER                                                                                             \
    "player = { w = 16, h = 20, control = 'platformer', speed = 170, gravity = 900, jump = 300, coyote = " \
    "0.1,\n"                                                                                               \
    "  acceleration = 1300, friction = 1700, drop_through = true, dash = 420, step_height = 6 }"

// From the left: a kerb, hills, a steep face, a one-way slope and a round post. Boxes and polygons alternate.
static const char HILLS[] =
    "return { world = { w = 640, h = 400 }, round = { countdown = 0 }, kinds = { " JUMPER " },\n"
    "  objects = { { kind = 'spawn', x = 30, y = 300 }, { kind = 'spawn', x = 300, y = 250 },\n"
    "    { kind = 'wall', polygon = { { 100, 380 }, { 170, 345.3 }, { 200, 345.3 }, { 250, 371 }, { 310, 322 "
    "},\n"
    "                                 { 345, 336 }, { 360, 380 } } },\n"
    "    { kind = 'wall', x = 0, y = 380, w = 640, h = 20 },\n"
    "    { kind = 'wall', polyline = { { 370, 380 }, { 450, 345 }, { 520, 352 } }, solid = 'top' },\n"
    "    { kind = 'wall', x = 50, y = 375, w = 30, h = 5 },\n"
    "    { kind = 'wall', polygon = { { 570, 380 }, { 640, 200 }, { 640, 380 } } },\n"
    "    { kind = 'wall', x = 200, y = 260, radius = 12 } } }";

#define SLANTED(player)                                                                                     \
    "return { world = { w = 300, h = 300 }, round = { countdown = 0 },\n"                                   \
    "  kinds = { player = { control = 'top_down', speed = 200, dash = 600, " player " } },\n"               \
    "  objects = { { kind = 'spawn', x = 140, y = 70 },\n"                                                  \
    "    { kind = 'wall', polyline = { { 150, 0 }, { 300, 133.3 }, { 170, 300 }, { 0, 160 }, { 150, 0 } } " \
    "},\n"                                                                                                  \
    "    { kind = 'wall', x = 80, y = 130, radius = 14 },\n"                                                \
    "    { kind = 'wall', polygon = { { 150, 130 }, { 210, 150 }, { 160, 210 }, { 175, 160 } } } } }"

#define FLAT(kinds, objects, rules)                                                                          \
    "return { world = { w = 400, h = 300 }, round = { countdown = 0 }, kinds = { " JUMPER ", " kinds " },\n" \
    "  objects = { { kind = 'spawn', x = 150, y = 180 }, " objects " }, on = { " rules " } }"

static peer *join_and_settle(net *sim, double latency) {
    peer *player = net_join(sim, NULL, (tbx_network_conditions){latency});
    net_settle(sim);
    return player;
}

static int64_t corrections_in(peer *player, double seconds) {
    int64_t before = stats_of(player)->corrections;
    net_run(player->net, seconds);
    check(player->net, player->client->predictor.running);
    return stats_of(player)->corrections - before;
}

// Marks each wall that the true player is within a pixel of.
static void note_walls(peer *self) {
    const tbx_solids *walls = &net_room(self->net)->match->level->walls;
    tbx_convex near = {tbx_box_grown(tbx_entity_box(true_player(self)), tbx_xy(TBX_PX, TBX_PX))};
    for (size_t index = 0; index < walls->count; index++) {
        tbx_convex wall = {walls->items[index].box, false, tbx_trapezoid_of(walls, &walls->items[index])};
        *(uint64_t *)self->context |= (uint64_t)tbx_convex_overlap(&near, &wall) << index;
    }
}

static void meet_every_wall_without_corrections(const char *game) {
    uint64_t met = 0, all = 0;
    for (uint64_t ms = 0; ms <= 300; ms += 25) {
        net *sim = net_open(game, ms, 0);
        peer *player = join_and_settle(sim, (double)ms / 1000);
        player->before_frame = roam;
        player->after_frame = note_walls;
        player->context = &met;
        check(sim, corrections_in(player, 60) == 0);
        all = (UINT64_C(1) << net_room(sim)->match->level->walls.count) - 1;
        net_close(sim);
    }
    assert_int_equal(met, all);
}

TEST(on_a_clean_link_a_player_on_hills_is_never_corrected) {
    meet_every_wall_without_corrections(HILLS);
}

TEST(on_a_clean_link_a_player_among_slanted_walls_is_never_corrected) {
    meet_every_wall_without_corrections(SLANTED("w = 18, h = 18"));
    meet_every_wall_without_corrections(SLANTED("radius = 9, mass = 1"));
}

TEST(on_a_bad_network_hills_correct_under_one_snapshot_in_a_hundred) {
    int64_t corrections = 0, snapshots = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        net *sim = net_open(HILLS, seed, 0);
        for (int index = 0; index < 8; index++) net_join(sim, NULL, bad_network)->before_frame = roam;
        net_run(sim, 40);
        TBX_EACH (peer *, player, &sim->peers) {
            check(sim, tbx_client_status((*player)->client) == TBX_CONNECTED);
            corrections += stats_of(*player)->corrections;
            snapshots += stats_of(*player)->snapshots;
        }
        net_close(sim);
    }
    print_message("corrections: %.4f of %lld snapshots\n", (double)corrections / (double)snapshots,
                  (long long)snapshots);
    assert_true(100 * corrections <= snapshots);
}

TEST(a_player_leaves_an_after_exit_solid_and_is_then_stopped_by_it_as_predicted) {
    net *sim = net_open(FLAT("bomb = { w = 40, h = 40, solid = 'after_exit' }", "",
                             "message = function(match) match:spawn('bomb', { x = 140, y = 260 }) end"),
                        1, 0);
    peer *player = join_and_settle(sim, 0.2);
    tbx_client_send(player->client, "drop", (tbx_data){0});
    check(sim, corrections_in(player, 1) == 0 && drawn_player(player)->x == 150);
    tbx_client_move(player->client, 1, 0);
    check(sim, corrections_in(player, 1) == 0 && drawn_player(player)->x > 200);
    tbx_client_move(player->client, -1, 0);
    check(sim, corrections_in(player, 2) == 0);
    assert_int_equal(true_player(player)->body.at.x, 180 * TBX_PX);
    assert_near(drawn_player(player)->x, 180, 0.1);
    net_close(sim);
}

static void check_rides(peer *self) {
    const tbx_entity_info *lift = drawn_entity(self, "lift"), *rider = drawn_player(self);
    check(self->net, fabs(rider->y + rider->h - lift->y) < 0.01);
}

TEST(a_platform_whose_speed_a_rule_changed_is_predicted_after_one_correction) {
    net *sim = net_open(FLAT("lift = { w = 200, h = 9, solid = true, speed = 40 }",
                             "{ kind = 'lift', name = 'lift', path = { { 50, 220 }, { 110, 260 } } }",
                             "message = function(match) match:find('lift').speed = 97 end"),
                        1, 0);
    peer *player = join_and_settle(sim, 0.2);
    tbx_client_send(player->client, "hurry", (tbx_data){0});
    assert_int_equal(corrections_in(player, 1.5), 1);
    check(sim, true_entity(sim, "lift")->fields->path_phase != 0);
    player->after_frame = check_rides;
    assert_int_equal(corrections_in(player, 10), 0);
    net_close(sim);
}

// The lift turns every four seconds, which no client can foresee.
static void ride_a_moved_lift(const char *game) {
    net *sim = net_open(game, 1, 0);
    peer *player = join_and_settle(sim, 0.2);
    for (int64_t turn = 240; turn <= 720; turn += 240) {
        check_until(sim, net_room(sim)->match->tick > turn + 60, 5);
        double from = drawn_player(player)->y;
        player->after_frame = check_rides;
        assert_int_equal(corrections_in(player, 2.5), 0);
        player->after_frame = NULL;
        assert_near(fabs(drawn_player(player)->y - from), 2.5 * 60 * 0.25, 0.5);
    }
    net_close(sim);
}

#define MOVED_LIFT(solid)                                                     \
    FLAT("lift = { w = 200, h = 9, solid = " solid " }",                      \
         "{ kind = 'lift', name = 'lift', x = 50, y = 220 }",                 \
         "tick = function(match) local way = match.tick // 240 % 2 * 2 - 1\n" \
         "  match:find('lift'):move(0.3 * -way, 0.25 * way) end")

TEST(a_lift_that_a_rule_moves_each_tick_is_predicted_while_it_keeps_its_course) {
    ride_a_moved_lift(MOVED_LIFT("true"));
    ride_a_moved_lift(MOVED_LIFT("'top'"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_clean_link_a_player_on_hills_is_never_corrected),
        cmocka_unit_test(on_a_clean_link_a_player_among_slanted_walls_is_never_corrected),
        cmocka_unit_test(on_a_bad_network_hills_correct_under_one_snapshot_in_a_hundred),
        cmocka_unit_test(a_player_leaves_an_after_exit_solid_and_is_then_stopped_by_it_as_predicted),
        cmocka_unit_test(a_platform_whose_speed_a_rule_changed_is_predicted_after_one_correction),
        cmocka_unit_test(a_lift_that_a_rule_moves_each_tick_is_predicted_while_it_keeps_its_course),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
