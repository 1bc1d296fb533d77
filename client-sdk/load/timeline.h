// A run's figures over time, in fixed memory. When it is full, adjacent points merge and keep the worse
// value.
#ifndef TBX_LOAD_TIMELINE_H
#define TBX_LOAD_TIMELINE_H

#include "load/figures.h"

enum { TBX_TIMELINE_POINTS = 240 };

typedef struct {
    double seconds; // when the point ends, from the start of the run
    tbx_figures figures;
} tbx_timeline_point;

// A zeroed one is empty.
typedef struct {
    tbx_timeline_point points[TBX_TIMELINE_POINTS];
    size_t count;
    int halvings;     // each point holds 2^halvings samples
    int room_in_last; // how many more samples the last point takes
} tbx_timeline;

void tbx_timeline_add(tbx_timeline *timeline, const tbx_timeline_point *sample);

#endif
