// The figures of one period of a run, which the thresholds check and the reports show.
#ifndef TBX_LOAD_FIGURES_H
#define TBX_LOAD_FIGURES_H

#include "load/counters.h"
#include "load/metrics.h"

typedef enum {
    TBX_FIGURE_ASKED,
    TBX_FIGURE_CONNECTED,
    TBX_FIGURE_WATCHING,
    TBX_FIGURE_DISCONNECTS, // this and the next include spectators
    TBX_FIGURE_KEPT_OUT,    // refused, or never answered
    TBX_FIGURE_DELIVERED,
    TBX_FIGURE_BYTES_DOWN, // per second per player
    TBX_FIGURE_BYTES_UP,
    TBX_FIGURE_CORRECTIONS,
    TBX_FIGURE_LATE_INPUTS,
    TBX_FIGURE_P50_MS,
    TBX_FIGURE_P90_MS,
    TBX_FIGURE_P99_MS,
    TBX_FIGURE_SPECTATOR_DELIVERED,
    TBX_FIGURE_SPECTATOR_BYTES,
    TBX_FIGURE_TICK_MEAN_MS,
    TBX_FIGURE_TICK_P99_MS,
    TBX_FIGURE_SERVER_CPU, // in cores
    TBX_FIGURE_SERVER_MB,
    TBX_FIGURE_TESTER_CPU,
    TBX_FIGURE_TESTER_BEHIND, // a share of the time
    TBX_FIGURE_TESTER_MB,
    TBX_FIGURE_COUNT
} tbx_figure;

typedef struct {
    double of[TBX_FIGURE_COUNT]; // NAN for what could not be measured
} tbx_figures;

// `population` is from the end of the period. `before` and `after` are from its two ends.
tbx_figures tbx_figures_of(const tbx_counters *counters, const tbx_population *population,
                           const tbx_server_reading *before, const tbx_server_reading *after);

// Whether the tester fell behind for so long that the figures partly measure the tester.
bool tbx_tester_fell_behind(const tbx_figures *figures);

// Returns 0 for a figure that was not measured.
double tbx_or_zero(double figure);

#endif
