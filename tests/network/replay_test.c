// Compares a match's replay with the match itself, by playing it in the client's core and by simulating it
// again.
#include "core/playback.h"
#include "games.h"
#include "match/hash.h"
#include "replay/summary.h"
#include "replay/verifier.h"
#include "truth.h"

#include <string.h>

// The blocks of one match, as a recorder is given them.
static struct {
    tbx_recorder recorder;
    TBX_ARRAY(tbx_block) blocks;
    tbx_game_version *version;
} kept;

static tbx_replay_stream *open_stream(tbx_recorder *recorder) {
    (void)recorder;
    return NULL;
}

static void put(tbx_recorder *recorder, tbx_replay_stream *stream, const tbx_block *block) {
    (void)recorder, (void)stream;
    assert_in_range(block->bytes.size, 1, TBX_MAX_BLOCK);
    tbx_span copy = {tbx_clone(block->bytes.data, block->bytes.size), block->bytes.size};
    TBX_PUSH(&kept.blocks, (tbx_block){block->type, block->tick, copy});
}

static void close_stream(tbx_recorder *recorder, tbx_replay_stream *stream) {
    (void)recorder, (void)stream;
}

static net *open_recorded(const char *game, uint64_t seed, int64_t first_tick) {
    net *self = net_open(game, seed, first_tick);
    kept.recorder = (tbx_recorder){open_stream, put, close_stream};
    kept.version = tbx_hub_game_version(self->hub);
    self->hub->recorder = &kept.recorder;
    return self;
}

static int forget(void **state) {
    (void)state;
    TBX_EACH (tbx_block, block, &kept.blocks) free((void *)block->bytes.data);
    free(kept.blocks.items);
    tbx_game_version_release(kept.version);
    memset(&kept, 0, sizeof kept);
    return 0;
}

static size_t count_of(tbx_block_type type) {
    size_t count = 0;
    TBX_EACH (tbx_block, block, &kept.blocks) count += block->type == type;
    return count;
}

// The index of the first block of that type at or after `from`, or the count of blocks if there is none.
static size_t find(tbx_block_type type, size_t from) {
    while (from < kept.blocks.count && kept.blocks.items[from].type != type) from++;
    return from;
}

// Reads the file that begins at `head` as `tickbox replay --verify` does, with the journal before it.
static bool read_file(size_t head, tbx_summary *summary, tbx_verifier *verifier) {
    tbx_error error;
    *summary = (tbx_summary){0};
    bool sound = tbx_head_read(&kept.blocks.items[head], &summary->head, &error);
    tbx_verifier_init(verifier, TBX_REPLAY_VERSION, &summary->head);
    verifier->player.game = &kept.version->game;
    for (size_t index = 0; sound && index < kept.blocks.count && !summary->ending[0]; index++) {
        const tbx_block *block = &kept.blocks.items[index];
        if (index > head || tbx_is_journal_block(block->type))
            sound = tbx_summary_take(summary, block, &error) && tbx_verifier_take(verifier, block, &error);
    }
    tbx_verifier_free(verifier);
    return sound;
}

// The caller frees the summary.
static tbx_summary verified(size_t head) {
    tbx_summary summary;
    tbx_verifier verifier;
    assert_true(read_file(head, &summary, &verifier));
    if (verifier.player.diverged)
        fail_msg("tick %lld: %s", (long long)verifier.player.diverged_at, verifier.player.reason.text);
    assert_in_range(summary.ticks, 1, verifier.checked);
    return summary;
}

static void verify_all(void) {
    for (size_t head = 0; (head = find(TBX_BLOCK_HEAD, head)) < kept.blocks.count; head++) {
        tbx_summary summary = verified(head);
        tbx_summary_free(&summary);
    }
}

typedef struct {
    tbx_playback playback;
    size_t next; // block
    bool in_keyframe;
    size_t events;
} viewing;

// Starts viewing the first file from the keyframe at that index.
static bool start_viewing(viewing *view, size_t keyframe, int64_t first_tick) {
    *view = (viewing){.next = keyframe, .in_keyframe = true};
    bool sound = true;
    for (size_t setup = 0; (setup = find(TBX_BLOCK_SETUP, setup)) < keyframe; setup++)
        sound = sound && tbx_playback_setup(&view->playback, kept.blocks.items[setup].bytes);
    return sound && tbx_playback_rewind(&view->playback, first_tick + kept.blocks.items[keyframe].tick);
}

static tbx_playback_result view_to(viewing *view, double time) {
    for (;;) {
        tbx_playback_result result = tbx_playback_show(&view->playback, time);
        view->events += view->playback.client.events.count;
        if (result != TBX_PLAYBACK_WANTS_MORE) return result;
        size_t next_view = find(TBX_BLOCK_VIEW, view->next), next_key = find(TBX_BLOCK_KEYFRAME, view->next);
        view->in_keyframe &= next_key < next_view;
        view->next = view->in_keyframe ? next_key : next_view;
        if (view->next == kept.blocks.count) return result;
        tbx_playback_load(&view->playback, kept.blocks.items[view->next++].bytes);
    }
}

// Plays from each keyframe to the end. Returns the number of keyframes.
static int check_against_truth(net *self) {
    tbx_replay_head head;
    tbx_error error;
    assert_true(tbx_head_read(&kept.blocks.items[find(TBX_BLOCK_HEAD, 0)], &head, &error));
    int keyframes = 0;
    for (size_t key = 0; (key = find(TBX_BLOCK_KEYFRAME, key)) < kept.blocks.count; keyframes++) {
        viewing view;
        assert_true(start_viewing(&view, key, head.first_tick));
        int64_t tick = head.first_tick + kept.blocks.items[key].tick, first = tick;
        for (; view_to(&view, (double)tick) == TBX_PLAYBACK_SHOWN; tick++) {
            const char *difference = truth_difference(&(peer){.net = self, .client = &view.playback.client});
            if (difference) fail_msg("from tick %lld: %s", (long long)first, difference);
        }
        assert_in_range(net_room(self)->match->tick - tick, 0, head.tick_rate + 6);
        tbx_playback_free(&view.playback);
        key = find(TBX_BLOCK_VIEW, key);
    }
    return keyframes;
}

static void play_carnival(const char *game, int64_t first_tick) {
    net *self = open_recorded(game, 1, first_tick);
    truth_start(self);
    for (int index = 0; index < 4; index++) net_join(self, NULL, bad_network)->before_frame = roam;
    net_run(self, 7);
    tbx_client_leave(self->peers.items[1]->client);
    net_run(self, 8);
    assert_int_equal(check_against_truth(self), 2);
    truth_stop(self);
    net_close(self);
    verify_all();
}

TEST(playback_shows_the_true_world_from_any_keyframe) {
    play_carnival(BUSY_GAME(""), 0);
}

TEST(playback_follows_sparse_snapshots_across_the_wrap_of_short_ticks) {
    play_carnival(BUSY_GAME("snapshot_rate = 20"), (INT64_C(1) << 33) - 400);
}

TEST(a_world_and_a_level_too_large_for_one_block_take_several) {
    net *self =
        open_recorded("local objects = { { kind = 'spawn', x = 0, y = 0 } }\n"
                      "for i = 1, 60000 do objects[i + 1] = { kind = i % 4 == 0 and 'coin' or 'wall',\n"
                      "  x = 100 + i % 300 * 40, y = i // 300 * 40, w = 10, h = 10 } end\n"
                      "return { world = { w = 13000, h = 9000 }, objects = objects, tick_rate = 10,\n"
                      "  round = { countdown = 0 }, kinds = { player = { w = 9, h = 9 },\n"
                      "  coin = { w = 10, h = 10, pickup = 1 } } }",
                      2, 0);
    truth_start(self);
    net_join(self, NULL, (tbx_network_conditions){0});
    net_run(self, 1.5);
    assert_in_range(count_of(TBX_BLOCK_SETUP), 2, 99);
    assert_in_range(count_of(TBX_BLOCK_KEYFRAME), 2, 99);
    assert_int_equal(check_against_truth(self), 1);
    truth_stop(self);
    net_close(self);
}

TEST(it_shows_what_is_beyond_every_view_and_no_secret) {
    net *self = open_recorded(
        FIELD("rock = { w = 9, h = 9 }, trap = { w = 9, h = 9, visible = false }",
              "{ kind = 'rock', x = 90000, y = 50 }, { kind = 'trap', x = 1100, y = 1000 }",
              "view = { w = 400, h = 300 }, on = { tick = function(match) if match.tick == 40 then\n"
              "  match:send('all') match:send_to(match:all('player')[1], 'one') end end }"),
        3, 0);
    net_join(self, NULL, (tbx_network_conditions){0});
    net_run(self, 2);
    net_close(self);
    tbx_summary summary = verified(find(TBX_BLOCK_HEAD, 0));
    assert_int_equal(summary.events[TBX_ON_CUSTOM], 1);

    viewing view;
    assert_true(start_viewing(&view, find(TBX_BLOCK_KEYFRAME, 0), summary.head.first_tick));
    assert_int_equal(view_to(&view, 60), TBX_PLAYBACK_SHOWN);
    assert_int_equal(view.events, summary.events[TBX_ON_STATE] + summary.events[TBX_ON_CUSTOM]);
    assert_string_equal(tbx_client_entity(&view.playback.client, 0)->kind, "rock");
    assert_string_equal(tbx_client_entity(&view.playback.client, 1)->kind, "player");
    assert_null(tbx_client_entity(&view.playback.client, 2));
    tbx_playback_free(&view.playback);
    tbx_summary_free(&summary);
}

TEST(an_end_that_falls_between_two_snapshots_is_shown) {
    net *self =
        open_recorded("return { world = { w = 99, h = 99 }, kinds = { player = { w = 9, h = 9 } },\n"
                      "  snapshot_rate = 6, round = { countdown = 0, restart = 0, time_limit = 0.5 } }",
                      4, 0);
    net_join(self, NULL, (tbx_network_conditions){0});
    net_run(self, 4);
    assert_in_range(count_of(TBX_BLOCK_END), 5, 99);
    TBX_EACH (tbx_block, block, &kept.blocks)
        if (block->type == TBX_BLOCK_END) assert_true(tbx_span_is(block->bytes, TBX_ENDING_FINISHED));
    net_close(self);
}

static bool never_store(void *context, tbx_result *result) {
    (void)context;
    tbx_result_release(result);
    return true;
}

static void meddle(net *self, int step) {
    tbx_room *room = net_room(self);
    peer *newest = self->peers.items[self->peers.count - 1];
    switch (step % 8) {
    case 0: net_join(self, NULL, bad_network)->before_frame = roam; break;
    case 1: net_change_port(newest); break;
    case 2: tbx_room_pause(room, true); break;
    case 3: tbx_room_pause(room, false); break;
    case 4: tbx_client_send(self->peers.items[0]->client, "hello", (tbx_data){0}); break;
    case 5: tbx_seat_kick(room->seats.items[room->seats.count - 1], "for the test"); break;
    case 6: net_join(self, &(tbx_client_options){.spectate = true}, bad_network); break;
    default: tbx_journal_end_round(&room->journal, TBX_OUTCOME_NONE, 0);
    }
}

// With a store that never answers, events are also held back at each round's end.
static void play_eventfully(const char *game, int steps) {
    net *self = open_recorded(game, 5, 0);
    self->hub->options.bots = 2;
    self->hub->options.platform.store = never_store;
    for (int index = 0; index < 2; index++) net_join(self, NULL, bad_network)->before_frame = roam;
    net_settle(self);
    for (int step = 0; step < steps; step++) {
        meddle(self, step);
        net_run(self, 1.3);
    }
    net_close(self);
}

TEST(each_bundled_game_verifies_whatever_players_and_the_host_do) {
    const char *games[] = {"coins", "crossing", "platformer", "shooter", "football", "asteroids", "dungeon"};
    for (size_t index = 0; index < TBX_COUNT(games); index++) {
        if (index) forget(NULL);
        play_eventfully(games[index], 16);
        assert_in_range(count_of(TBX_BLOCK_HEAD), 2, 99);
        verify_all();
    }
}

TEST(a_flood_between_two_ticks_is_split_into_blocks) {
    net *self =
        open_recorded(FIELD("", "",
                            "on = { message = function(match) match.shared.heard = (match.shared.heard "
                            "or 0) + 1 end }"),
                      6, 0);
    net_join(self, NULL, (tbx_network_conditions){0});
    net_run(self, 0.5);
    tbx_room *room = net_room(self);
    uint8_t text[TBX_MAX_CLIENT_DATA] = {0xd9, sizeof text - 2};
    for (size_t sent = 0; sent <= TBX_MAX_BLOCK; sent += sizeof text)
        tbx_journal_message(&room->journal, room->seats.items[0]->player, tbx_span_of("m"),
                            (tbx_span){text, sizeof text});
    net_run(self, 0.5);
    net_close(self);
    verify_all();
}

static void assert_hash_notices(const tbx_match *match, int64_t *number) {
    uint64_t before = tbx_match_hash(match);
    *number ^= 1;
    assert_int_not_equal((uint32_t)tbx_match_hash(match), (uint32_t)before);
    *number ^= 1;
}

TEST(the_state_hash_notices_each_number_of_a_body_and_each_field) {
    net *self = open_recorded(FIELD("", "", ""), 8, 0);
    net_join(self, NULL, (tbx_network_conditions){0});
    net_run(self, 0.5);
    tbx_match *match = net_room(self)->match;
    tbx_entity *entity = tbx_player_entity(match, match->players.items[0]);
    int64_t *numbers[] = {&entity->body.at.x,  &entity->body.at.y,  &entity->health,    &entity->score,
                          &entity->expires_at, &entity->respawn_at, &entity->safe_until};
    for (size_t place = 0; place < TBX_COUNT(numbers); place++) assert_hash_notices(match, numbers[place]);
    for (int place = 0; place < TBX_BODY_NUMBERS; place++)
        assert_hash_notices(match, &entity->body.numbers[place]);

    uint64_t shared = tbx_match_hash(match);
    tbx_world_copy_fields(&match->world, entity, entity->fields);
    assert_int_equal(tbx_match_hash(match), shared);
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        assert_hash_notices(match, (int64_t *)&entity->fields->values[field]);
    net_close(self);
}

// Alters blocks behind valid checksums, as only a crafted file could. The sanitizers check the reads.
TEST(altered_blocks_are_refused_or_read_and_never_crash) {
    net *self = open_recorded(BUSY_GAME("tick_rate = 20"), 7, 0);
    for (int index = 0; index < 2; index++) net_join(self, NULL, bad_network)->before_frame = roam;
    net_run(self, 1.5);
    net_close(self);
    tbx_random random = {7};
    int refused = 0, differed = 0, unplayable = 0;
    for (int trial = 0; trial < 1000; trial++) {
        tbx_span bytes = kept.blocks.items[tbx_random_next(&random) % kept.blocks.count].bytes;
        uint8_t *byte = (uint8_t *)bytes.data + tbx_random_next(&random) % bytes.size, was = *byte;
        *byte = (uint8_t)(tbx_random_next(&random) % (trial % 2 ? 256 : 12));

        tbx_summary summary;
        tbx_verifier verifier;
        refused += !read_file(find(TBX_BLOCK_HEAD, 0), &summary, &verifier);
        differed += verifier.player.diverged;
        if (summary.head.tick_rate) json_decref(tbx_summary_json(&summary));
        viewing view;
        unplayable += !start_viewing(&view, find(TBX_BLOCK_KEYFRAME, 0), summary.head.first_tick) ||
                      view_to(&view, 20.5) == TBX_PLAYBACK_MALFORMED;
        tbx_client_entity(&view.playback.client, 0);
        tbx_playback_free(&view.playback);
        tbx_summary_free(&summary);
        *byte = was;
    }
    assert_true(refused > 30 && differed > 30 && unplayable > 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(playback_shows_the_true_world_from_any_keyframe, forget),
        cmocka_unit_test_teardown(playback_follows_sparse_snapshots_across_the_wrap_of_short_ticks, forget),
        cmocka_unit_test_teardown(a_world_and_a_level_too_large_for_one_block_take_several, forget),
        cmocka_unit_test_teardown(it_shows_what_is_beyond_every_view_and_no_secret, forget),
        cmocka_unit_test_teardown(an_end_that_falls_between_two_snapshots_is_shown, forget),
        cmocka_unit_test_teardown(each_bundled_game_verifies_whatever_players_and_the_host_do, forget),
        cmocka_unit_test_teardown(a_flood_between_two_ticks_is_split_into_blocks, forget),
        cmocka_unit_test_teardown(the_state_hash_notices_each_number_of_a_body_and_each_field, forget),
        cmocka_unit_test_teardown(altered_blocks_are_refused_or_read_and_never_crash, forget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
