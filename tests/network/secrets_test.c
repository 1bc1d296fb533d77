// What each client is sent, read from its raw traffic: private values, hidden entities, walls and the roster.
#include "games.h"
#include "net.h"

#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

static const tbx_network_conditions NEAR = {0.02};

// All that the server has sent to one client.
typedef struct {
    tbx_bytes bytes;
    tbx_indices ids; // of each entity that an entry introduced, or that an event named
} traffic;

static void read_snapshot(traffic *sent, tbx_span message) {
    tbx_snapshot snapshot;
    assert_true(tbx_read_snapshot(message, &snapshot));
    for (tbx_reader entries = tbx_reader_of(snapshot.entries); entries.rest.size > 0;) {
        int64_t handle = tbx_read_int(&entries, 0, TBX_MAX_ENTITIES);
        uint32_t mask = (uint32_t)tbx_read_int(&entries, 0, UINT32_MAX);
        tbx_record record = {0};
        tbx_identity identity;
        tbx_read_groups(&entries, mask, &record, 0);
        assert_false(entries.failed);
        if (handle && tbx_read_identity(record.identity, &identity))
            TBX_PUSH(&sent->ids, (uint32_t)identity.id);
    }
    for (tbx_reader events = tbx_reader_of(snapshot.events); events.rest.size > 0;) {
        tbx_wire_event event;
        tbx_read_event(&events, &event);
        if (event.type == TBX_ON_STATE || event.type == TBX_ON_JOIN) continue;
        TBX_PUSH(&sent->ids, (uint32_t)event.entity);
        TBX_PUSH(&sent->ids, (uint32_t)event.other);
    }
}

static void keep(peer *self, tbx_channel channel, tbx_span message) {
    traffic *sent = self->context;
    tbx_bytes_append(&sent->bytes, message.data, message.size);
    if (channel == TBX_CHANNEL_STREAM) read_snapshot(sent, message);
}

static peer *join_tapped(net *sim, tbx_client_options options, tbx_network_conditions faults) {
    peer *client = net_join(sim, &options, faults);
    client->context = tbx_alloc(1, sizeof(traffic));
    client->on_sent = keep;
    check_until(sim, tbx_client_status(client->client) == TBX_CONNECTED, 10);
    return client;
}

static void close_tapped(net *sim) {
    TBX_EACH (peer *, each, &sim->peers) {
        traffic *sent = (*each)->context;
        (*each)->on_sent = NULL;
        free(sent->bytes.items);
        free(sent->ids.items);
        free(sent);
    }
    net_close(sim);
}

static bool was_sent(const peer *client, const char *text) {
    const tbx_bytes *bytes = &((traffic *)client->context)->bytes;
    for (size_t at = 0; at + strlen(text) <= bytes->count; at++)
        if (memcmp(bytes->items + at, text, strlen(text)) == 0) return true;
    return false;
}

static bool was_told_of(const peer *client, const char *name) {
    TBX_EACH (uint32_t, id, &((traffic *)client->context)->ids)
        if (*id == true_entity(client->net, name)->id) return true;
    return false;
}

static void order(peer *client, const char *name) {
    assert_true(tbx_client_send(client->client, name, (tbx_data){0}));
    net_run(client->net, 2);
}

static const tbx_player_info *listed(peer *client, const char *name) {
    const tbx_player_info *player;
    for (size_t index = 0; (player = tbx_client_player(client->client, index)); index++)
        if (strcmp(player->name, name) == 0) return player;
    return NULL;
}

TEST(private_values_reach_their_player_alone) {
    // clang-format off
    net *sim = net_open(FIELD("", "", LUA(on = {
        join = function(match, event) event.player.private = { word = "secret of " .. event.player.name, bag = {} } end,
        tick = function(match)
            for _, player in ipairs(match.players) do player.private.bag[1] = string.rep("x", 600) .. match.tick end
            match.shared.large = string.rep("y", 480) .. match.tick
        end,
        message = function(match, event) event.player.private.word = nil end })), 1, 0);
    // clang-format on
    peer *ann = join_tapped(sim, (tbx_client_options){.name = "Ann"}, bad_network),
         *bob = join_tapped(sim, (tbx_client_options){.name = "Bob"}, NEAR),
         *spectator = join_tapped(sim, (tbx_client_options){.spectate = true}, NEAR);
    net_settle(sim);
    char word[32];
    assert_string_equal(
        tbx_data_text(tbx_client_match(ann->client)->private_values, "word", word, sizeof word),
        "secret of Ann");
    check(sim, tbx_client_match(ann->client)->private_values.size > 600 &&
                   tbx_client_match(ann->client)->shared.size > 480);
    check(sim, !was_sent(ann, "secret of Bob") && !was_sent(bob, "secret of Ann") &&
                   !was_sent(spectator, "secret of"));

    net_change_port(bob);
    check_until(sim, stats_of(bob)->resumes == 1 && tbx_client_match(bob->client)->private_values.size > 0,
                5);
    order(bob, "forget");
    assert_null(tbx_data_text(tbx_client_match(bob->client)->private_values, "word", word, sizeof word));
    check(sim, ann->largest_packet <= TBX_MAX_PACKET);
    close_tapped(sim);
}

// clang-format off
#define GHOSTS(settings) FIELD("mine = { w = 8, h = 8 }", "", settings "teams = { 'living', 'ghosts' }," LUA(on = {      \
    join = function(match, event)                                                                            \
        local player = event.player                                                                          \
        player.team, player.max_health, player.invulnerable = "living", 1000000, 0                           \
        if player.name:find("Ghost") then                                                                    \
            player.team, player.visible_to, player.shared.mark = "ghosts", { "ghosts" }, "ectoplasm"         \
            match:spawn("mine", { x = 1050, y = 1000, name = "mine of " .. player.name, visible_to = player }) \
        end                                                                                                  \
    end,                                                                                                     \
    tick = function(match)                                                                                   \
        for _, player in ipairs(match.players) do                                                            \
            if player.visible_to and match.tick % 20 == 0 then                                               \
                match:send_near(player, "wail") match.players[1]:hurt(1, player) player:hurt(1, match.players[1]) \
                player:award(1)                                                                              \
            end                                                                                              \
        end                                                                                                  \
    end,                                                                                                     \
    message = function(match, event)                                                                         \
        if event.name == "die" then event.player.team = "ghosts" else event.player.visible_to = nil end      \
    end }))
// clang-format on

TEST(a_hidden_entity_and_its_events_reach_only_its_audience) {
    const char *games[] = {GHOSTS(""), GHOSTS("view = { w = 4000, h = 4000 },")};
    for (size_t game = 0; game < TBX_COUNT(games); game++) {
        net *sim = net_open(games[game], game, 0);
        peer *ann = join_tapped(sim, (tbx_client_options){.name = "Ann"}, bad_network),
             *spectator = join_tapped(sim, (tbx_client_options){.spectate = true}, NEAR),
             *first = join_tapped(sim, (tbx_client_options){.name = "Ghost 1"}, NEAR),
             *second = join_tapped(sim, (tbx_client_options){.name = "Ghost 2"}, bad_network);
        first->before_frame = second->before_frame = roam;
        tbx_client_follow(spectator->client, true_player(first)->id);
        net_run(sim, 3);
        peer *outsiders[] = {ann, spectator};
        for (peer **blind = outsiders; blind < outsiders + TBX_COUNT(outsiders); blind++) {
            check(sim,
                  !was_sent(*blind, "Ghost") && !was_sent(*blind, "ectoplasm") && !was_sent(*blind, "wail"));
            check(sim, !was_told_of(*blind, "Ghost 1") && was_told_of(*blind, "Ann"));
        }
        check(sim, drawn_entity(second, "Ghost 1") && was_sent(second, "wail") &&
                       drawn_player(ann)->health < 1000000);
        check(sim, drawn_entity(first, "mine of Ghost 1") && !was_told_of(second, "mine of Ghost 1"));

        order(first, "appear");
        check(sim, drawn_entity(ann, "Ghost 1") && drawn_entity(spectator, "Ghost 1") &&
                       !was_sent(ann, "Ghost 2"));
        order(ann, "die");
        check(sim, drawn_entity(ann, "Ghost 2") && !drawn_entity(spectator, "Ghost 2"));
        close_tapped(sim);
    }
}

TEST(an_entity_that_is_hidden_in_mid_match_goes_from_clients) {
    net *sim = net_open(
        FIELD(
            "box = { w = 8, h = 8, vx = 5 }", "{ kind = 'box', name = 'box', x = 900, y = 900 }",
            LUA(on = {message = function(match, event) match : find("box").visible_to = {event.player} end})),
        3, 0);
    peer *ann = net_join(sim, NULL, bad_network), *bob = net_join(sim, NULL, bad_network);
    net_settle(sim);
    check(sim, drawn_entity(ann, "box") && drawn_entity(bob, "box"));
    order(ann, "mine");
    check_until(sim, drawn_entity(ann, "box") && !drawn_entity(bob, "box"), 3);
    order(bob, "mine");
    check_until(sim, !drawn_entity(ann, "box") && drawn_entity(bob, "box"), 3);
    net_close(sim);
}

// Two rooms. The wall between them has a seam at the height of the players' centres.
// clang-format off
#define ROOMS(divider)                                                                                       \
    "return { world = { w = 600, h = 300 }, round = { countdown = 0 }, view = { line_of_sight = true },"     \
    " players = { spectators = 1 }, kinds = { player = { w = 20, h = 20, control = 'top_down', speed = 400 } }," \
    " objects = { { kind = 'spawn', x = 100, y = 140 }, { kind = 'spawn', x = 500, y = 140 }," divider " },"  \
    LUA(on = { tick = function(match)                                                                        \
        for _, player in ipairs(match.players) do match:send_near(player, "step of " .. player.name) end     \
    end, message = function(match) match:find("door").solid = false end } })
// clang-format on

TEST(nothing_behind_a_wall_is_sent) {
    const char *games[] = {ROOMS("{ kind = 'wall', x = 290, y = 0, w = 20, h = 150 }, { kind = 'wall', x = "
                                 "290, y = 150, w = 20, h = 150 }"),
                           ROOMS("{ kind = 'wall', x = 300, y = 0, w = 0, h = 300, visible = false }"),
                           ROOMS("{ kind = 'wall', polyline = { { 200, 0 }, { 400, 300 } } }"),
                           ROOMS("{ kind = 'wall', polygon = { { 200, 0 }, { 260, 0 }, { 400, "
                                 "300 }, { 330, 300 } } }"),
                           ROOMS("{ kind = 'wall', name = 'door', x = 290, y = 0, w = 20, h = 300 }")};
    for (size_t game = 0; game < TBX_COUNT(games); game++) {
        net *sim = net_open(games[game], game, 0);
        peer *ann = join_tapped(sim, (tbx_client_options){.name = "Ann"}, NEAR),
             *bob = join_tapped(sim, (tbx_client_options){.name = "Bob"}, NEAR),
             *spectator = join_tapped(sim, (tbx_client_options){.spectate = true}, NEAR),
             *cat = join_tapped(sim, (tbx_client_options){.name = "Cat"}, NEAR);
        net_settle(sim);
        ann->before_frame = bob->before_frame = cat->before_frame = roam;
        net_run(sim, 30);
        check(sim,
              !was_told_of(ann, "Bob") && !was_sent(ann, "step of Bob") && !was_told_of(spectator, "Bob"));
        check(sim, !was_told_of(bob, "Ann") && !was_told_of(bob, "Cat"));
        check(sim, drawn_entity(ann, "Cat") && drawn_entity(cat, "Ann") && was_sent(ann, "step of Cat"));
        if (game + 1 == TBX_COUNT(games)) {
            check(sim, drawn_entity(ann, "door") && drawn_entity(bob, "door"));
            order(ann, "open");
            check(sim, drawn_entity(ann, "Bob") && was_sent(bob, "step of Ann"));
        }
        close_tapped(sim);
    }
}

TEST(what_shows_past_an_edge_or_through_a_platform_is_sent) {
    static const struct {
        const char *game;
        bool is_seen;
    } cases[] = {{ROOMS("{ kind = 'wall', x = 480, y = 145, w = 20, h = 155 }"), true},
                 {ROOMS("{ kind = 'wall', x = 480, y = 135, w = 20, h = 165 }"), false},
                 {ROOMS("{ kind = 'wall', x = 290, y = 0, w = 20, h = 300, solid = 'top' }"), true},
                 {ROOMS("{ kind = 'wall', x = 280, y = 130, radius = 20 }"), false},
                 {ROOMS("{ kind = 'wall', x = 280, y = 149, radius = 20 }"), true}};
    for (size_t index = 0; index < TBX_COUNT(cases); index++) {
        net *sim = net_open(cases[index].game, 1, 0);
        peer *ann = join_tapped(sim, (tbx_client_options){.name = "Ann"}, NEAR);
        join_tapped(sim, (tbx_client_options){.name = "Bob"}, NEAR);
        net_settle(sim);
        assert_int_equal(was_told_of(ann, "Bob"), cases[index].is_seen);
        close_tapped(sim);
    }
}

TEST(a_player_has_a_view_of_its_own) {
    net *sim = net_open(FIELD("box = { w = 8, h = 8 }", "{ kind = 'box', name = 'far', x = 1500, y = 1000 }",
                              LUA(on = {message = function(match, event) event.player.view =
                                            event.name == "narrow" and {w = 200, h = 100} or nil end})),
                        1, 0);
    peer *ann = net_join(sim, NULL, bad_network), *bob = net_join(sim, NULL, NEAR);
    net_settle(sim);
    order(ann, "narrow");
    check_until(sim, !drawn_entity(ann, "far") && tbx_client_match(ann->client)->view_h == 100, 3);
    check(sim, drawn_entity(bob, "far") && tbx_client_match(bob->client)->view_w == 0);
    order(ann, "wide");
    check_until(sim, drawn_entity(ann, "far") && tbx_client_match(ann->client)->view_w == 0, 3);
    net_close(sim);
}

// clang-format off
#define SPREAD(settings) FIELD("", "", settings "view = { w = 100, h = 100 }," LUA(on = {                    \
    join = function(match, event) event.player:teleport(1000 * event.player.id, 1000) end,                   \
    message = function(match, event)                                                                         \
        if event.name == "win" then match:finish { event.player, match.players[2] } else event.player:award(7) end \
    end }))
// clang-format on

TEST(the_roster_lists_every_player_whatever_the_view) {
    enum { PLAYERS = 100 };
    net *sim = net_open(SPREAD("players = { max = 100, roster = true }, bandwidth = 4000,"), 1, 0);
    for (int index = 0; index < PLAYERS; index++) {
        char name[16];
        snprintf(name, sizeof name, "P%d", index);
        net_join(sim, &(tbx_client_options){.name = name}, index ? NEAR : bad_network);
    }
    net_settle(sim);
    peer *first = sim->peers.items[0], *last = sim->peers.items[PLAYERS - 1];
    order(last, "score");
    check_until(sim, tbx_client_player(first->client, PLAYERS - 1) && listed(first, "P99")->score == 7, 5);
    check(sim, !tbx_client_player(first->client, PLAYERS) && !tbx_client_entity(first->client, 1) &&
                   listed(first, "P0")->is_you);

    int64_t before = stats_of(last)->bytes_received;
    net_run(sim, 1);
    check(sim, stats_of(last)->bytes_received - before < (int64_t)60 * 12); // only empty snapshots
    tbx_client_leave(last->client);
    check_until(sim, !listed(first, "P99") && tbx_client_player(first->client, PLAYERS - 2), 3);
    net_close(sim);
}

TEST(several_winners_are_named_to_clients_that_cannot_see_them) {
    net *sim = net_open(SPREAD(""), 1, 0);
    peer *ann = join_tapped(sim, (tbx_client_options){.name = "Ann"}, NEAR),
         *bob = join_tapped(sim, (tbx_client_options){.name = "Bob"}, NEAR),
         *cat = join_tapped(sim, (tbx_client_options){.name = "Cat"}, NEAR);
    net_settle(sim);
    check(sim, !listed(ann, "Bob"));
    order(cat, "win");
    tbx_client_leave(bob->client);
    net_run(sim, 0.5);
    check(sim, listed(ann, "Bob")->won && listed(ann, "Cat")->won && !listed(ann, "Ann")->won);
    check_until(sim, tbx_client_match(ann->client)->round == 2, 10);
    net_run(sim, 0.5);
    check(sim, !listed(ann, "Bob") && !listed(cat, "Cat")->won);
    close_tapped(sim);
}

TEST(a_client_gets_and_runs_only_the_modules_that_its_controller_requires) {
    scratch_write("game/lib/pace.lua", "return { of = function(x) return x * require_factor end }");
    scratch_write("game/lib/factor.lua", "require_factor = 150");
    scratch_write("game/lib/answers.lua", "return 'the butler'");
    scratch_write("game/own.lua",
                  "local name = 'lib.' .. 'pace' require 'LIB.factor' local pace = require(name)\n"
                  "return function(self, input) self.vx = pace.of(input.move_x) end");
    net *sim =
        net_open("require 'lib.answers' return { world = { w = 100000, h = 600 }, round = { countdown = 0 },"
                 " kinds = { player = { w = 20, h = 20, controller = 'own.lua' } } }",
                 1, 0);
    peer *ann = join_tapped(sim, (tbx_client_options){0}, (tbx_network_conditions){0.1});
    net_settle(sim);
    int64_t before = stats_of(ann)->mispredictions;
    ann->before_frame = roam;
    net_run(sim, 10);
    assert_string_equal(tbx_client_controller_error(ann->client), "");
    check(sim, stats_of(ann)->mispredictions == before && ann->client->predictor.controllers);
    check(sim, was_sent(ann, "require_factor = 150") && !was_sent(ann, "butler"));
    close_tapped(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(private_values_reach_their_player_alone),
        cmocka_unit_test(a_hidden_entity_and_its_events_reach_only_its_audience),
        cmocka_unit_test(an_entity_that_is_hidden_in_mid_match_goes_from_clients),
        cmocka_unit_test(nothing_behind_a_wall_is_sent),
        cmocka_unit_test(what_shows_past_an_edge_or_through_a_platform_is_sent),
        cmocka_unit_test(a_player_has_a_view_of_its_own),
        cmocka_unit_test(the_roster_lists_every_player_whatever_the_view),
        cmocka_unit_test(several_winners_are_named_to_clients_that_cannot_see_them),
        cmocka_unit_test(a_client_gets_and_runs_only_the_modules_that_its_controller_requires),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
