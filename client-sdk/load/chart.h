// Plots figures over time, as inline SVG that needs no script.
#ifndef TBX_LOAD_CHART_H
#define TBX_LOAD_CHART_H

#include "load/thresholds.h"
#include "load/timeline.h"

#include <stdio.h>

enum { TBX_MAX_CURVES = 3 };

// A chart's texts are not escaped, so they must be constants.
typedef struct {
    const char *title, *unit;
    double scale; // converts a figure to `unit`
    struct {
        const char *name; // NULL ends the list
        tbx_figure figure;
    } curves[TBX_MAX_CURVES];
    bool ends_at_100; // the axis ends at 100, and starts just below the data
} tbx_chart;

// Writes nothing if none of its figures was measured. Thresholds on them are drawn as dashed lines.
void tbx_write_chart(FILE *out, const tbx_chart *chart, const tbx_timeline *timeline, const double *bounds);

#endif
