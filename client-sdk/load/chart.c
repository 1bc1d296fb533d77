// Draws one chart of the HTML report.
#include "load/chart.h"

#include <math.h>

enum { WIDTH = 520, HEIGHT = 190, LEFT = 46, RIGHT = 498, TOP = 10, BOTTOM = 166, MOST_GRID_LINES = 5 };

typedef struct {
    FILE *out;
    const tbx_chart *chart;
    const tbx_timeline *timeline;
    size_t curves;
    double seconds, low, high, step;
} plot;

static double value_at(const plot *self, size_t curve, size_t point) {
    return self->timeline->points[point].figures.of[self->chart->curves[curve].figure] * self->chart->scale;
}

static double extreme(const plot *self, size_t curve, double (*pick)(double, double)) {
    double found = NAN;
    for (size_t point = 0; point < self->timeline->count; point++)
        found = pick(found, value_at(self, curve, point));
    return found;
}

static double bound_on(const plot *self, size_t curve, const double *bounds) {
    for (tbx_threshold_id id = 0; id < TBX_THRESHOLD_COUNT; id++)
        if (tbx_thresholds[id].figure == self->chart->curves[curve].figure && bounds[id] >= 0)
            return bounds[id] * self->chart->scale;
    return NAN;
}

// 1, 2 or 5 times a power of ten.
static double round_step(double span) {
    double least = span / MOST_GRID_LINES, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

// Returns false if there is nothing to plot. A threshold far from the data is left off the axis.
static bool fit_axes(plot *self, const double *bounds) {
    double least = NAN, most = NAN;
    for (size_t curve = 0; curve < self->curves; curve++) {
        least = fmin(least, extreme(self, curve, fmin));
        most = fmax(most, extreme(self, curve, fmax));
    }
    if (isnan(most)) return false;
    for (size_t curve = 0; curve < self->curves; curve++) {
        double bound = bound_on(self, curve, bounds);
        least = fmin(least, bound);
        if (bound < 4 * most) most = fmax(most, bound);
    }
    self->seconds = self->timeline->points[self->timeline->count - 1].seconds;
    if (self->chart->ends_at_100) {
        self->step = round_step(fmax(100 - least, 2));
        self->low = floor(fmin(least, 98) / self->step) * self->step;
        self->high = 100;
    } else {
        self->step = round_step(most > 1e-6 ? most : 1);
        self->high = fmax(ceil(most / self->step), 1) * self->step;
    }
    return true;
}

static double x_of(const plot *self, double seconds) {
    return LEFT + (RIGHT - LEFT) * seconds / self->seconds;
}

static double y_of(const plot *self, double value) {
    return BOTTOM - (BOTTOM - TOP) * (value - self->low) / (self->high - self->low);
}

static void write_axes(const plot *self) {
    for (long line = 0; line <= lround((self->high - self->low) / self->step); line++) {
        double value = self->low + (double)line * self->step, y = y_of(self, value);
        fprintf(self->out, "<path class='grid' d='M%d %.1fH%d'/><text x='%d' y='%.1f' class='y'>%g</text>",
                LEFT, y, RIGHT, LEFT - 7, y + 4, value);
    }
    double unit = self->seconds > 5 * 3600 ? 3600
                  : self->seconds > 5 * 60 ? 60
                                           : 1,
           step = round_step(self->seconds / unit * 0.7);
    const char *unit_name = unit == 1 ? "s" : unit == 60 ? "min" : "h";
    for (int mark = 0; mark * step * unit <= self->seconds; mark++)
        fprintf(self->out, "<text x='%.1f' y='%d' class='x'>%g %s</text>", x_of(self, mark * step * unit),
                HEIGHT - 6, mark * step, unit_name);
}

// A point with no neighbour still shows, as a line of no length with round ends.
static void write_curve(const plot *self, size_t curve, double bound) {
    if (bound <= self->high)
        fprintf(self->out, "<path class='bound c%zu' d='M%d %.1fH%d'/>", curve, LEFT, y_of(self, bound),
                RIGHT);
    fprintf(self->out, "<path class='curve c%zu' d='", curve);
    bool joined = false;
    for (size_t point = 0; point < self->timeline->count; point++) {
        double value = value_at(self, curve, point);
        if (!isnan(value))
            fprintf(self->out, "%c%.1f %.1f%s", joined ? 'L' : 'M',
                    x_of(self, self->timeline->points[point].seconds), y_of(self, value), joined ? "" : "h0");
        joined = !isnan(value);
    }
    fputs("'/>", self->out);
}

static void write_tooltips(const plot *self) {
    double left = LEFT;
    for (size_t point = 0; point < self->timeline->count; point++) {
        const tbx_timeline_point *moment = &self->timeline->points[point];
        double right = x_of(self, moment->seconds);
        fprintf(self->out, "<rect x='%.1f' y='%d' width='%.1f' height='%d'><title>%.0f s", left, TOP,
                right - left, BOTTOM - TOP, moment->seconds);
        for (size_t curve = 0; curve < self->curves; curve++)
            if (!isnan(value_at(self, curve, point)))
                fprintf(self->out, "\n%s: %.5g", self->chart->curves[curve].name,
                        value_at(self, curve, point));
        fputs("</title></rect>", self->out);
        left = right;
    }
}

void tbx_write_chart(FILE *out, const tbx_chart *chart, const tbx_timeline *timeline, const double *bounds) {
    plot self = {out, chart, timeline};
    while (self.curves < TBX_MAX_CURVES && chart->curves[self.curves].name) self.curves++;
    if (!fit_axes(&self, bounds)) return;
    fprintf(out, "<figure><figcaption><h3>%s</h3><small>%s</small>", chart->title, chart->unit);
    for (size_t curve = 0; curve < self.curves; curve++)
        if (!isnan(extreme(&self, curve, fmax)))
            fprintf(out, "<span class='key c%zu'>%s</span>", curve, chart->curves[curve].name);
    fprintf(out, "</figcaption><svg viewBox='0 0 %d %d' role='img' aria-label='%s over time'>", WIDTH, HEIGHT,
            chart->title);
    write_axes(&self);
    for (size_t curve = self.curves; curve-- > 0;) write_curve(&self, curve, bound_on(&self, curve, bounds));
    write_tooltips(&self);
    fputs("</svg></figure>\n", out);
}
