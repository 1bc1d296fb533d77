// The table of thresholds, and the check of figures against them.
#include "load/thresholds.h"

#include <math.h>
#include <stdio.h>

const tbx_threshold tbx_thresholds[TBX_THRESHOLD_COUNT] = {
    [TBX_THRESHOLD_REFUSED] = {"max-refused", "N", "Fail if more are refused or never answered (default 0)",
                               "the number refused or unanswered", TBX_FIGURE_KEPT_OUT, 1e6},
    [TBX_THRESHOLD_DISCONNECTS] = {"max-disconnects", "N", "Fail if more end disconnected (default 0)",
                                   "the number disconnected", TBX_FIGURE_DISCONNECTS, 1e6},
    [TBX_THRESHOLD_DELIVERED] = {"min-delivered", "SHARE", "Fail if less of the snapshots due arrive",
                                 "delivery", TBX_FIGURE_DELIVERED, 1, .is_minimum = true},
    [TBX_THRESHOLD_P50] = {"max-p50", "MS", "Fail if the median input latency is longer",
                           "the median input latency", TBX_FIGURE_P50_MS, 4999},
    [TBX_THRESHOLD_P99] = {"max-p99", "MS", "Fail if the input latency's 99th percentile is longer",
                           "the input latency's 99th percentile", TBX_FIGURE_P99_MS, 4999},
    [TBX_THRESHOLD_CORRECTIONS] = {"max-corrections", "SHARE", "Fail if more snapshots correct a prediction",
                                   "the share of corrections", TBX_FIGURE_CORRECTIONS, 1},
    [TBX_THRESHOLD_LATE_INPUTS] = {"max-late-inputs", "SHARE", "Fail if more inputs miss their tick",
                                   "the share of late inputs", TBX_FIGURE_LATE_INPUTS, 1},
    [TBX_THRESHOLD_BYTES] = {"max-bytes", "N", "Fail if a player gets more bytes a second",
                             "the downstream a player", TBX_FIGURE_BYTES_DOWN, 1e9},
    [TBX_THRESHOLD_TICK] = {"max-tick", "MS", "Fail if the server's tick is longer at the 99th percentile",
                            "the tick's 99th percentile", TBX_FIGURE_TICK_P99_MS, 1e4, .needs_metrics = true},
    [TBX_THRESHOLD_SERVER_MEMORY] = {"max-memory", "MB", "Fail if the server ends with more memory",
                                     "the server's memory", TBX_FIGURE_SERVER_MB, 1e9, .needs_metrics = true},
};

bool tbx_threshold_broke(tbx_threshold_id id, const double *bounds, const tbx_figures *figures) {
    double found = figures->of[tbx_thresholds[id].figure];
    bool kept = tbx_thresholds[id].is_minimum ? found >= bounds[id] : found <= bounds[id];
    return bounds[id] >= 0 && !kept;
}

bool tbx_any_threshold_broke(const double *bounds, const tbx_figures *figures) {
    for (tbx_threshold_id id = 0; id < TBX_THRESHOLD_COUNT; id++)
        if (tbx_threshold_broke(id, bounds, figures)) return true;
    return false;
}

tbx_violation tbx_threshold_violation(tbx_threshold_id id, const double *bounds, const tbx_figures *figures) {
    const tbx_threshold *row = &tbx_thresholds[id];
    char found[32] = "not measured";
    if (!isnan(figures->of[row->figure])) snprintf(found, sizeof found, "%.5g", figures->of[row->figure]);
    tbx_violation violation;
    snprintf(violation.text, sizeof violation.text, "--%s %g: %s was %s", row->flag, bounds[id], row->subject,
             found);
    return violation;
}
