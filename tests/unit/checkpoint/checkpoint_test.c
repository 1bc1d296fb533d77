// A match that is restored from its image, again and again, plays as one that was never stopped.
#include "base/random.h"
#include "checkpoint/file.h"
#include "checkpoint/match_image.h"
#include "match/hash.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

enum { TICKS = 1500, TICKS_A_RESTORE = 12, PEOPLE = 3 };

typedef struct {
    tbx_match *match;
    tbx_match_options options;
    tbx_bytes printed;
} twin;

static void note_print(void *printed, const char *line) {
    tbx_bytes_append(printed, line, strlen(line));
}

static tbx_game load(const char *folder) {
    tbx_game game;
    tbx_error error;
    if (!tbx_game_load(folder, &game, &error)) fail_msg("%s", error.text);
    return game;
}

static void start(twin *self, const tbx_game *game, uint64_t seed) {
    *self = (twin){.options = {seed, .print = note_print, .context = &self->printed}};
    self->match = tbx_match_start(game, &self->options);
    for (int index = 0; index < PEOPLE + 1 && index < game->settings.players.max; index++)
        tbx_match_join(self->match, &(tbx_joiner){"Ann", .is_bot = index == PEOPLE})->ready = true;
}

static void stop(twin *self) {
    tbx_match_free(self->match);
    free(self->printed.items);
}

// The same state of `random` gives both twins the same inputs, leaves and joins.
static void play_tick(twin *self, tbx_random random) {
    tbx_match *match = self->match;
    tbx_events_clear(&match->events);
    if (tbx_random_next(&random) % 400 == 0) {
        tbx_match_leave(match, match->players.items[0]);
        tbx_match_join(match, &(tbx_joiner){"Bea"})->ready = true;
    }
    TBX_EACH (tbx_player *, player, &match->players) {
        uint64_t bits = tbx_random_next(&random);
        if ((*player)->is_bot || bits % 16 != 0) continue;
        (*player)->input =
            (tbx_input){(int16_t)(bits >> 8 | 1),  (int16_t)(bits >> 24 | 1), (int16_t)(bits >> 40 | 1), 1,
                        .buttons = bits >> 60 & 3, .view_lag = bits >> 56 & 7};
    }
    tbx_match_tick(match);
    if (match->failure) fail_msg("%s", match->failure->text);
}

static bool restore(twin *self) {
    tbx_bytes image = {0};
    tbx_error error;
    tbx_events_clear(&self->match->events);
    bool is_written = tbx_match_write_image(self->match, &image, &error);
    if (is_written) {
        tbx_match *restored = tbx_match_from_image(self->match->game, &self->options,
                                                   (tbx_span){image.items, image.count}, &error);
        if (!restored) fail_msg("%s", error.text);
        tbx_match_free(self->match);
        self->match = restored;
    } else {
        assert_contains(error.text, "a coroutine that is under way");
    }
    free(image.items);
    return is_written;
}

// Returns how many bytes the rules printed.
static size_t compare_twins(const char *folder, uint64_t seed) {
    tbx_game game = load(folder);
    tbx_random random = {seed};
    twin steady, restored;
    int restores = 0;
    start(&steady, &game, seed);
    start(&restored, &game, seed);
    for (int tick = 0; tick < TICKS; tick++) {
        tbx_random inputs = {tbx_random_next(&random)};
        play_tick(&steady, inputs);
        play_tick(&restored, inputs);
        if (tbx_match_hash(steady.match) != tbx_match_hash(restored.match) ||
            steady.match->events.list.count != restored.match->events.list.count)
            fail_msg("%s, seed %d: they part at tick %d", folder, (int)seed, tick);
        if (tbx_random_next(&random) % TICKS_A_RESTORE == 0) restores += restore(&restored);
    }
    size_t printed = steady.printed.count;
    assert_true(restores > TICKS / TICKS_A_RESTORE / 3 &&
                tbx_match_clock(steady.match) + steady.match->round.number > 1);
    assert_int_equal(restored.printed.count, printed);
    if (printed) assert_memory_equal(restored.printed.items, steady.printed.items, printed);
    stop(&steady);
    stop(&restored);
    tbx_game_free(&game);
    return printed;
}

TEST(every_bundled_game_plays_on_the_same) {
    static const char *const games[] = {"asteroids", "coins",      "crossing", "dungeon",
                                        "football",  "platformer", "shooter"};
    for (size_t index = 0; index < TBX_COUNT(games); index++) {
        char folder[512];
        snprintf(folder, sizeof folder, "%s/server/games/%s", TBX_SOURCE, games[index]);
        for (uint64_t seed = 1; seed <= 2; seed++) compare_twins(folder, seed);
    }
}

TEST(all_that_a_lua_state_holds_comes_back) {
    for (uint64_t seed = 1; seed <= 3; seed++)
        assert_true(compare_twins(TBX_SOURCE "/tests/samples/checkpoint-1/game", seed) > 1000);
}

TEST(bodies_platforms_and_controllers_play_on_the_same) {
    compare_twins(TBX_SOURCE "/tests/fuzz/game", 1);
    compare_twins(TBX_SOURCE "/tests/fuzz/controlled_game", 1);
}

static bool can_read(const tbx_bytes *file, size_t size, size_t *entries) {
    tbx_match_contents contents;
    bool ok = tbx_read_match_file((tbx_span){file->items, size}, &contents, &(tbx_error){0});
    *entries = contents.log.count;
    tbx_match_contents_free(&contents);
    return ok;
}

TEST(a_file_that_is_cut_loses_its_last_frame_and_any_other_damage_is_noticed) {
    tbx_match_head head = {"ABCDEF", "0123456789abcdef0123456789abcdef", .tick_rate = 60, .simulation = 1};
    tbx_bytes file = {0}, frame = {0};
    size_t entries;
    tbx_add_log_entry(&frame, TBX_ENTRY_ROOM, (tbx_span){(const uint8_t *)"room", 4});
    tbx_write_match_file(&file, &head, (tbx_span){(const uint8_t *)"image", 5}, NULL);
    tbx_write_frame(&file, (tbx_span){frame.items, frame.count});
    size_t least = file.count;
    tbx_write_frame(&file, (tbx_span){frame.items, frame.count});
    for (size_t size = 0; size <= file.count; size++) {
        assert_int_equal(can_read(&file, size, &entries), size >= least);
        if (size >= least) assert_int_equal(entries, 1 + (size == file.count));
    }
    TBX_EACH (uint8_t, byte, &file) {
        *byte ^= 16;
        assert_false(can_read(&file, file.count, &entries));
        *byte ^= 16;
    }
    free(file.items);
    free(frame.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_bundled_game_plays_on_the_same),
        cmocka_unit_test(all_that_a_lua_state_holds_comes_back),
        cmocka_unit_test(bodies_platforms_and_controllers_play_on_the_same),
        cmocka_unit_test(a_file_that_is_cut_loses_its_last_frame_and_any_other_damage_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
