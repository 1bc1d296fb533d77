// The movement step by itself, as a client's prediction calls it.
#include "motion/depenetrate.h"
#include "motion/steer.h"
#include "motion/step.h"
#include "trial.h"

static const tbx_solids no_walls;

static tbx_vec px(tbx_vec whole) {
    return tbx_xy(whole.x * TBX_PX, whole.y * TBX_PX);
}

// How far a top-down player gets.
static tbx_vec run(double speed, int rate, int ticks, tbx_input input) {
    tbx_scene scene = {0};
    tbx_scene_set(&scene, (tbx_box){px(tbx_xy(-100000, -100000)), px(tbx_xy(100000, 100000))}, &no_walls,
                  NULL, rate);
    tbx_fields fields = tbx_default_fields(rate);
    fields.w = fields.h = TBX_PX;
    fields.control = TBX_CONTROL_TOP_DOWN;
    fields.speed = tbx_unit_in(TBX_UNIT_SPEED, speed, rate);
    tbx_body body = {0};
    for (int tick = 0; tick < ticks; tick++) tbx_step(&body, &fields, &input, &scene);
    tbx_scene_free(&scene);
    return body.at;
}

TEST(at_every_tick_rate_77_px_a_second_is_231_px_in_three_and_alike_in_all_directions) {
    for (int rate = TBX_MIN_TICK_RATE; rate <= TBX_MAX_TICK_RATE; rate++) {
        tbx_fixed right = run(77, rate, 3 * rate, (tbx_input){.move_x = TBX_ONE}).x;
        assert_near(tbx_to_px(right), 231, 0.001);
        assert_true(tbx_same(run(77, rate, 3 * rate, (tbx_input){.move_x = -TBX_ONE}), tbx_xy(-right, 0)));
        assert_true(tbx_same(run(77, rate, 3 * rate, (tbx_input){.move_y = TBX_ONE}), tbx_xy(0, right)));
        assert_true(tbx_same(run(77, rate, 3 * rate, (tbx_input){.move_y = -TBX_ONE}), tbx_xy(0, -right)));
        tbx_vec diagonal = run(77, rate, 3 * rate, (tbx_input){.move_x = TBX_ONE, .move_y = -TBX_ONE});
        assert_near(tbx_to_px(diagonal.x), 163.3417, 0.001);
        assert_int_equal(diagonal.x, -diagonal.y);
    }
}

TEST(whole_pixels_a_tick_are_exact_at_every_tick_rate) {
    for (int rate = TBX_MIN_TICK_RATE; rate <= TBX_MAX_TICK_RATE; rate++)
        assert_int_equal(run(7 * rate, rate, 100, (tbx_input){.move_x = TBX_ONE}).x, 700 * TBX_PX);
}

TEST(no_stick_is_faster_than_the_speed) {
    FOR_EACH_SEED(5000) {
        tbx_vec stick = roll_vec(INT16_MIN, INT16_MAX);
        tbx_vec moved = run(65536, 10, 1, (tbx_input){(int16_t)stick.x, (int16_t)stick.y});
        double x = tbx_to_px(moved.x), y = tbx_to_px(moved.y);
        HOLDS(x * x + y * y < 6553.6001 * 6553.6001);
    }
}

static tbx_vec face(tbx_body *body, const tbx_fields *fields, tbx_input input) {
    tbx_steer(body, fields, &input, 1000 * TBX_PX);
    return tbx_facing(body, fields, &input);
}

TEST(facing_is_the_aim_or_else_the_last_way_moved) {
    tbx_fields fields = tbx_default_fields(60);
    tbx_body body = {0};
    fields.control = TBX_CONTROL_TOP_DOWN;
    assert_true(tbx_is_zero(face(&body, &fields, (tbx_input){.move_y = 100})));
    fields.facing = TBX_FACING_MOVE;
    assert_true(tbx_same(face(&body, &fields, (tbx_input){0}), tbx_xy(TBX_ONE, 0)));
    assert_true(tbx_same(face(&body, &fields, (tbx_input){-30, 40}), tbx_xy(-6000, 8000)));
    assert_true(tbx_same(face(&body, &fields, (tbx_input){.aim_y = -5}), tbx_xy(-6000, 8000)));
    fields.facing = TBX_FACING_AIM;
    assert_true(tbx_same(face(&body, &fields, (tbx_input){.aim_y = -5}), tbx_xy(0, -TBX_ONE)));
    assert_true(tbx_same(face(&body, &fields, (tbx_input){0}), tbx_xy(-6000, 8000)));
    fields.control = TBX_CONTROL_PLATFORMER;
    assert_true(tbx_same(face(&body, &fields, (tbx_input){-30, 40}), tbx_xy(-TBX_ONE, 0)));
    fields.control = TBX_CONTROL_NONE;
    body.velocity = px(tbx_xy(0, 3));
    assert_true(tbx_same(face(&body, &fields, (tbx_input){0}), tbx_xy(0, TBX_ONE)));
}

enum { SIDE_PX = 48 };

// Everything lies on whole pixels, so the nearest free place does too. Ties go to the highest, then the
// leftmost.
static bool search_every_place(const tbx_solids *walls, tbx_vec start, tbx_vec size, tbx_vec *best) {
    int64_t least = INT64_MAX;
    for (int64_t y = 0; y + size.y <= SIDE_PX; y++) {
        for (int64_t x = 0; x + size.x <= SIDE_PX; x++) {
            int64_t distance = (x - start.x) * (x - start.x) + (y - start.y) * (y - start.y);
            tbx_box box = tbx_box_at(px(tbx_xy(x, y)), px(size));
            bool better = distance < least;
            TBX_EACH (tbx_solid, wall, walls)
                better = better && (wall->one_way || !tbx_overlap(&box, &wall->box));
            if (!better) continue;
            least = distance;
            *best = box.min;
        }
    }
    return least != INT64_MAX;
}

TEST(the_free_place_found_is_the_nearest_of_all) {
    tbx_solids walls = {0};
    tbx_scene scene = {0};
    int crowded_out = 0;
    FOR_EACH_SEED(1500) {
        tbx_solids_clear(&walls);
        for (int64_t left = roll(1, 30); left > 0; left--) {
            tbx_vec corner = px(roll_vec(-8, SIDE_PX));
            tbx_solids_add(&walls,
                           (tbx_solid){tbx_box_at(corner, px(roll_vec(0, 24))), .one_way = left % 9 == 0});
        }
        tbx_solids_finish(&walls);
        tbx_scene_set(&scene, (tbx_box){.max = px(tbx_xy(SIDE_PX, SIDE_PX))}, &walls, NULL, 60);
        tbx_vec size = roll_vec(1, 16), start = roll_vec(0, SIDE_PX - 16), found = px(start), best = found;
        bool exists = search_every_place(&walls, start, size, &best);
        HOLDS(tbx_depenetrate(&scene, &found, px(size), NULL) == exists);
        HOLDS(tbx_same(found, best));
        crowded_out += !exists;
    }
    assert_in_range(crowded_out, 10, 750);
    tbx_scene_free(&scene);
    tbx_solids_free(&walls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_every_tick_rate_77_px_a_second_is_231_px_in_three_and_alike_in_all_directions),
        cmocka_unit_test(whole_pixels_a_tick_are_exact_at_every_tick_rate),
        cmocka_unit_test(no_stick_is_faster_than_the_speed),
        cmocka_unit_test(facing_is_the_aim_or_else_the_last_way_moved),
        cmocka_unit_test(the_free_place_found_is_the_nearest_of_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
