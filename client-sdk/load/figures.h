// The figures of a stretch of a run, which the thresholds judge and the reports show.
#ifndef TBX_LOAD_FIGURES_H
#define TBX_LOAD_FIGURES_H

#include "load/metrics.h"
#include "load/tally.h"

typedef enum {
    TBX_FIGURE_ASKED,
    TBX_FIGURE_CONNECTED,
    TBX_FIGURE_WATCHING,
    TBX_FIGURE_DISCONNECTS, // spectators too, as in the next
    TBX_FIGURE_KEPT_OUT,    // refused, or never answered
    TBX_FIGURE_DELIVERED,
    TBX_FIGURE_BYTES_DOWN, // a second, a player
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

// The census is of the stretch's end; the readings are of its two ends.
tbx_figures tbx_figures_of(const tbx_tally *tally, const tbx_census *census, const tbx_server_reading *before,
                           const tbx_server_reading *after);

// Whether the tester missed its own pace for so long that the figures are partly its own.
bool tbx_tester_fell_behind(const tbx_figures *figures);

// For where a figure that was not measured reads as 0.
double tbx_or_zero(double figure);

#endif
