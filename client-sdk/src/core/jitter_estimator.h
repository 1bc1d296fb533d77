// Estimates a clock offset that covers recent network jitter. Input uses one to run far enough ahead, and
// interpolation uses one to stay far enough behind.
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
    size_t count; // of all samples ever taken
    double target, value;
    double slack; // the target does not fall by less than this
} tbx_jitter_estimator;

// Records that an offset of `needed` would have been just enough. The first sample sets the value directly.
void tbx_jitter_sample(tbx_jitter_estimator *jitter, double now, double needed);

// Moves the value toward the target by at most `elapsed`, so that a clock built on it never runs backwards. A
// rising value closes `rate` times the gap per second.
void tbx_jitter_ease(tbx_jitter_estimator *jitter, double elapsed, double rate);

#endif
