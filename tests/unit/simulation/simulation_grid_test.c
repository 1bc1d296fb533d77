// Compares the broad phase with a scan of every box.
#include "motion/grid.h"
#include "trial.h"

#include <string.h>

enum { MOST_BOXES = 600 };

// Each trial has its own spread and sizes, from a cluster of tiny boxes to boxes larger than any world.
typedef struct {
    tbx_vec centre;
    int spread_bits, size_bits;
} scatter;

static tbx_box roll_box(const scatter *boxes) {
    tbx_vec corner = roll_vec(-(INT64_C(1) << boxes->spread_bits), INT64_C(1) << boxes->spread_bits), size;
    size.x = roll_size(boxes->size_bits) << roll(0, 1) * 6;
    size.y = roll(0, 1) ? size.x : roll_size(boxes->size_bits);
    return tbx_box_at(tbx_add(boxes->centre, corner), size);
}

static bool within(tbx_fixed margin, const tbx_box *a, tbx_box b) {
    b = tbx_box_grown(b, tbx_xy(margin + 1, margin + 1));
    return tbx_overlap(a, &b);
}

static void check_query(const tbx_grid *grid, const tbx_box *boxes, int count, tbx_box area) {
    tbx_indices found = {0};
    int times_found[MOST_BOXES] = {0};
    tbx_grid_query(grid, area, &found);
    TBX_EACH (uint32_t, value, &found) times_found[*value]++;
    free(found.items);
    for (int index = 0; index < count; index++) {
        HOLDS(times_found[index] >= within(0, &boxes[index], area));
        HOLDS(times_found[index] <= within(2 * TBX_PX, &boxes[index], area));
    }
}

TEST(a_query_finds_each_box_that_touches_it_once_and_none_far_off) {
    static tbx_box boxes[MOST_BOXES];
    tbx_grid grid = {0}; // reused, as a match reuses it
    FOR_EACH_SEED(400) {
        scatter shape = {.centre = roll_vec(-(INT64_C(1) << 42), INT64_C(1) << 42)};
        shape.spread_bits = (int)roll(20, 41);
        shape.size_bits = (int)roll(10, 36);
        int count = (int)(seed % 4 ? roll(0, MOST_BOXES) : roll(0, 20));
        tbx_grid_clear(&grid);
        for (int index = 0; index < count; index++)
            tbx_grid_add(&grid, boxes[index] = roll_box(&shape), index);
        tbx_grid_finish(&grid);
        for (int query = 0; query < 20; query++) check_query(&grid, boxes, count, roll_box(&shape));
        for (int index = 0; index < count; index += 30)
            check_query(&grid, boxes, count, (tbx_box){boxes[index].max, boxes[index].max});
    }
    tbx_grid_free(&grid);
}

TEST(asking_for_many_boxes_at_once_finds_for_each_in_turn_all_but_itself) {
    static tbx_box boxes[MOST_BOXES];
    static tbx_grid_item items[MOST_BOXES];
    tbx_grid grid = {0};
    tbx_indices found = {0}, askers = {0}, alone = {0};
    FOR_EACH_SEED(40) {
        scatter shape = {.spread_bits = (int)roll(24, 33)};
        shape.size_bits = (int)roll(20, 28);
        size_t count = (size_t)roll(1, MOST_BOXES), next = found.count = 0;
        for (uint32_t index = 0; index < count; index++)
            items[index] = tbx_grid_item_of(boxes[index] = roll_box(&shape), index);
        tbx_grid_clear(&grid);
        tbx_grid_add_all(&grid, items, count);
        tbx_grid_finish(&grid);
        tbx_grid_query_all(&grid, items, count / 2, &found, &askers);
        tbx_grid_query_all(&grid, items + count / 2, count - count / 2, &found, &askers);
        for (uint32_t index = 0; index < count; index++) {
            tbx_grid_query(&grid, boxes[index], &alone);
            TBX_EACH (uint32_t, value, &alone) {
                if (*value == index) continue;
                HOLDS(next < found.count && askers.items[next] == index && found.items[next] == *value);
                next++;
            }
        }
        HOLDS(next == found.count);
    }
    free(found.items);
    free(askers.items);
    free(alone.items);
    tbx_grid_free(&grid);
}

// The work of querying each of `count` boxes, laid out `across` to a row.
static size_t work_for(int count, int across, tbx_vec size_px) {
    tbx_grid grid = {0};
    tbx_indices found = {0};
    size_t work = 0;
    for (int asking = 0; asking < 2; asking++) {
        for (int index = 0; index < count; index++) {
            tbx_vec corner = tbx_xy(index % across * (size_px.x + 2), index / across * (size_px.y + 2));
            tbx_box box = tbx_box_at(tbx_xy(corner.x * TBX_PX, corner.y * TBX_PX),
                                     tbx_xy(size_px.x * TBX_PX, size_px.y * TBX_PX));
            if (asking)
                work += tbx_grid_query(&grid, box, &found);
            else
                tbx_grid_add(&grid, box, index);
        }
        tbx_grid_finish(&grid);
    }
    free(found.items);
    tbx_grid_free(&grid);
    return work;
}

TEST(the_work_for_a_box_is_small_among_tiles_lanes_and_columns) {
    const size_t count = 65536, most = 64 * count;
    assert_in_range(work_for((int)count, 256, tbx_xy(16, 16)), count, most);
    assert_in_range(work_for((int)count, 1, tbx_xy(200000, 2)), count, most);
    assert_in_range(work_for((int)count, (int)count, tbx_xy(2, 200000)), count, most);
}

TEST(pairing_up_finds_each_two_boxes_that_touch_once_and_none_far_apart) {
    static tbx_box boxes[MOST_BOXES];
    static uint8_t times_found[MOST_BOXES][MOST_BOXES];
    tbx_grid grid = {0};
    tbx_grid_pairs pairs = {0};
    FOR_EACH_SEED(150) {
        scatter shape = {roll_vec(-(INT64_C(1) << 42), INT64_C(1) << 42)};
        shape.spread_bits = (int)roll(24, 34);
        shape.size_bits = (int)roll(20, 30);
        uint32_t count = (uint32_t)(seed % 4 ? roll(0, MOST_BOXES) : roll(0, 20));
        tbx_grid_clear(&grid);
        for (uint32_t index = 0; index < count; index++)
            tbx_grid_add(&grid, boxes[index] = roll_box(&shape), index);
        tbx_grid_finish(&grid);
        tbx_grid_pair_up(&grid, &pairs, SIZE_MAX);
        memset(times_found, 0, sizeof times_found);
        TBX_EACH (tbx_grid_pair, pair, &pairs)
            HOLDS(pair->low < pair->high && ++times_found[pair->low][pair->high] == 1);
        for (uint32_t high = 0; high < count; high++)
            for (uint32_t low = 0; low < high; low++)
                HOLDS(times_found[low][high] ? within(2 * TBX_PX, &boxes[low], boxes[high])
                                             : !within(0, &boxes[low], boxes[high]));
    }
    free(pairs.items);
    tbx_grid_free(&grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairing_up_finds_each_two_boxes_that_touch_once_and_none_far_apart),
        cmocka_unit_test(a_query_finds_each_box_that_touches_it_once_and_none_far_off),
        cmocka_unit_test(asking_for_many_boxes_at_once_finds_for_each_in_turn_all_but_itself),
        cmocka_unit_test(the_work_for_a_box_is_small_among_tiles_lanes_and_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
