// The rate limiter, on a clock that the test moves.
#include "base/rate_limiter.h"
#include "support/test.h"

static const tbx_rate RATE = {.interval = 10, .burst = 50};

static int take_all(tbx_rate_limiter *limiter, int64_t now) {
    int taken = 0;
    while (taken < 1000 && tbx_rate_limiter_take(limiter, RATE, now)) taken++;
    return taken;
}

TEST(a_burst_is_allowed_and_then_one_action_each_interval) {
    tbx_rate_limiter limiter = {0};
    assert_int_equal(take_all(&limiter, 0), 5);
    assert_int_equal(take_all(&limiter, 9), 0);
    assert_int_equal(take_all(&limiter, 10), 1);
    assert_int_equal(take_all(&limiter, 35), 2);
    assert_int_equal(take_all(&limiter, 40), 1);
}

TEST(a_long_pause_saves_up_only_one_burst) {
    tbx_rate_limiter limiter = {0};
    assert_int_equal(take_all(&limiter, 0), 5);
    assert_int_equal(take_all(&limiter, 1000000), 5);
}

TEST(a_charge_past_the_rate_delays_the_next_action) {
    tbx_rate_limiter limiter = {0};
    for (int action = 0; action < 7; action++) tbx_rate_limiter_charge(&limiter, RATE, 100);
    assert_false(tbx_rate_limiter_allows(limiter, RATE, 129));
    assert_true(tbx_rate_limiter_allows(limiter, RATE, 130));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_is_allowed_and_then_one_action_each_interval),
        cmocka_unit_test(a_long_pause_saves_up_only_one_burst),
        cmocka_unit_test(a_charge_past_the_rate_delays_the_next_action),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
