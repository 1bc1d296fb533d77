// The load tester's timeline, over runs too long to play.
#include "base/memory.h"
#include "load/timeline.h"
#include "support/test.h"

#include <math.h>

enum { A_WEEK = 7 * 24 * 3600, BAD_SECOND = 123457 };

static void a_week_fits_evenly_and_keeps_its_worst_second(void **state) {
    (void)state;
    tbx_timeline *timeline = tbx_alloc(1, sizeof *timeline);
    for (int second = 1; second <= A_WEEK; second++) {
        bool bad = second == BAD_SECOND;
        tbx_timeline_add(timeline, &(tbx_timeline_point){second,
                                                         {{[TBX_FIGURE_DELIVERED] = bad ? 0.5 : 1,
                                                           [TBX_FIGURE_P99_MS] = bad ? 900 : 30,
                                                           [TBX_FIGURE_SERVER_MB] = second % 2 ? NAN : 12}}});
    }
    assert_in_range(timeline->count, TBX_TIMELINE_POINTS / 2, TBX_TIMELINE_POINTS);
    int width = 1 << timeline->halvings;
    for (int index = 0; index < (int)timeline->count; index++) {
        const tbx_timeline_point *point = &timeline->points[index];
        bool bad = index == (BAD_SECOND - 1) / width;
        assert_true(point->seconds == fmin((index + 1) * width, A_WEEK));
        assert_true(point->figures.of[TBX_FIGURE_DELIVERED] == (bad ? 0.5 : 1));
        assert_true(point->figures.of[TBX_FIGURE_P99_MS] == (bad ? 900 : 30));
        assert_true(point->figures.of[TBX_FIGURE_SERVER_MB] == 12);
    }
    free(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_week_fits_evenly_and_keeps_its_worst_second)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
