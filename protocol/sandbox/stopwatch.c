// Estimates processor time from the wall clock, which is cheap, minus the time the thread was not running.
#include "stopwatch.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#endif

// Reading the processor's clock is a system call. A watch is off by no more than this.
enum { SAMPLE_EVERY_NS = 10 * 1000 * 1000 };

// Both clocks at the last sample. Processor time is per thread, so a thread's stopwatches share a sample.
static _Thread_local int64_t sample_ns, sample_cpu_ns;

#ifdef _WIN32

static int64_t wall_ns(void) {
    LARGE_INTEGER count, per_second;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&per_second);
    return (int64_t)((double)count.QuadPart * 1e9 / (double)per_second.QuadPart);
}

static int64_t processor_ns(void) {
    FILETIME created, exited, kernel, user;
    if (!GetThreadTimes(GetCurrentThread(), &created, &exited, &kernel, &user)) return wall_ns();
    int64_t high = (int64_t)kernel.dwHighDateTime + user.dwHighDateTime;
    return ((high << 32) + kernel.dwLowDateTime + user.dwLowDateTime) * 100;
}

#else

static int64_t read_ns(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static int64_t wall_ns(void) {
    return read_ns(CLOCK_MONOTONIC);
}

static int64_t processor_ns(void) {
#ifdef __wasm__
    return wall_ns(); // a browser has no other clock
#else
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
#endif
}

#endif

// Returns the time spent off the processor since the last sample, or zero if no new one is due.
static int64_t sample_idle_ns(int64_t now_ns) {
    if (now_ns - sample_ns < SAMPLE_EVERY_NS) return 0;
    int64_t cpu_ns = processor_ns();
    int64_t idle_ns = (now_ns - sample_ns) - (cpu_ns - sample_cpu_ns);
    sample_ns = now_ns;
    sample_cpu_ns = cpu_ns;
    return idle_ns;
}

void tbx_stopwatch_start(tbx_stopwatch *watch) {
    watch->lap_ns = wall_ns();
    sample_idle_ns(watch->lap_ns);
}

int64_t tbx_stopwatch_lap(tbx_stopwatch *watch) {
    int64_t now_ns = wall_ns();
    watch->elapsed_ns += now_ns - watch->lap_ns - sample_idle_ns(now_ns);
    watch->lap_ns = now_ns;
    return watch->elapsed_ns;
}
