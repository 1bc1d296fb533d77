// The tester's clocks, in seconds.
#ifndef TBX_LOAD_CLOCK_H
#define TBX_LOAD_CLOCK_H

#include <time.h>

static inline double tbx_seconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline double tbx_steady_seconds(void) {
    return tbx_seconds_on(CLOCK_MONOTONIC);
}

// A signal ends the sleep early.
static inline void tbx_sleep_seconds(double seconds) {
    if (seconds <= 0) return;
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

#endif
