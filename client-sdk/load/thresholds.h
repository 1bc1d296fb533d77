// The limits that a run's figures must meet. Each is a table row, which defines its flag and its message.
#ifndef TBX_LOAD_THRESHOLDS_H
#define TBX_LOAD_THRESHOLDS_H

#include "load/figures.h"

typedef enum {
    TBX_THRESHOLD_REFUSED,
    TBX_THRESHOLD_DISCONNECTS,
    TBX_THRESHOLD_DELIVERED,
    TBX_THRESHOLD_P50,
    TBX_THRESHOLD_P99,
    TBX_THRESHOLD_CORRECTIONS,
    TBX_THRESHOLD_LATE_INPUTS,
    TBX_THRESHOLD_BYTES,
    TBX_THRESHOLD_TICK,
    TBX_THRESHOLD_SERVER_MEMORY,
    TBX_THRESHOLD_COUNT
} tbx_threshold_id;

typedef struct {
    const char *flag, *value_name, *help;
    const char *subject; // for "SUBJECT was 3"
    tbx_figure figure;
    double highest; // the largest value that the flag accepts
    bool is_minimum, needs_metrics;
} tbx_threshold;

extern const tbx_threshold tbx_thresholds[TBX_THRESHOLD_COUNT];

// `bounds` has one value for each threshold, negative if unset. A figure that was not measured breaks its
// threshold.
bool tbx_threshold_broke(tbx_threshold_id id, const double *bounds, const tbx_figures *figures);
bool tbx_any_threshold_broke(const double *bounds, const tbx_figures *figures);

typedef struct {
    char text[128];
} tbx_violation;

// Such as "--min-delivered 0.99: delivery was 0.9712".
tbx_violation tbx_threshold_violation(tbx_threshold_id id, const double *bounds, const tbx_figures *figures);

#endif
