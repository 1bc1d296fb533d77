// The estimate of what one more match would cost.
#include "host/worker/load.h"
#include "support/test.h"

TEST(a_heavy_match_is_forgotten_soon_after_it_has_closed) {
    tbx_metrics metrics = {.match_ppm = 1000};
    tbx_load load = tbx_load_new(&metrics);
    for (int tick = 0; tick < 60; tick++)
        tbx_load_add(&load, &(tbx_load_sample){60, 1, 5000000, {.played = 1, .playing_ns = 5000000}},
                     &metrics);
    assert_int_equal(metrics.match_ppm, 300000);
    for (int tick = 0; tick < 6 * 60; tick++) tbx_load_add(&load, &(tbx_load_sample){60, 1}, &metrics);
    assert_in_range(metrics.match_ppm, 1000, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_heavy_match_is_forgotten_soon_after_it_has_closed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
