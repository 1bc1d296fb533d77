// An offset between two clocks that must cover what the network has done lately. Input uses one to run far
// enough ahead, and interpolation one to stay far enough behind.
#ifndef TBX_CORE_MARGIN_H
#define TBX_CORE_MARGIN_H

#include <stdbool.h>
#include <stddef.h>

enum { TBX_MARGIN_SAMPLES = 128 };

// All in seconds.
typedef struct {
    struct {
        double at, needed;
    } samples[TBX_MARGIN_SAMPLES];
    size_t count; // ever taken
    double target, value;
    double slack; // the target does not fall by less than this
} tbx_margin;

// Notes that an offset of `needed` would just have done. The first sample sets the value outright.
void tbx_margin_sample(tbx_margin *margin, double now, double needed);

// Moves the value toward the target, by no more than `elapsed`, so that a clock built on it never runs
// backwards. `haste` is how many times over it would close the gap in a second when rising.
void tbx_margin_ease(tbx_margin *margin, double elapsed, double haste);

#endif
