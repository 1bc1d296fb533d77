// The replay writer's bounds, on a real folder. A pipe in a file's place is a disk that hangs, and a file in
// the folder's place is one that fails.
#include "base/random.h"
#include "replay/disk/folder.h"
#include "replay/disk/writer.h"
#include "replay/head.h"
#include "support/scratch.h"
#include "support/test.h"
#include "wire/control.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#define KB INT64_C(1024)
enum { PATIENCE_MS = 30000 };

static struct {
    tbx_metrics metrics;
    tbx_hub hub;
    tbx_recorder *recorder;
    char folder[1024];
    tbx_random random;
} rig;

#define wait_until(condition)                           \
    for (int waited = 0; !(condition); waited += 2) {   \
        if (waited > PATIENCE_MS) fail_msg(#condition); \
        uv_sleep(2);                                    \
    }

static void ignore_log(void *context, tbx_log_topic topic, const char *match, const char *text) {
    (void)context, (void)topic, (void)match, (void)text;
}

static void open_writer(tbx_replay_options options) {
    static int opened;
    memset(&rig, 0, sizeof rig);
    rig.hub.metrics = &rig.metrics;
    rig.hub.options.platform.log = ignore_log;
    snprintf(rig.folder, sizeof rig.folder, "%s/%d", scratch_folder(), opened++);
    options.folder = rig.folder;
    if (!options.max_bytes) options.max_bytes = 1 << 30;
    tbx_error error;
    assert_non_null(rig.recorder = tbx_replay_writer_open(&rig.hub, &options, &error));
}

static void put(tbx_replay_stream *stream, tbx_block_type type, tbx_span bytes) {
    rig.recorder->put(rig.recorder, stream, &(tbx_block){type, 0, bytes});
}

// Of bytes that do not compress.
static void put_noise(tbx_replay_stream *stream, tbx_block_type type, size_t kilobytes) {
    uint8_t *noise = tbx_alloc(kilobytes, KB);
    for (size_t index = 0; index < kilobytes * KB; index++)
        noise[index] = (uint8_t)tbx_random_next(&rig.random);
    put(stream, type, (tbx_span){noise, kilobytes * KB});
    free(noise);
}

static tbx_replay_stream *begin(tbx_replay_stream *stream, const char *id) {
    if (!stream) stream = rig.recorder->open_stream(rig.recorder);
    tbx_replay_head head = {.tick_rate = 60};
    snprintf(head.id, sizeof head.id, "%s", id);
    char *text = tbx_head_write(&head);
    put(stream, TBX_BLOCK_HEAD, tbx_span_of(text));
    free(text);
    return stream;
}

static void end(tbx_replay_stream *stream) {
    put(stream, TBX_BLOCK_END, tbx_span_of(TBX_ENDING_FINISHED));
}

static void end_and_close(tbx_replay_stream *stream) {
    end(stream);
    rig.recorder->close_stream(rig.recorder, stream);
}

static size_t read_bytes(void *file, void *bytes, size_t size) {
    return fread(bytes, 1, size, file);
}

// Its blocks' types and its ending, such as "HJVE finished"; or "" if it is not there.
static const char *outline(const char *id) {
    static char text[256];
    char path[PATH_MAX];
    assert_true(tbx_replay_path(rig.folder, id, path));
    FILE *file = fopen(path, "rb");
    size_t used = 0;
    text[0] = 0;
    if (!file) return text;
    tbx_replay_reader reader = {read_bytes, file};
    tbx_block block;
    tbx_error error;
    tbx_read_result result;
    while ((result = tbx_replay_read(&reader, &block, &error)) == TBX_READ_BLOCK)
        used +=
            (size_t)snprintf(text + used, sizeof text - used, block.type == TBX_BLOCK_END ? "%c %.*s" : "%c",
                             block.type, (int)block.bytes.size, block.bytes.data);
    assert_int_equal(result, TBX_READ_NO_MORE);
    tbx_replay_reader_free(&reader);
    fclose(file);
    return text;
}

static bool is(const char *id, const char *wanted) {
    return strcmp(outline(id), wanted) == 0;
}

static void record_round(tbx_replay_stream *stream, const char *id, size_t journal_kilobytes) {
    begin(stream, id);
    put_noise(stream, TBX_BLOCK_HASHES, 1);
    put_noise(stream, TBX_BLOCK_JOURNAL, journal_kilobytes);
    put_noise(stream, TBX_BLOCK_VIEW, 1);
    end(stream);
}

TEST(each_file_has_the_earlier_journal_up_to_a_limit) {
    open_writer((tbx_replay_options){.max_earlier_journal = 10 * KB});
    tbx_replay_stream *stream = rig.recorder->open_stream(rig.recorder);
    put_noise(stream, TBX_BLOCK_JOURNAL, 1);
    record_round(stream, "first", 5);
    record_round(stream, "second", 5);
    record_round(stream, "third", 5);
    rig.recorder->close_stream(rig.recorder, stream);
    tbx_replay_writer_close(rig.recorder);
    assert_string_equal(outline("first"), "HJCJVE finished");
    assert_string_equal(outline("second"), "HJJCJVE finished");
    assert_string_equal(outline("third"), "HNVE finished");
    assert_int_equal(rig.metrics.replays, 3);
}

TEST(past_the_limit_for_all_matches_a_long_journal_goes_and_a_short_one_stays) {
    open_writer((tbx_replay_options){.max_earlier_journals = 10 * KB});
    tbx_replay_stream *closed = rig.recorder->open_stream(rig.recorder),
                      *old = rig.recorder->open_stream(rig.recorder),
                      *young = rig.recorder->open_stream(rig.recorder);
    put_noise(closed, TBX_BLOCK_JOURNAL, 9);
    rig.recorder->close_stream(rig.recorder, closed);
    put_noise(old, TBX_BLOCK_JOURNAL, 9);
    put_noise(young, TBX_BLOCK_JOURNAL, 2);
    record_round(old, "before", 1);
    record_round(old, "after", 1);
    record_round(young, "young", 1);
    rig.recorder->close_stream(rig.recorder, old);
    rig.recorder->close_stream(rig.recorder, young);
    tbx_replay_writer_close(rig.recorder);
    assert_string_equal(outline("before"), "HJCJVE finished");
    assert_string_equal(outline("after"), "HNVE finished");
    assert_string_equal(outline("young"), "HJCJVE finished");
}

TEST(the_cap_takes_the_oldest_finished_file_and_never_one_being_written) {
    open_writer((tbx_replay_options){.max_bytes = 100 * KB});
    tbx_replay_stream *longest = begin(NULL, "longest");
    put_noise(longest, TBX_BLOCK_VIEW, 30);
    const char *ids[] = {"a", "b", "c"};
    for (int index = 0; index < 3; index++) {
        tbx_replay_stream *stream = begin(NULL, ids[index]);
        put_noise(stream, TBX_BLOCK_VIEW, 30);
        end_and_close(stream);
        wait_until(rig.metrics.replays == index + 1);
    }
    assert_true(is("longest", "HV") && is("a", "") && is("b", "HVE finished") && is("c", "HVE finished"));

    put_noise(longest, TBX_BLOCK_VIEW, 30);
    put_noise(longest, TBX_BLOCK_VIEW, 50);
    put_noise(longest, TBX_BLOCK_VIEW, 1);
    end_and_close(longest);
    tbx_replay_writer_close(rig.recorder);
    assert_true(is("longest", "HVVE too_large") && is("b", "") && is("c", "HVE finished"));
    assert_int_equal(rig.metrics.replays_cut, 1);

    tbx_replay_entries listed = tbx_list_replays(rig.folder);
    assert_int_equal(listed.count, 2);
    assert_in_range(rig.metrics.replay_bytes, listed.items[0].bytes + listed.items[1].bytes, 100 * KB);
    free(listed.items);
}

TEST(a_round_that_shows_nothing_leaves_no_file) {
    open_writer((tbx_replay_options){0});
    tbx_replay_stream *stream = begin(NULL, "brief");
    put_noise(stream, TBX_BLOCK_SETUP, 1);
    end_and_close(stream);
    tbx_replay_writer_close(rig.recorder);
    assert_int_equal(rmdir(rig.folder), 0);
}

static bool is_reported_to_a_new_match(void) {
    tbx_replay_stream *stream = rig.recorder->open_stream(rig.recorder);
    put_noise(stream, TBX_BLOCK_JOURNAL, 21); // more than the queue takes
    rig.recorder->close_stream(rig.recorder, stream);
    return rig.metrics.replay_write_errors > 0;
}

TEST(a_disk_that_hangs_holds_up_no_match_and_cuts_its_replay_cleanly) {
    open_writer((tbx_replay_options){.max_queued = 20 * KB, .slow_disk_ms = 300});
    char pipe[PATH_MAX];
    assert_true(tbx_replay_draft_path(rig.folder, "stuck", pipe));
    assert_int_equal(mkfifo(pipe, 0600), 0);
    tbx_replay_stream *stuck = begin(NULL, "stuck");
    put_noise(stuck, TBX_BLOCK_VIEW, 1);
    tbx_replay_stream *stream = begin(NULL, "cut");
    put_noise(stream, TBX_BLOCK_VIEW, 1);
    for (int blocks = 0; blocks < 50; blocks++) put_noise(stream, TBX_BLOCK_JOURNAL, 12);
    assert_int_equal(rig.metrics.replays_cut, 1);
    end(stream);
    wait_until(is_reported_to_a_new_match());

    int reader = open(pipe, O_RDONLY | O_NONBLOCK);
    wait_until(rig.metrics.replay_write_errors > 1); // a pipe cannot be written at a place
    unlink(pipe);
    close(reader);
    record_round(stream, "next", 1);
    rig.recorder->close_stream(rig.recorder, stream);
    end_and_close(stuck);
    tbx_replay_writer_close(rig.recorder);
    assert_contains(outline("cut"), "JE disk");
    assert_string_equal(outline("next"), "HNVE finished");
    assert_string_equal(outline("stuck"), "HVE finished");
}

TEST(a_disk_that_fails_for_long_cuts_a_replay_and_later_ones_still_have_their_journal) {
    open_writer((tbx_replay_options){.max_unwritten = 20 * KB});
    assert_int_equal(rmdir(rig.folder), 0);
    fclose(fopen(rig.folder, "w"));
    tbx_replay_stream *stream = begin(NULL, "cut");
    put_noise(stream, TBX_BLOCK_VIEW, 12);
    wait_until(rig.metrics.replay_write_errors > 0);
    put_noise(stream, TBX_BLOCK_VIEW, 12);
    put_noise(stream, TBX_BLOCK_JOURNAL, 1);
    end(stream);
    wait_until(rig.metrics.replays_cut == 1);

    unlink(rig.folder);
    wait_until(rig.metrics.replays == 1);
    record_round(stream, "next", 1);
    rig.recorder->close_stream(rig.recorder, stream);
    tbx_replay_writer_close(rig.recorder);
    assert_string_equal(outline("cut"), "HVE disk");
    assert_string_equal(outline("next"), "HJCJVE finished");
}

TEST(a_file_that_someone_deletes_is_not_begun_again_in_its_middle) {
    open_writer((tbx_replay_options){0});
    tbx_replay_stream *stream = begin(NULL, "deleted");
    put_noise(stream, TBX_BLOCK_VIEW, 1);
    wait_until(is("deleted", "HV"));
    char path[PATH_MAX];
    assert_true(tbx_replay_path(rig.folder, "deleted", path) && unlink(path) == 0);
    put_noise(stream, TBX_BLOCK_VIEW, 1);
    end_and_close(stream);
    tbx_replay_writer_close(rig.recorder);
    assert_int_equal(rmdir(rig.folder), 0);
    assert_int_equal(rig.metrics.replay_write_errors, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_has_the_earlier_journal_up_to_a_limit),
        cmocka_unit_test(past_the_limit_for_all_matches_a_long_journal_goes_and_a_short_one_stays),
        cmocka_unit_test(the_cap_takes_the_oldest_finished_file_and_never_one_being_written),
        cmocka_unit_test(a_round_that_shows_nothing_leaves_no_file),
        cmocka_unit_test(a_disk_that_hangs_holds_up_no_match_and_cuts_its_replay_cleanly),
        cmocka_unit_test(a_disk_that_fails_for_long_cuts_a_replay_and_later_ones_still_have_their_journal),
        cmocka_unit_test(a_file_that_someone_deletes_is_not_begun_again_in_its_middle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
