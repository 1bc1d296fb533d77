// Compares the occupancy bitmap with a scan of every wall.
#include "motion/occupancy.h"
#include "trial.h"

enum { WALLS = 40, QUERIES = 500 };

// Some lie partly or wholly outside the bounds.
static tbx_box roll_box(tbx_box bounds, int size_bits) {
    tbx_vec margin = tbx_xy((bounds.max.x - bounds.min.x) / 8, (bounds.max.y - bounds.min.y) / 8), at, size;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
        at.on[axis] = roll(bounds.min.on[axis] - margin.on[axis], bounds.max.on[axis] + margin.on[axis]);
        size.on[axis] = roll_size(size_bits);
    }
    return tbx_box_at(at, size);
}

TEST(no_area_that_touches_a_wall_is_ruled_out_and_many_others_are) {
    int ruled_out = 0;
    FOR_EACH_SEED(200) {
        int bits = (int)roll(24, 39);
        tbx_vec origin = roll_vec(-1000 * TBX_PX, 1000 * TBX_PX);
        tbx_box bounds = tbx_box_at(origin, roll_vec(1, INT64_C(1) << bits)), walls[WALLS];
        tbx_occupancy occupancy;
        tbx_occupancy_start(&occupancy, bounds);
        for (int index = 0; index < WALLS; index++)
            tbx_occupancy_mark(&occupancy, walls[index] = roll_box(bounds, bits - 1));
        for (int query = 0; query < QUERIES; query++) {
            tbx_box area = roll_box(bounds, bits - 1);
            if (query < WALLS) area = tbx_box_at(walls[query].max, tbx_sub(area.max, area.min));
            if (!tbx_occupancy_rules_out(&occupancy, &area)) continue;
            ruled_out++;
            area = tbx_box_grown(area, tbx_xy(1, 1));
            for (int index = 0; index < WALLS; index++) HOLDS(!tbx_overlap(&area, &walls[index]));
        }
        tbx_occupancy_free(&occupancy);
    }
    assert_true(ruled_out > 200 * QUERIES / 5);
}

TEST(a_heap_of_huge_walls_is_given_up_on) {
    tbx_box bounds = {.max = tbx_xy(8192 * TBX_PX, 8192 * TBX_PX)}, half = bounds;
    tbx_box far_corner = {bounds.max, bounds.max};
    half.max.x /= 2;
    tbx_occupancy occupancy;
    tbx_occupancy_start(&occupancy, bounds);
    tbx_occupancy_mark(&occupancy, half);
    assert_true(tbx_occupancy_rules_out(&occupancy, &far_corner));
    for (int index = 0; index < 1000 * 1000; index++) tbx_occupancy_mark(&occupancy, half);
    assert_false(tbx_occupancy_rules_out(&occupancy, &far_corner));
    tbx_occupancy_free(&occupancy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_area_that_touches_a_wall_is_ruled_out_and_many_others_are),
        cmocka_unit_test(a_heap_of_huge_walls_is_given_up_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
