// Polygons on the wire: as themselves, and as steps.
#include "base/random.h"
#include "motion/polygon.h"
#include "support/test.h"
#include "wire/setup.h"
#include "wire/shapes.h"
#include "wire/stairs.h"

static void add_ramp(tbx_solids *walls, tbx_vec foot, tbx_vec size) {
    tbx_vec points[] = {foot, tbx_xy(foot.x + size.x, foot.y - size.y), tbx_xy(foot.x + size.x, foot.y)};
    assert_int_equal(tbx_solids_add_polygon(walls, points, (tbx_polygon){.count = 3, .closed = true}),
                     TBX_POLYGON_ADDED);
}

// Boxes, lines and polygons in any order. Those that cross themselves are left out.
static tbx_solids random_walls(uint64_t seed, tbx_fixed grain, int64_t reach) {
    tbx_random random = {seed};
    tbx_solids walls = {0};
    while (walls.points.count < 2000) {
        tbx_vec points[6];
        for (size_t index = 0; index < 2 * TBX_COUNT(points); index++)
            points[index / 2].on[index % 2] = grain * tbx_random_between(&random, -reach, reach);
        uint64_t bits = tbx_random_next(&random);
        tbx_solids_add_polygon(&walls, points,
                               (tbx_polygon){0, 2 + (uint32_t)(bits % 5), bits & 8, bits & 16, bits & 32});
        if (bits % 7 == 0)
            tbx_solids_add(&walls, (tbx_solid){{.max = tbx_xy(grain, grain)}, .round = bits & 8});
    }
    tbx_put_boxes_first(&walls);
    return walls;
}

static size_t send_all(const tbx_solids *walls, tbx_solids *received) {
    uint8_t buffer[TBX_MAX_CONTROL - 64];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_walls(&writer, walls->items, tbx_box_count(walls));
    assert_true(tbx_read_walls(tbx_written(&writer), received));
    size_t bytes = 0;
    for (size_t next = 0; next < walls->polygons.count; bytes += writer.size) {
        writer = TBX_WRITER(buffer);
        tbx_control message = tbx_write_shapes(&writer, walls, &next);
        assert_true(!writer.overflowed && tbx_read_shapes(&message, received));
    }
    return bytes;
}

TEST(a_client_gets_the_same_pieces_in_the_same_order) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        tbx_solids sent = seed % 2 ? random_walls(seed, 1, TBX_MAX_PLACE) : random_walls(seed, TBX_PX, 50),
                   got = {0};
        send_all(&sent, &got);
        assert_int_equal(got.count, sent.count);
        assert_memory_equal(got.points.items, sent.points.items, sent.points.count * sizeof(tbx_vec));
        assert_memory_equal(got.trapezoids.items, sent.trapezoids.items,
                            sent.trapezoids.count * sizeof(tbx_trapezoid));
        for (const tbx_solid *a = sent.items, *b = got.items; a < sent.items + sent.count; a++, b++) {
            assert_memory_equal(&a->box, &b->box, sizeof a->box);
            assert_true(a->slot == b->slot && a->one_way == b->one_way && a->hidden == b->hidden &&
                        a->round == b->round);
        }
        tbx_solids_free(&sent);
        tbx_solids_free(&got);
    }
}

static bool accepts(int64_t unit, const int64_t *numbers, size_t count) {
    uint8_t buffer[TBX_MAX_CONTROL];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_array(&writer, count);
    for (size_t index = 0; index < count; index++) tbx_write_int(&writer, numbers[index]);
    tbx_solids walls = {0};
    bool sound = tbx_read_shapes(&(tbx_control){.unit = unit, .items = tbx_written(&writer)}, &walls);
    tbx_solids_free(&walls);
    return sound;
}

#define ACCEPTS(unit, ...) accepts(unit, (int64_t[]){__VA_ARGS__}, TBX_COUNT(((int64_t[]){__VA_ARGS__})))

TEST(a_shape_that_no_level_could_have_is_refused) {
    assert_true(ACCEPTS(100 * TBX_PX, 4, 3, 2, 4, 1, -1, 0, 1));
    assert_true(ACCEPTS(TBX_MAX_PLACE, 0, 2, -1, -1, 2, 2));
    assert_false(ACCEPTS(TBX_MAX_PLACE, 0, 2, 1, 1, 1, 0));
    assert_false(ACCEPTS(INT64_C(1) << 53, 0, 2, 0, 0, INT64_MAX, 1));
    assert_false(ACCEPTS(0, 0, 2, 0, 0, 1, 1));
    assert_false(ACCEPTS(1, 0, 1, 5, 5));
    assert_false(ACCEPTS(1, 0, 2, 5, 5, 0, 0));
    assert_false(ACCEPTS(1, 0, 3, 5, 5, 1, 1));
    assert_false(ACCEPTS(1, 0, 2, 5, 5, 1, 1, 0));
    assert_false(ACCEPTS(TBX_PX, 4, 4, 0, 0, 9, 9, 0, -9, -9, 9));
}

TEST(a_message_holds_the_longest_line_and_no_more) {
    int64_t numbers[2 * (TBX_MAX_POLYGON_POINTS + 2)];
    for (size_t index = 0; index < TBX_COUNT(numbers); index++) numbers[index] = 1;
    numbers[1] = TBX_MAX_POLYGON_POINTS;
    assert_true(accepts(1, numbers, TBX_COUNT(numbers) - 2));
    numbers[1]++;
    assert_false(accepts(1, numbers, TBX_COUNT(numbers)));
}

static bool is_inside(const tbx_trapezoid *piece, tbx_box box) {
    for (int side = 0; side < 2; side++) {
        tbx_fixed x = side ? box.max.x : box.min.x;
        if (box.min.y < tbx_edge_y(piece->top, x) || box.max.y > tbx_edge_y(piece->bottom, x)) return false;
    }
    return true;
}

TEST(a_step_is_inside_its_piece_or_is_a_line_beneath_its_top) {
    tbx_solids walls = random_walls(1, 1, 100 * TBX_PX);
    tbx_stairs stairs = {tbx_stairs_step_size(&walls), tbx_box_count(&walls)};
    assert_int_equal(stairs.step_size, 2 * TBX_PX);
    int inside = 0, lines = 0;
    while (stairs.wall < walls.count) {
        const tbx_solid *wall = &walls.items[stairs.wall];
        const tbx_trapezoid *piece = tbx_trapezoid_of(&walls, wall);
        tbx_solid step = tbx_stairs_next(&stairs, &walls);
        tbx_box box = step.box;
        assert_true(tbx_box_contains(&wall->box, &box) && step.one_way == wall->one_way &&
                    step.hidden == wall->hidden);
        tbx_fixed left = box.min.y - tbx_edge_y(piece->top, box.min.x),
                  right = box.min.y - tbx_edge_y(piece->top, box.max.x);
        assert_true(tbx_min(left, right) == 0);
        assert_true(tbx_min(tbx_max(left, right), box.max.x - box.min.x) <= stairs.step_size + 2);
        assert_true(is_inside(piece, box) || box.min.x == box.max.x || box.min.y == box.max.y);
        *(is_inside(piece, box) ? &inside : &lines) += 1;
    }
    assert_true(inside > 1000 && lines > 1000);
    tbx_solids_free(&walls);
}

// Also checks that a client accepts each one.
static size_t count_steps(const tbx_solids *walls) {
    tbx_solids received = {0};
    for (tbx_stairs stairs = {tbx_stairs_step_size(walls)}; stairs.wall < walls->count;) {
        uint8_t buffer[64];
        tbx_writer writer = TBX_WRITER(buffer);
        tbx_solid step = tbx_stairs_next(&stairs, walls);
        tbx_write_walls(&writer, &step, 1);
        assert_true(tbx_read_walls(tbx_written(&writer), &received));
    }
    size_t count = received.count;
    tbx_solids_free(&received);
    return count;
}

TEST(a_hundred_thousand_slope_tiles_take_eight_bytes_and_three_steps_each) {
    enum { TILES = 100000 };
    const tbx_fixed side = 16 * TBX_PX;
    tbx_solids walls = {0}, received = {0};
    for (int tile = 0; tile < TILES; tile++)
        add_ramp(&walls, tbx_xy(tile % 500 * side, tile / 500 * side), tbx_xy(side, side));
    assert_in_range(send_all(&walls, &received), 8 * TILES, 8 * TILES + TILES / 20);
    assert_int_equal(count_steps(&walls), 3 * TILES);
    tbx_solids_free(&walls);
    tbx_solids_free(&received);
}

TEST(the_steps_of_the_largest_ramp_are_few_and_in_range) {
    tbx_solids walls = {0};
    add_ramp(&walls, tbx_xy(-TBX_MAX_PLACE, TBX_MAX_PLACE), tbx_xy(2 * TBX_MAX_PLACE, 2 * TBX_MAX_PLACE));
    assert_in_range(count_steps(&walls), TBX_MAX_EXTRA_STEPS / 2, TBX_MAX_EXTRA_STEPS + 1);
    tbx_solids_free(&walls);
}

TEST(steps_and_shapes_stay_within_the_limit_on_walls) {
    tbx_solids walls = {0};
    while (walls.count < TBX_MAX_WALLS_SENT - 3) tbx_solids_add(&walls, (tbx_solid){0});
    add_ramp(&walls, tbx_xy(0, 0), tbx_xy(100 * TBX_PX, 100 * TBX_PX));
    assert_in_range(count_steps(&walls), TBX_MAX_WALLS_SENT - 1, TBX_MAX_WALLS_SENT);

    uint8_t buffer[64];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_control ramp = tbx_write_shapes(&writer, &walls, &(size_t){0});
    assert_true(tbx_read_shapes(&ramp, &walls) && tbx_read_shapes(&ramp, &walls));
    assert_false(tbx_read_shapes(&ramp, &walls));
    tbx_solids_free(&walls);
}

TEST(boxes_after_shapes_are_refused) {
    tbx_solids walls = {0};
    const tbx_span box = {(const uint8_t[]){0x95, 0, 0, 1, 1, 0}, 6};
    assert_true(tbx_read_walls(box, &walls));
    add_ramp(&walls, tbx_xy(0, 0), tbx_xy(TBX_PX, TBX_PX));
    assert_false(tbx_read_walls(box, &walls));
    tbx_solids_free(&walls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_gets_the_same_pieces_in_the_same_order),
        cmocka_unit_test(a_shape_that_no_level_could_have_is_refused),
        cmocka_unit_test(a_message_holds_the_longest_line_and_no_more),
        cmocka_unit_test(a_step_is_inside_its_piece_or_is_a_line_beneath_its_top),
        cmocka_unit_test(a_hundred_thousand_slope_tiles_take_eight_bytes_and_three_steps_each),
        cmocka_unit_test(the_steps_of_the_largest_ramp_are_few_and_in_range),
        cmocka_unit_test(steps_and_shapes_stay_within_the_limit_on_walls),
        cmocka_unit_test(boxes_after_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
