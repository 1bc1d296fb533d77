// Adds samples to a timeline, and halves its resolution when it is full.
#include "load/timeline.h"

#include <math.h>

static bool is_worse_when_lower(tbx_figure figure) {
    return figure == TBX_FIGURE_CONNECTED || figure == TBX_FIGURE_WATCHING ||
           figure == TBX_FIGURE_DELIVERED || figure == TBX_FIGURE_SPECTATOR_DELIVERED;
}

static tbx_timeline_point merged(const tbx_timeline_point *earlier, const tbx_timeline_point *later) {
    tbx_timeline_point both = {later->seconds};
    for (tbx_figure figure = 0; figure < TBX_FIGURE_COUNT; figure++)
        both.figures.of[figure] = (is_worse_when_lower(figure) ? fmin : fmax)(earlier->figures.of[figure],
                                                                              later->figures.of[figure]);
    return both;
}

void tbx_timeline_add(tbx_timeline *timeline, const tbx_timeline_point *sample) {
    tbx_timeline_point *points = timeline->points;
    if (timeline->room_in_last > 0) {
        timeline->room_in_last--;
        points[timeline->count - 1] = merged(&points[timeline->count - 1], sample);
        return;
    }
    if (timeline->count == TBX_TIMELINE_POINTS) {
        timeline->count /= 2;
        timeline->halvings++;
        for (size_t index = 0; index < timeline->count; index++)
            points[index] = merged(&points[2 * index], &points[2 * index + 1]);
    }
    points[timeline->count++] = *sample;
    timeline->room_in_last = (1 << timeline->halvings) - 1;
}
