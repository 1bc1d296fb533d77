// What `tickbox simulate` cannot show of the rules: raw bytes from clients, and what snapshots will read.
#include "match/hash.h"
#include "rules/rules.h"
#include "support/scratch.h"
#include "support/test.h"
#include "wire/control.h"

#include <stdio.h>

typedef struct {
    tbx_game game;
    tbx_match *match;
    tbx_player *player;
} fixture;

static void start_as(fixture *with, int simulation, const char *rules) {
    char source[1024];
    tbx_error error;
    snprintf(source, sizeof source,
             "return { world = { w = 99, h = 99 }, kinds = { player = { w = 8, h = 8 } }, on = { %s } }",
             rules);
    scratch_write("game.lua", source);
    assert_true(tbx_game_load(scratch_folder(), &with->game, &error));
    with->match = tbx_match_start(&with->game, &(tbx_match_options){.simulation = simulation});
    with->player = tbx_match_join(with->match, &(tbx_joiner){"a"});
    tbx_match_skip_to_playing(with->match);
}

static void start(fixture *with, const char *rules) {
    start_as(with, TBX_SIMULATION_VERSION, rules);
}

static void finish(fixture *with) {
    assert_string_equal(with->match->failure ? with->match->failure->text : "", "");
    tbx_match_free(with->match);
    tbx_game_free(&with->game);
}

static tbx_entity after_message(fixture *with, const char *name) {
    tbx_match_message(with->match, with->player, tbx_span_of(name), (tbx_span){0});
    return *tbx_player_entity(with->match, with->player);
}

TEST(a_game_without_rules_has_no_lua_state) {
    const char *const without[] = {"", "enter = {}"};
    for (size_t index = 0; index < TBX_COUNT(without); index++) {
        fixture with;
        start(&with, without[index]);
        assert_null(with.match->rules);
        finish(&with);
    }
}

TEST(matches_of_one_game_share_no_globals) {
    fixture with;
    start(&with, "join = function(match) joins = (joins or 0) + 1 match.score = joins end");
    tbx_match *second = tbx_match_start(&with.game, &(tbx_match_options){0});
    tbx_match_join(second, &(tbx_joiner){"b"});
    tbx_match_join(with.match, &(tbx_joiner){"c"});
    assert_int_equal(second->round.score, 1);
    assert_int_equal(with.match->round.score, 2);
    tbx_match_free(second);
    finish(&with);
}

TEST(only_a_teleport_stops_clients_from_gliding) {
    fixture with;
    start(&with,
          "message = function(_, event) local it = event.player"
          " if event.name == 'glide' then it.x, it.y = 5, 6 it:move(1, 1) else it:teleport(50, 50) end end");
    uint32_t warps = tbx_player_entity(with.match, with.player)->teleports;
    assert_int_equal(after_message(&with, "glide").teleports, warps);
    assert_int_equal(after_message(&with, "jump").teleports, warps + 1);
    finish(&with);
}

TEST(setting_what_is_already_so_sends_clients_nothing) {
    fixture with;
    start(&with, "message = function(_, event) local it = event.player"
                 " it.speed, it.name, it.shared.word = #event.name, event.name, event.name end");
    uint32_t revision = after_message(&with, "one").revision;
    assert_int_equal(after_message(&with, "one").revision, revision);
    assert_int_equal(after_message(&with, "three").revision, revision + 3);
    finish(&with);
}

TEST(time_in_the_rules_adds_up_and_is_no_part_of_the_hash) {
    fixture with;
    start(&with, "message = function() for _ = 1, 10000 do end end");
    uint64_t hash = tbx_match_hash(with.match);
    for (int turn = 0; turn < 10; turn++) {
        int64_t before_ns = with.match->rules_ns;
        after_message(&with, "work");
        assert_true(with.match->rules_ns > before_ns);
    }
    assert_int_equal(tbx_match_hash(with.match), hash);
    finish(&with);
}

TEST(version_1_rounds_a_timers_interval_to_whole_ticks) {
    for (int version = 1; version <= 2; version++) {
        fixture with;
        start_as(&with, version,
                 "enter = { playing = function(match)"
                 " match:every(0.125, function() match.score = match.score + 1 end) end }");
        for (int tick = 0; tick < 600; tick++) tbx_match_tick(with.match);
        assert_int_equal(with.match->round.score, version == 1 ? 75 : 80);
        finish(&with);
    }
}

TEST(version_1_starts_play_with_a_ticks_budget) {
    fixture with;
    start_as(&with, 1, "enter = { playing = function() for _ = 1, 2000000 do end end }");
    assert_non_null(with.match->failure);
    assert_contains(with.match->failure->text, "work budget of 1000000 ");
    tbx_match_free(with.match);
    tbx_game_free(&with.game);
}

// Mostly headers of small containers and short values, because uniform noise usually parses as one integer.
static uint8_t likely_byte(tbx_random *random) {
    static const uint8_t heads[] = {0x81, 0x83, 0x91, 0x94, 0x9f, 0xa1, 0xa2,
                                    0xc0, 0xc3, 0xca, 0xcb, 0x7f, 0xff};
    uint64_t pick = tbx_random_next(random);
    return pick % 8 ? heads[pick / 8 % sizeof heads] : (uint8_t)(pick >> 8);
}

TEST(no_bytes_from_a_client_raise_an_error_even_when_sent_on) {
    fixture with;
    start(&with, "join = function(match, event) match:send('options', event.player.options) end,"
                 "message = function(match, event) match:send('data', event.data) end");
    tbx_random random = {1};
    for (int turn = 0; turn < 2000; turn++) {
        uint8_t bytes[TBX_MAX_CLIENT_DATA];
        for (size_t index = 0; index < sizeof bytes; index++) bytes[index] = likely_byte(&random);
        tbx_span sent = {bytes, (size_t)tbx_random_between(&random, 0, sizeof bytes)};
        tbx_match_message(with.match, with.player, tbx_span_of("m"), sent);
        tbx_match_leave(with.match, tbx_match_join(with.match, &(tbx_joiner){"b", sent}));
    }
    size_t sent_on = 0;
    TBX_EACH (tbx_event, event, &with.match->events.list) sent_on += event->type == TBX_ON_CUSTOM;
    finish(&with);
    assert_int_equal(sent_on, 4001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_without_rules_has_no_lua_state),
        cmocka_unit_test(matches_of_one_game_share_no_globals),
        cmocka_unit_test(only_a_teleport_stops_clients_from_gliding),
        cmocka_unit_test(setting_what_is_already_so_sends_clients_nothing),
        cmocka_unit_test(time_in_the_rules_adds_up_and_is_no_part_of_the_hash),
        cmocka_unit_test(version_1_rounds_a_timers_interval_to_whole_ticks),
        cmocka_unit_test(version_1_starts_play_with_a_ticks_budget),
        cmocka_unit_test(no_bytes_from_a_client_raise_an_error_even_when_sent_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
