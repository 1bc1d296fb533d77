// libFuzzer's entry points, and the helpers that the targets share.
#define _GNU_SOURCE
#include "fuzz.h"

#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

// A limit on CPU time. libFuzzer's own limit is on the wall clock, and fails on a busy machine.
enum { HANG_SECONDS = 20 };

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// libFuzzer saves the input on an abort, and ends in good order on SIGUSR1.
static void on_cpu_limit(int signal_number) {
    if (signal_number == SIGPROF) abort();
    raise(SIGUSR1);
}

int LLVMFuzzerInitialize(int *argc __attribute__((unused)), char ***argv __attribute__((unused))) {
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_cpu_limit}, NULL);
    sigaction(SIGXCPU, &(struct sigaction){.sa_handler = on_cpu_limit}, NULL);
    REQUIRE(sodium_init() >= 0);
    fuzz_set_up();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {HANG_SECONDS}}, NULL);
    fuzz_one((tbx_span){data, size});
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

void fuzz_fail(const char *what, const char *file, int line) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    abort();
}

void fuzz_save_seed(tbx_bytes *seed) {
    static int count;
    const char *folder = getenv("TICKBOX_FUZZ_SEEDS");
    if (folder) {
        char path[4096];
        snprintf(path, sizeof path, "%s/made-%d", folder, count++);
        FILE *file = fopen(path, "wb");
        REQUIRE(file && fwrite(seed->items, 1, seed->count, file) == seed->count && fclose(file) == 0);
    }
    free(seed->items);
    *seed = (tbx_bytes){0};
}

tbx_game fuzz_load_game(const char *folder) {
    tbx_game game;
    tbx_error error;
    if (!tbx_game_load(folder, &game, &error)) fuzz_fail(error.text, __FILE__, __LINE__);
    return game;
}

void fuzz_fill(tbx_random *random, void *bytes, size_t size) {
    for (size_t index = 0; index < size; index++)
        ((uint8_t *)bytes)[index] = (uint8_t)tbx_random_next(random);
}

bool fuzz_same(tbx_span a, tbx_span b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}
