// What snapshots carry: the server's world, whatever the network does, in few bytes.
#include "games.h"
#include "truth.h"

#include <string.h>

static void hold_to_truth(peer *self) {
    const char *difference = self->client->streaming ? truth_difference(self) : NULL;
    if (difference) net_fail(self->net, difference, __FILE__, __LINE__);
}

// On a link that is known to be very bad, each change is in every snapshot until it is acknowledged.
static void hold_to_truth_with_all_repeats(peer *self) {
    TBX_EACH (tbx_room *, room, &self->net->server->rooms)
        TBX_EACH (tbx_seat *, seat, &(*room)->seats)
            if (strcmp((*seat)->name, "lossy") == 0)
                (*seat)->snapshots.acks.loss = (tbx_loss_estimate){256, 128};
    hold_to_truth(self);
}

TEST(a_snapshot_decoded_after_any_loss_duplication_or_reordering_equals_the_servers) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        net *sim = net_open(seed % 3 ? BUSY_GAME("") : BUSY_GAME("snapshot_rate = 20"), seed, 0);
        truth_start(sim);
        for (int index = 0; index < 3; index++) {
            peer *player =
                net_join(sim, &(tbx_client_options){.name = "lossy"},
                         (tbx_network_conditions){0.04 * (double)seed, 0.05, 0.15 * index, 3, 0.2, 0.3});
            player->before_frame = roam;
            player->after_frame = hold_to_truth_with_all_repeats;
        }
        net_run(sim, 20);
        TBX_EACH (peer *, player, &sim->peers)
            check(sim, stats_of(*player)->snapshots > 100 && stats_of(*player)->snapshots_missed > 0);
        truth_stop(sim);
        net_close(sim);
    }
}

static double bytes_a_snapshot(const char *game, double move) {
    net *sim = net_open(game, 1, 1000);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
    tbx_client_move(player->client, move, 0);
    net_settle(sim);
    net_run(sim, 4); // until sequence numbers are as long as they get
    tbx_stats before = *stats_of(player);
    net_run(sim, 3);
    double bytes = (double)(stats_of(player)->bytes_received - before.bytes_received) /
                   (double)(stats_of(player)->snapshots - before.snapshots);
    net_close(sim);
    return bytes;
}

TEST(an_entity_that_keeps_its_velocity_or_its_path_costs_no_bytes) {
    double empty = bytes_a_snapshot(FIELD("", "", ""), 0);
    assert_true(empty <= 9);
    assert_near(bytes_a_snapshot(
                    FIELD("rock = { w = 9, h = 9, vx = 77, vy = -141.4 }, lift = { w = 9, h = 9, solid = "
                          "true, speed = 33 }",
                          "{ kind = 'rock', x = 5, y = 3900 }, { kind = 'lift', x = 5, y = 5, vx = 13.7 },"
                          "{ kind = 'lift', path = { { 0, 50 }, { 31, 97 } } }",
                          ""),
                    1),
                empty, 0);
}

#define HOARD(count, settings)                                                                               \
    "local objects = { { kind = 'spawn', x = 0, y = 0 } }\n"                                                 \
    "for i = 1, " #count " do objects[i + 1] = { kind = i % 50 == 0 and 'bee' or 'coin', name = 'n' .. i,\n" \
    "  x = 100 + i % 100 * 39, y = 100 + i // 100 * 39 } end\n"                                              \
    "return { world = { w = 4096, h = 4096 }, objects = objects, round = { countdown = 0 },\n"               \
    "  kinds = { player = { w = 20, h = 20, control = 'top_down', speed = 200 }, coin = { w = 8, h = 8, "    \
    "pickup = 1 },\n"                                                                                        \
    "    bee = { w = 8, h = 8, vx = 50, vy = 30, on_edge = 'bounce' } }, " settings " }"

TEST(a_world_of_many_datagrams_arrives_whole_and_none_is_fragmented) {
    net *sim = net_open(HOARD(5000, ""), 1, 0);
    truth_start(sim);
    peer *player = net_join(sim, NULL, bad_network);
    check_until(sim, tbx_client_entity(player->client, 5000) && !truth_difference(player), 4);
    assert_in_range(player->largest_packet, TBX_MAX_PACKET - 200, TBX_MAX_PACKET);
    truth_stop(sim);
    net_close(sim);
}

TEST(under_a_byte_budget_what_is_near_comes_first_and_all_comes_in_the_end) {
    net *sim = net_open(HOARD(1000, "bandwidth = 4000"), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    check_until(sim, drawn_entity(player, "n101") != NULL, 0.6);
    assert_null(drawn_entity(player, "n99"));
    int64_t bytes = stats_of(player)->bytes_received;
    double start = sim->now;
    check_until(sim, tbx_client_entity(player->client, 1000) != NULL, 12);
    assert_true((double)(stats_of(player)->bytes_received - bytes) <=
                4000 * (sim->now - start) + TBX_MAX_PACKET);
    net_close(sim);
}

TEST(nothing_starves_when_more_changes_than_the_budget_can_carry) {
    net *sim = net_open(
        "local objects = { { kind = 'spawn', x = 0, y = 0 } }\n"
        "for i = 1, 200 do objects[i + 1] = { kind = 'ball', x = i * 19, y = 0 } end\n"
        "return { world = { w = 4000, h = 900 }, objects = objects, bandwidth = 3000, round = { countdown = "
        "0 },\n"
        "  kinds = { player = { w = 9, h = 9, control = 'platformer', gravity = 900, on_edge = 'bounce' },\n"
        "    ball = { w = 8, h = 8, gravity = 500, on_edge = 'bounce' } },\n"
        "  on = { tick = function(match) if match.tick % 30 == 0 then match:send('beat') end end } }",
        1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_run(sim, 60);
    const tbx_client_world *world = &player->client->world;
    size_t balls = 0;
    TBX_EACH (tbx_remote_entity *, remote, &world->entities) {
        if (!*remote || *remote == world->own) continue;
        balls++;
        check(sim, world->tick - (*remote)->record.motion.tick < INT64_C(30) * 60);
    }
    assert_int_equal(balls, 200);
    assert_true(player->client->next_event >= 118);
    net_close(sim);
}

static void refuse_pickups(peer *self) {
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(self->client, index)); index++)
        check(self->net, event->type != TBX_EVENT_PICKUP);
}

TEST(a_client_is_told_nothing_of_what_is_out_of_view_or_invisible) {
    net *sim = net_open(
        FIELD("coin = { w = 8, h = 8, pickup = 1 }, thief = { w = 8, h = 8, vx = 100, detects = { 'coin' } }",
              "{ kind = 'coin', name = 'near', x = 1300, y = 1100 }, { kind = 'coin', name = 'far', x = "
              "1600, y = 1100 },"
              "{ kind = 'coin', name = 'hidden', x = 1000, y = 1100, visible = false },"
              "{ kind = 'thief', x = 3000, y = 0 }, { kind = 'coin', name = 'loot', x = 3100, y = 0 }",
              "view = { w = 640, h = 360 }"),
        1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    player->after_frame = refuse_pickups;
    net_settle(sim);
    assert_non_null(drawn_entity(player, "near"));
    assert_null(tbx_client_entity(player->client, 2));
    tbx_client_move(player->client, 1, 0);
    check_until(sim, drawn_entity(player, "far") != NULL, 1.5);
    check_until(sim, drawn_entity(player, "near") == NULL, 3);
    assert_null(drawn_entity(player, "hidden"));
    net_close(sim);
}

static void count_joins(peer *self) {
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(self->client, index)); index++)
        *(int *)self->context +=
            event->type == TBX_EVENT_JOIN && event->entity != tbx_client_match(self->client)->you;
}

TEST(with_a_view_only_those_who_join_nearby_are_announced) {
    net *sim =
        net_open(FIELD("", "{ kind = 'spawn', x = 9000, y = 1000 }", "view = { w = 640, h = 360 }"), 1, 0);
    int joins = 0;
    peer *first = net_join(sim, NULL, (tbx_network_conditions){0});
    first->context = &joins;
    first->after_frame = count_joins;
    for (int players = 1; players < 5; players++) {
        net_settle(sim);
        assert_int_equal(tbx_client_match(first->client)->players, players);
        assert_int_equal(joins, (players - 1) / 2); // they take the two spawn points in turn
        net_join(sim, NULL, (tbx_network_conditions){0});
    }
    net_close(sim);
}

typedef struct {
    double last;
    int64_t last_tick;
} counting;

static void count_events(peer *self) {
    counting *seen = self->context;
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(self->client, index)); index++) {
        if (event->type != TBX_EVENT_CUSTOM) continue;
        check(self->net,
              tbx_data_number(event->data, NULL, 0) == seen->last + 1 && event->tick >= seen->last_tick);
        *seen = (counting){seen->last + 1, event->tick};
    }
}

TEST(ticks_sequence_numbers_and_event_numbers_survive_wrapping) {
    const int64_t first_tick = (INT64_C(1) << 32) - 500;
    net *sim = net_open(ARENA("tick_rate = 240, data = { n = 0 },"
                              "on = { tick = function(match) match.data.n = match.data.n + 1 match:send('n', "
                              "match.data.n) end }"),
                        1, first_tick);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.04, 0, 0.02});
    counting seen = {0};
    player->context = &seen;
    player->before_frame = roam;
    player->after_frame = count_events;
    net_run(sim, 290);
    assert_true(seen.last > 66000 && player->client->ack > 66000 && seen.last_tick > first_tick + 66000);
    assert_true(stats_of(player)->corrections < 50);
    assert_int_equal(stats_of(player)->resumes, 0);
    truth_start(sim);
    net_run(sim, 0.5);
    assert_null(truth_difference(player));
    truth_stop(sim);
    net_close(sim);
}

TEST(a_burst_of_events_larger_than_many_packets_arrives_once_and_in_order) {
    net *sim = net_open(
        FIELD("", "", "on = { press = function(match) for n = 1, 3000 do match:send('n', n) end end }"), 1,
        0);
    peer *player = net_join(sim, NULL, bad_network);
    counting seen = {0};
    player->context = &seen;
    player->after_frame = count_events;
    net_settle(sim);
    tbx_client_button(player->client, "jump", true);
    check_until(sim, seen.last == 3000, 10);
    net_close(sim);
}

TEST(a_crowd_on_one_spawn_point_costs_no_contacts_that_nothing_reads) {
    net *sim = net_open(
        FIELD("spike = { w = 9, h = 9, damage = 1 }", "{ kind = 'spike', x = 1100, y = 1000 }", ""), 1, 0);
    for (int index = 0; index < 16; index++) net_join(sim, NULL, (tbx_network_conditions){0});
    net_settle(sim);
    assert_int_equal(net_room(sim)->match->world.contacts.list.count, 0);
    tbx_client_move(sim->peers.items[0]->client, 1, 0);
    check_until(sim, !drawn_player(sim->peers.items[0])->alive, 1);
    net_close(sim);
}

TEST(a_thousand_players_in_one_match_stay_under_8_kb_a_second_each) {
    skip_in_quick_tier();
    net *sim =
        net_open("local objects = {}\n"
                 "for i = 1, 800 do objects[i] = { kind = 'wall', x = math.random(8000), y = "
                 "math.random(8000), w = 100, h = 24 } end\n"
                 "for i = 801, 3000 do objects[i] = { kind = 'coin', x = math.random(8100), y = "
                 "math.random(8100) } end\n"
                 "return { world = { w = 8192, h = 8192 }, view = { w = 1280, h = 720 }, objects = objects,\n"
                 "  players = { max = 1000 }, round = { countdown = 0 },\n"
                 "  kinds = { player = { w = 24, h = 24, control = 'top_down', speed = 200 },\n"
                 "    coin = { w = 12, h = 12, pickup = 1, respawn = 1 } } }",
                 1, 0);
    for (int index = 0; index < 1000; index++)
        net_join(sim, NULL, index % 2 ? bad_network : (tbx_network_conditions){0.05})->before_frame = roam;
    net_settle(sim);
    int64_t *before = tbx_alloc(1000, sizeof *before), most = 0, total = 0;
    for (int index = 0; index < 1000; index++)
        before[index] = stats_of(sim->peers.items[index])->bytes_received;
    net_run(sim, 2);
    for (int index = 0; index < 1000; index++) {
        int64_t rate = (stats_of(sim->peers.items[index])->bytes_received - before[index]) / 2;
        most = tbx_max(most, rate);
        total += rate;
    }
    print_message("bytes a second a player: mean %lld, most %lld\n", (long long)total / 1000,
                  (long long)most);
    assert_int_equal(net_room(sim)->people, 1000);
    assert_in_range(most, 1000, 8000);
    free(before);
    net_close(sim);
}

// About a third of the default bandwidth.
#define CHATTER(count, settings)                                                      \
    FIELD("", "",                                                                     \
          "data = { n = 0 }, on = { tick = function(match) for _ = 1, " count " do\n" \
          "  match.data.n = match.data.n + 1 match:send(('n'):rep(32), match.data.n) end end }, " settings)

static void keeps_up_with_events(const char *game, tbx_network_conditions faults) {
    net *sim = net_open(game, 1, 0);
    peer *player = net_join(sim, NULL, faults);
    counting seen = {0};
    player->context = &seen;
    player->after_frame = count_events;
    net_run(sim, 10);
    check(sim, (double)(net_room(sim)->match->tick - seen.last_tick) < sim->tick_rate);
    net_close(sim);
}

TEST(events_within_the_bandwidth_keep_up_however_long_the_round_trip) {
    keeps_up_with_events(CHATTER("28", ""), (tbx_network_conditions){0.3});
    keeps_up_with_events(CHATTER("28", ""), bad_network);
    keeps_up_with_events(CHATTER("7", "tick_rate = 240"), bad_network);
    keeps_up_with_events(CHATTER("1", "bandwidth = 9000"), bad_network);
}

// In these games, every entity's shared value is the tick.
static void is_fresh(const peer *self, tbx_data shared) {
    check(self->net, tbx_data_number(shared, "tick", 0) > (double)net_room(self->net)->match->tick - 60);
}

TEST(nothing_starves_when_a_snapshot_has_the_bytes_but_not_the_packets) {
    net *sim = net_open(
        FIELD("sign = { w = 9, h = 9 }", "",
              "snapshot_rate = 10, on = { tick = function(match) local signs = match:all('sign')\n"
              "  if #signs < 90 then match:spawn('sign', { x = 0, y = 0 }).shared.text = ('x'):rep(230) end\n"
              "  if match.tick % 6 == 0 then for _, sign in ipairs(signs) do sign.shared.tick = match.tick "
              "end end end }"),
        1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_run(sim, 4);
    for (size_t index = 1; index <= 90; index++)
        is_fresh(player, tbx_client_entity(player->client, index)->shared);
    net_close(sim);
}

TEST(the_largest_own_player_crowds_out_no_entry_and_no_event) {
    net *sim = net_open(
        "local fields = { speed = 6e4, jump = 6e4, dash = 6e4, max_fall = 6e4, acceleration = 1e6, w = 5e3,\n"
        "  h = 5e3, friction = 1e6, gravity = 1e6, coyote = 60, jump_buffer = 60, dash_time = 60,\n"
        "  dash_cooldown = 3e3, air_jumps = 1e6, priority = 1e9, max_health = 1e9, color = '#ffffff',\n"
        "  damage = 1e9, harmless = true, jump_cut = 1, facing = 'move', on_edge = 'wrap', predict = true }\n"
        "return { world = { w = 2e5, h = 2e5 }, objects = { { kind = 'spawn', x = 1e5, y = 1e5 } },\n"
        "  round = { countdown = 0, scoring = 'shared' },\n"
        "  kinds = { player = { w = 9, h = 9, control = 'platformer' } },\n"
        "  on = { tick = function(match)\n"
        "    for _, p in ipairs(match.players) do\n"
        "      for field, value in pairs(fields) do p[field] = value end\n"
        "      p.name = ('x'):rep(31) .. match.tick % 2\n"
        "      p.shared.text, p.shared.tick = ('x'):rep(235), match.tick p:award(1) end\n"
        "    match.shared.text, match.shared.tick = ('x'):rep(490), match.tick\n"
        "    if match.tick % 9 == 0 then match:send(('x'):rep(32), ('x'):rep(505)) end end } }",
        1, 0);
    for (int index = 0; index < 2; index++)
        net_join(sim, NULL, (tbx_network_conditions){0.05})->before_frame = roam;
    net_run(sim, 4);
    peer *player = sim->peers.items[0];
    is_fresh(player, tbx_client_match(player->client)->shared);
    for (size_t index = 0; index < 2; index++)
        is_fresh(player, tbx_client_entity(player->client, index)->shared);
    assert_true(tbx_event_queue_waiting(&seat_of(player)->snapshots.events) < 5);
    net_close(sim);
}

// Rules change anything about anything, through short rounds.
#define MEDDLER(settings)                                                                                    \
    "local kinds = { 'rock', 'door', 'ball', 'log' }\n"                                                      \
    "local changes = {\n"                                                                                    \
    "  function(e) if not e.is_player then e.kind = kinds[math.random(4)] end end,\n"                        \
    "  function(e) e.name = 'n' .. math.random(3) end, function(e) e.solid = not e.solid end,\n"             \
    "  function(e) e.visible = not e.visible end, function(e) e.predict = not e.predict end,\n"              \
    "  function(e) e:teleport(math.random(800), math.random(500)) end, function(e) e:move(5, 5) end,\n"      \
    "  function(e) e:hurt(1) end, function(e) e.shared.v = math.random(2) == 1 or nil end }\n"               \
    "return { world = { w = 900, h = 600 }, objects = { { kind = 'spawn', x = 100, y = 100 } },\n"           \
    "  round = { countdown = 0.2, restart = 0.2, time_limit = 3 },\n"                                        \
    "  kinds = { player = { w = 20, h = 20, control = 'top_down', speed = 200, respawn = 0.3, dash = 900,\n" \
    "      on_edge = 'wrap' }, rock = { w = 9, h = 9, vx = 70, on_edge = 'wrap' },\n"                        \
    "    door = { w = 30, h = 9, solid = true, vy = 40, on_edge = 'bounce' },\n"                             \
    "    ball = { w = 9, h = 9, gravity = 300, predict = true, respawn = 0.1 },\n"                           \
    "    log = { w = 50, h = 50, carries = true, vx = 30, on_edge = 'wrap' } },\n"                           \
    "  on = { tick = function(match)\n"                                                                      \
    "    local kind = kinds[math.random(5)] or 'player'\n"                                                   \
    "    local all = match:all(kind)\n"                                                                      \
    "    if #all > 1 then changes[math.random(#changes)](all[math.random(#all)])\n"                          \
    "    elseif kind ~= 'player' then match:spawn(kind, { x = math.random(800), y = 99 }) end\n"             \
    "  end }, " settings " }"

TEST(clients_follow_every_change_that_rules_make_through_pauses_and_rounds) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        net *sim = net_open(seed % 2 ? MEDDLER("") : MEDDLER("snapshot_rate = 12"), seed, 0);
        truth_start(sim);
        for (int index = 0; index < 2; index++) {
            peer *player = net_join(sim, &(tbx_client_options){.name = index ? "lossy" : "clean"},
                                    index ? bad_network : (tbx_network_conditions){0.05});
            player->before_frame = roam;
            player->after_frame = index ? hold_to_truth_with_all_repeats : hold_to_truth;
        }
        sim->reliable = seed % 3 == 1;
        peer *recovering = net_join(sim, NULL, bad_network);
        for (int second = 0; second < 10; second++) {
            tbx_client_pause(sim->peers.items[0]->client, second % 3 == 2);
            *recovering->faults = second % 2 ? (tbx_network_conditions){0.15} : bad_network;
            net_run(sim, 1);
            if (second % 2) hold_to_truth(recovering);
        }
        check(sim, net_room(sim)->match->round.number > 1);
        truth_stop(sim);
        net_close(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_decoded_after_any_loss_duplication_or_reordering_equals_the_servers),
        cmocka_unit_test(an_entity_that_keeps_its_velocity_or_its_path_costs_no_bytes),
        cmocka_unit_test(a_world_of_many_datagrams_arrives_whole_and_none_is_fragmented),
        cmocka_unit_test(under_a_byte_budget_what_is_near_comes_first_and_all_comes_in_the_end),
        cmocka_unit_test(nothing_starves_when_more_changes_than_the_budget_can_carry),
        cmocka_unit_test(a_client_is_told_nothing_of_what_is_out_of_view_or_invisible),
        cmocka_unit_test(with_a_view_only_those_who_join_nearby_are_announced),
        cmocka_unit_test(ticks_sequence_numbers_and_event_numbers_survive_wrapping),
        cmocka_unit_test(a_burst_of_events_larger_than_many_packets_arrives_once_and_in_order),
        cmocka_unit_test(a_crowd_on_one_spawn_point_costs_no_contacts_that_nothing_reads),
        cmocka_unit_test(a_thousand_players_in_one_match_stay_under_8_kb_a_second_each),
        cmocka_unit_test(events_within_the_bandwidth_keep_up_however_long_the_round_trip),
        cmocka_unit_test(nothing_starves_when_a_snapshot_has_the_bytes_but_not_the_packets),
        cmocka_unit_test(the_largest_own_player_crowds_out_no_entry_and_no_event),
        cmocka_unit_test(clients_follow_every_change_that_rules_make_through_pauses_and_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
