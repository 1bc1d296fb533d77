// Resuming, spectating, listing and getting ready.
#include "games.h"
#include "net.h"
#include "support/scratch.h"

#include <string.h>

#define TREASURE(settings) \
    FIELD("coin = { w = 8, h = 8, pickup = 7 }", "{ kind = 'coin', x = 1000, y = 1000 }", settings)

static bool is(const peer *self, tbx_status status) {
    return tbx_client_status(self->client) == status;
}

static size_t players_drawn(const peer *self) {
    size_t count = 0;
    const tbx_entity_info *entity;
    for (size_t index = 0; (entity = tbx_client_entity(self->client, index)); index++)
        count += entity->is_player;
    return count;
}

static void refuse_leaves(peer *self) {
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(self->client, index)); index++)
        check(self->net, event->type != TBX_EVENT_LEAVE);
}

// `partition` is in seconds, or 0 for a change of port.
static void resumes(uint64_t seed, double partition) {
    net *sim = net_open(TREASURE(""), seed, 0);
    sim->sealed = seed % 4 >= 2;
    peer *player = net_join(sim, NULL, seed % 2 ? bad_network : (tbx_network_conditions){0.05});
    net_settle(sim);
    peer *other = net_join(sim, NULL, (tbx_network_conditions){0.05});
    other->after_frame = refuse_leaves;
    net_settle(sim);
    uint32_t id = drawn_player(player)->id;

    if (partition == 0) net_change_port(player);
    player->faults->partitioned = partition > 0;
    net_run(sim, partition);
    check_until(sim, is(player, TBX_RESUMING), 3);
    check(sim, drawn_player(player)->id == id); // there is still a world to draw
    player->faults->partitioned = false;
    check_until(sim, is(player, TBX_CONNECTED), 3);

    tbx_client_move(player->client, 1, 0);
    net_run(sim, 30); // past the old connection's time-out, and the grace after it
    check(sim,
          is(player, TBX_CONNECTED) && stats_of(player)->resumes == 1 && sim->server->connections.count == 2);
    check(sim, drawn_player(player)->id == id && drawn_player(player)->score == 7 &&
                   drawn_player(player)->server_x > 7000);
    check(sim, players_drawn(player) == 2 && players_drawn(other) == 2 &&
                   !tbx_client_find(other->client, id)->away);
    net_close(sim);
}

TEST(a_five_second_partition_resumes_as_the_same_player) {
    for (uint64_t seed = 0; seed < 10; seed++) resumes(seed, 5);
}

TEST(a_partition_longer_than_the_servers_time_out_resumes_within_the_grace) {
    for (uint64_t seed = 0; seed < 4; seed++) resumes(seed, 12);
}

TEST(a_changed_port_resumes_as_the_same_player) {
    for (uint64_t seed = 0; seed < 10; seed++) resumes(seed, 0);
}

TEST(past_the_grace_the_player_goes_and_the_client_says_why) {
    net *sim = net_open(TREASURE("players = { grace = 2 }"), 1, 0);
    peer *player = net_join(sim, &(tbx_client_options){.name = "gone"}, (tbx_network_conditions){0.05}),
         *other = net_join(sim, NULL, (tbx_network_conditions){0});
    net_settle(sim);
    player->faults->partitioned = true;
    check_until(sim, drawn_entity(other, "gone")->away, 5.5);
    check_until(sim, players_drawn(other) == 1, 2.5);
    check_until(sim, is(player, TBX_CLOSED), 3);
    assert_string_equal(tbx_client_reason_code(player->client), "timed_out");
    net_close(sim);
}

TEST(a_seat_that_is_away_is_not_given_to_another) {
    net *sim = net_open(TREASURE("players = { max = 1 }"), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_settle(sim);
    player->faults->partitioned = true;
    net_run(sim, 7);
    peer *late =
        net_join(sim, &(tbx_client_options){.match = net_room(sim)->code}, (tbx_network_conditions){0});
    check_until(sim, is(late, TBX_CLOSED), 1);
    assert_string_equal(tbx_client_reason_code(late->client), "full");
    net_close(sim);
}

TEST(a_client_back_after_its_match_has_gone_is_told_so) {
    net *sim = net_open(TREASURE("players = { grace = 1 }"), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_settle(sim);
    player->next_frame += 20;
    net_run(sim, 19);
    assert_int_equal(sim->server->rooms.count, 0);
    check_until(sim, is(player, TBX_CLOSED), 3);
    assert_string_equal(tbx_client_reason_code(player->client), "cannot_resume");
    net_close(sim);
}

TEST(a_spectator_sees_the_match_and_takes_no_part) {
    net *sim = net_open(TREASURE("players = { max = 1, spectators = 1 }"), 1, 0);
    peer *player = net_join(sim, &(tbx_client_options){.name = "star"}, (tbx_network_conditions){0.05});
    net_settle(sim);
    peer *watcher = net_join(sim, &(tbx_client_options){.spectate = true}, bad_network);
    tbx_client_move(watcher->client, 0, 1);
    tbx_client_move(player->client, 1, 0);
    net_settle(sim);
    tbx_client_pause(watcher->client, true);
    peer *extra = net_join(sim, &(tbx_client_options){.spectate = true, .match = net_room(sim)->code},
                           (tbx_network_conditions){0});
    net_run(sim, 2);
    const tbx_match_info *match = tbx_client_match(watcher->client);
    assert_true(match->you == 0 && match->players == 1 && match->state == TBX_STATE_PLAYING);
    assert_true(drawn_entity(watcher, "star")->x > 1500 && drawn_entity(watcher, "star")->y == 1000);
    assert_string_equal(tbx_client_reason_code(extra->client), "full");

    tbx_client_leave(player->client);
    check_until(sim, is(watcher, TBX_CLOSED), 3);
    assert_string_equal(tbx_client_reason_code(watcher->client), "match_closed");
    net_close(sim);
}

TEST(a_spectator_of_a_game_with_a_view_sees_what_the_player_it_follows_does) {
    net *sim =
        net_open(FIELD("", "{ kind = 'spawn', x = 9000, y = 1000 }", "view = { w = 640, h = 360 }"), 1, 0);
    net_join(sim, &(tbx_client_options){.name = "first"}, (tbx_network_conditions){0});
    net_settle(sim);
    peer *second = net_join(sim, &(tbx_client_options){.name = "second"}, (tbx_network_conditions){0});
    peer *watcher = net_join(sim, &(tbx_client_options){.spectate = true}, (tbx_network_conditions){0.1});
    net_settle(sim);
    assert_true(drawn_entity(watcher, "first") && !drawn_entity(watcher, "second"));
    tbx_client_follow(watcher->client, drawn_player(second)->id);
    check_until(sim, !drawn_entity(watcher, "first") && drawn_entity(watcher, "second"), 1);
    net_close(sim);
}

TEST(the_list_gives_open_matches_with_their_players_and_state) {
    net *sim = net_open(TREASURE("players = { min = 2, max = 2 }"), 1, 0);
    for (int index = 0; index < 4; index++, net_run(sim, 0.2))
        net_join(sim, &(tbx_client_options){.create = index == 3}, (tbx_network_conditions){0});
    peer *asker = net_join(sim, &(tbx_client_options){.list = true}, bad_network);
    check_until(sim, is(asker, TBX_CLOSED), 3);
    assert_string_equal(tbx_client_reason_code(asker->client), "listed");
    const tbx_listing *open = tbx_client_listing(asker->client, 0),
                      *full = tbx_client_listing(asker->client, 1);
    assert_true(open->players == 1 && open->max_players == 2 && open->state == TBX_STATE_LOBBY);
    assert_true(full->players == 2 && full->state == TBX_STATE_PLAYING);
    assert_string_equal(full->code, net_room(sim)->code);
    assert_null(tbx_client_listing(asker->client, 2)); // the private one
    net_close(sim);
}

TEST(a_lobby_can_wait_for_everyone_to_be_ready_before_each_round) {
    net *sim = net_open("return { world = { w = 99, h = 99 }, kinds = { player = { w = 9, h = 9 } }, players "
                        "= { ready = true },\n"
                        "  round = { countdown = 0, time_limit = 1, restart = 0 } }",
                        1, 0);
    peer *first = net_join(sim, &(tbx_client_options){.name = "first"}, (tbx_network_conditions){0.1}),
         *second = net_join(sim, NULL, (tbx_network_conditions){0.1});
    for (int round = 1; round <= 2; round++) {
        net_run(sim, 2);
        assert_true(tbx_client_ready(first->client, true));
        net_run(sim, 2);
        assert_true(drawn_entity(second, "first")->ready && !drawn_player(second)->ready);
        assert_int_equal(tbx_client_match(first->client)->state, TBX_STATE_LOBBY);
        assert_int_equal(tbx_client_match(first->client)->round, round);
        tbx_client_ready(second->client, true);
        check_until(sim, tbx_client_match(first->client)->state == TBX_STATE_PLAYING, 1);
    }
    net_close(sim);
}

TEST(a_new_level_replaces_the_walls_with_no_frame_between) {
    scratch_write(
        "game/a.json",
        "{\"orientation\":\"orthogonal\",\"width\":2,\"height\":1,\"tilewidth\":50,\"tileheight\":50,"
        "\"tilesets\":[{\"firstgid\":1}],\"layers\":[{\"type\":\"tilelayer\",\"name\":\"walls\",\"width\":2,"
        "\"height\":1,\"data\":[1,0]}]}");
    scratch_write(
        "game/b.json",
        "{\"orientation\":\"orthogonal\",\"width\":2,\"height\":1,\"tilewidth\":50,\"tileheight\":50,"
        "\"tilesets\":[{\"firstgid\":1}],\"layers\":[{\"type\":\"tilelayer\",\"name\":\"walls\",\"width\":2,"
        "\"height\":1,\"data\":[0,1]}]}");
    net *sim = net_open("return { levels = { 'a.json', 'b.json' }, kinds = { player = { w = 9, h = 9, "
                        "control = 'top_down', speed = 99 } },\n"
                        "  round = { countdown = 1, time_limit = 3, restart = 0.5 } }",
                        1, 0);
    peer *player = net_join(sim, NULL, bad_network);
    player->before_frame = roam;
    net_settle(sim);
    for (double until = sim->now + 20; sim->now < until; net_run(sim, 0.01)) {
        bool on_first = strcmp(tbx_client_match(player->client)->level, "a.json") == 0;
        check(sim, is(player, TBX_CONNECTED) && tbx_client_wall(player->client, 0)->x == (on_first ? 0 : 50));
        check(sim, (drawn_player(player)->server_x >= 50) == on_first);
    }
    assert_true(tbx_client_match(player->client)->round >= 5);
    net_close(sim);
}

static void refuse_two_openings(net *sim) {
    size_t *rooms = sim->context;
    check(sim, sim->server->rooms.count <= *rooms + 1);
    *rooms = sim->server->rooms.count;
}

TEST(a_rush_of_slow_joins_is_spread_over_ticks_and_none_is_lost) {
    enum { RUSH = 12 };
    net *sim = net_open(TREASURE(""), 1, 0);
    sim->opening_ns = 20000000;
    sim->context = &(size_t){0};
    sim->after_tick = refuse_two_openings;
    peer *rush[RUSH];
    for (size_t index = 0; index < RUSH; index++)
        rush[index] = net_join(sim, &(tbx_client_options){.create = true}, (tbx_network_conditions){0});
    check_until(sim, sim->server->joins.waiting.count > RUSH / 2, 1);
    tbx_disconnect(sim->server, sim->server->joins.waiting.items[RUSH / 2], "left", "gave up");
    net_run(sim, 2);
    size_t connected = 0;
    for (size_t index = 0; index < RUSH; index++) connected += is(rush[index], TBX_CONNECTED);
    assert_int_equal(connected, RUSH - 1);
    assert_int_equal(sim->server->rooms.count, RUSH - 1);
    net_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_five_second_partition_resumes_as_the_same_player),
        cmocka_unit_test(a_partition_longer_than_the_servers_time_out_resumes_within_the_grace),
        cmocka_unit_test(a_changed_port_resumes_as_the_same_player),
        cmocka_unit_test(past_the_grace_the_player_goes_and_the_client_says_why),
        cmocka_unit_test(a_seat_that_is_away_is_not_given_to_another),
        cmocka_unit_test(a_client_back_after_its_match_has_gone_is_told_so),
        cmocka_unit_test(a_spectator_sees_the_match_and_takes_no_part),
        cmocka_unit_test(a_spectator_of_a_game_with_a_view_sees_what_the_player_it_follows_does),
        cmocka_unit_test(the_list_gives_open_matches_with_their_players_and_state),
        cmocka_unit_test(a_lobby_can_wait_for_everyone_to_be_ready_before_each_round),
        cmocka_unit_test(a_new_level_replaces_the_walls_with_no_frame_between),
        cmocka_unit_test(a_rush_of_slow_joins_is_spread_over_ticks_and_none_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
