// A run's figures over time, in a fixed space: when it is full, neighbours merge, and the worse one stands.
#ifndef TBX_LOAD_TIMELINE_H
#define TBX_LOAD_TIMELINE_H

#include "load/figures.h"

enum { TBX_TIMELINE_POINTS = 240 };

typedef struct {
    double seconds; // from the start of the run to its end
    tbx_figures figures;
} tbx_moment;

// A zeroed one is empty.
typedef struct {
    tbx_moment points[TBX_TIMELINE_POINTS];
    size_t count;
    int halvings;     // a point holds two to this power of samples
    int room_in_last; // for more of them
} tbx_timeline;

void tbx_timeline_add(tbx_timeline *timeline, const tbx_moment *sample);

#endif
