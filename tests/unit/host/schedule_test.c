// When ticks are due.
#include "base/memory.h"
#include "base/random.h"
#include "host/system/schedule.h"
#include "support/test.h"

static const int64_t START_NS = 123456789, RATES[] = {10, 60, 77, 240};

TEST(a_tick_is_due_at_its_deadline_and_not_before) {
    for (const int64_t *rate = RATES; rate < RATES + TBX_COUNT(RATES); rate++) {
        tbx_schedule schedule = {START_NS, *rate};
        for (int tick = 0; tick < 1000; tick++) {
            int64_t deadline = tbx_schedule_deadline(&schedule);
            assert_int_equal(tbx_schedule_take(&schedule, deadline - 1), 0);
            assert_int_equal(tbx_schedule_take(&schedule, deadline), 1);
            assert_int_equal(tbx_schedule_take(&schedule, deadline), 0);
        }
    }
}

TEST(an_hour_of_late_wakes_loses_no_tick) {
    for (const int64_t *rate = RATES; rate < RATES + TBX_COUNT(RATES); rate++) {
        tbx_schedule schedule = {START_NS, *rate};
        tbx_random random = {1};
        int64_t ticks = 0, end = START_NS + 3600 * TBX_SECOND_NS - 1;
        for (int64_t now = START_NS; now < end;
             now = tbx_schedule_deadline(&schedule) + tbx_random_between(&random, 0, 30000000))
            ticks += tbx_schedule_take(&schedule, now);
        assert_int_equal(ticks + tbx_schedule_take(&schedule, end), 3600 * *rate);
        assert_int_equal(schedule.skipped, 0);
    }
}

TEST(a_long_stall_is_caught_up_by_a_quarter_of_a_second_and_keeps_the_beat) {
    tbx_schedule schedule = {START_NS, 60};
    assert_int_equal(tbx_schedule_take(&schedule, START_NS + 10 * TBX_SECOND_NS - 1), 15);
    assert_int_equal(schedule.skipped, 600 - 15);
    assert_int_equal(tbx_schedule_deadline(&schedule), START_NS + 10 * TBX_SECOND_NS);
}

TEST(a_century_overflows_nothing) {
    const int64_t seconds = INT64_C(100) * 365 * 86400;
    tbx_schedule schedule = {START_NS, 240, seconds * 240};
    assert_int_equal(tbx_schedule_deadline(&schedule), START_NS + seconds * TBX_SECOND_NS);
    assert_int_equal(tbx_schedule_take(&schedule, START_NS + seconds * TBX_SECOND_NS), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_is_due_at_its_deadline_and_not_before),
        cmocka_unit_test(an_hour_of_late_wakes_loses_no_tick),
        cmocka_unit_test(a_long_stall_is_caught_up_by_a_quarter_of_a_second_and_keeps_the_beat),
        cmocka_unit_test(a_century_overflows_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
