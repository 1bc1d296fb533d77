// The log, through a pipe in place of standard error.
#include "base/memory.h"
#include "host/log.h"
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
static char *logged_by(void (*write_entries)(tbx_log *)) {
    capture into = {.text = tbx_alloc(CAPACITY, 1)};
    int original = dup(STDERR_FILENO);
    assert_int_equal(pipe(into.pipe), 0);
    dup2(into.pipe[1], STDERR_FILENO);
    close(into.pipe[1]);
    tbx_log *log = tbx_log_open();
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
    tbx_log_write(log, "%s", "first\n12:00:00 forged \033[2J");
}

TEST(no_text_passes_for_an_entry_or_drives_the_terminal) {
    char *text = logged_by(write_a_forgery);
    assert_string_equal(text + strlen("12:00:00 "), "first\n           12:00:00 forged ?[2J\n");
    free(text);
}

static void write_five_megabytes(tbx_log *log) {
    for (int entry = 0; entry < 5000; entry++) tbx_log_write(log, "%1000d", entry);
}

TEST(a_log_that_nobody_reads_drops_entries_and_holds_up_nothing) {
    char *text = logged_by(write_five_megabytes);
    assert_contains(text, "entries were dropped");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_text_passes_for_an_entry_or_drives_the_terminal),
        cmocka_unit_test(a_log_that_nobody_reads_drops_entries_and_holds_up_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
