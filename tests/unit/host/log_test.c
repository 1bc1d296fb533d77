// The log, through a pipe in place of standard error.
#include "base/memory.h"
#include "host/system/log.h"
#include "support/test.h"

#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { CAPACITY = 4 << 20 };

typedef struct {
    int pipe[2];
    char *text;
} capture;

static void read_to_the_end(void *context) {
    capture *into = context;
    ssize_t got;
    for (size_t size = 0; (got = read(into->pipe[0], into->text + size, CAPACITY - 1 - size)) > 0;)
        size += got;
}

// Nobody reads the pipe until `write_entries` has returned.
static char *logged_by(void (*write_entries)(tbx_log *), tbx_log_options options) {
    capture into = {.text = tbx_alloc(CAPACITY, 1)};
    int original = dup(STDERR_FILENO);
    assert_int_equal(pipe(into.pipe), 0);
    dup2(into.pipe[1], STDERR_FILENO);
    close(into.pipe[1]);
    tbx_log *log = tbx_log_open(&options);
    write_entries(log);
    uv_thread_t reader;
    uv_thread_create(&reader, read_to_the_end, &into);
    tbx_log_close(log);
    dup2(original, STDERR_FILENO);
    uv_thread_join(&reader);
    close(original);
    close(into.pipe[0]);
    return into.text;
}

static void write_a_forgery(tbx_log *log) {
    tbx_log_write(log, TBX_LOG_MATCH, "%s", "first\n12:00:00 forged \033[2J");
}

TEST(no_text_passes_for_an_entry_or_drives_the_terminal) {
    char *text = logged_by(write_a_forgery, (tbx_log_options){false, 200});
    assert_string_equal(text + strlen("12:00:00 "), "first\n           12:00:00 forged ?[2J\n");
    free(text);
}

static void write_five_megabytes(tbx_log *log) {
    for (int entry = 0; entry < 5000; entry++) tbx_log_write(log, TBX_LOG_MATCH, "%1000d", entry);
}

TEST(a_log_that_nobody_reads_drops_entries_and_holds_up_nothing) {
    char *text = logged_by(write_five_megabytes, (tbx_log_options){false, 1000000});
    assert_contains(text, "entries were dropped");
    free(text);
}

TEST(a_json_entry_is_one_line) {
    char *text = logged_by(write_a_forgery, (tbx_log_options){true, 200});
    assert_contains(
        text, "Z\",\"level\":\"info\",\"topic\":\"match\",\"message\":\"first\\n12:00:00 forged ?[2J\"}");
    assert_ptr_equal(strchr(text, '\n'), text + strlen(text) - 1);
    free(text);
}

static void flood_and_then_fail(tbx_log *log) {
    for (int entry = 0; entry < 10000; entry++) tbx_log_write(log, TBX_LOG_REFUSAL, "refused");
    tbx_log_write(log, TBX_LOG_ERROR, "the disk is on fire");
}

TEST(a_flood_of_one_topic_is_cut_short_and_hides_no_other) {
    char *text = logged_by(flood_and_then_fail, (tbx_log_options){false, 200});
    size_t refusals = 0;
    for (const char *at = text; (at = strstr(at, "refused")); at++) refusals++;
    assert_in_range(refusals, 50, 500);
    assert_contains(text, "the disk is on fire");
    assert_contains(text, "entries were dropped");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_text_passes_for_an_entry_or_drives_the_terminal),
        cmocka_unit_test(a_log_that_nobody_reads_drops_entries_and_holds_up_nothing),
        cmocka_unit_test(a_json_entry_is_one_line),
        cmocka_unit_test(a_flood_of_one_topic_is_cut_short_and_hides_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
