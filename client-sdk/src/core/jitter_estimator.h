// An offset between two clocks that must cover what the network has done lately. Input uses one to run far
// enough ahead, and interpolation one to stay far enough behind.
#ifndef TBX_CORE_JITTER_ESTIMATOR_H
#define TBX_CORE_JITTER_ESTIMATOR_H

#include <stdbool.h>
#include <stddef.h>

enum { TBX_JITTER_SAMPLES = 128 };

// All in seconds.
typedef struct {
    struct {
        double at, needed;
    } samples[TBX_JITTER_SAMPLES];
    size_t count; // ever taken
    double target, value;
    double slack; // the target does not fall by less than this
} tbx_jitter_estimator;

// Notes that an offset of `needed` would just have done. The first sample sets the value outright.
void tbx_jitter_sample(tbx_jitter_estimator *jitter, double now, double needed);

// Moves the value toward the target, by no more than `elapsed`, so that a clock built on it never runs
// backwards. `rate` is how many times over it would close the gap in a second when rising.
void tbx_jitter_ease(tbx_jitter_estimator *jitter, double elapsed, double rate);

#endif
