// Compares swept overlap with sampling many moments of the tick. The shapes lie on a small lattice, so they
// often just touch, and no overlap is brief enough to fall between two samples.
#include "motion/shape.h"
#include "trial.h"

enum { TRIALS = 6000, MOMENTS = 2048, APART = -1 };

static tbx_shape roll_shape(void) {
    tbx_shape shape = {.round = roll(0, 1)};
    tbx_vec size = roll_vec(1, 6);
    if (shape.round) size.y = size.x;
    shape.box = tbx_box_at(roll_vec(-5, 5), size);
    shape.motion = roll(0, 3) ? roll_vec(-5, 5) : tbx_xy(0, 0);
    return shape;
}

// In 1/(2 * MOMENTS) of a unit.
static int64_t centre_at(const tbx_shape *shape, tbx_axis axis, int moment) {
    return (shape->box.min.on[axis] + shape->box.max.on[axis]) * MOMENTS -
           2 * shape->motion.on[axis] * (MOMENTS - moment);
}

static int64_t half_of(const tbx_shape *shape, tbx_axis axis) {
    return (shape->box.max.on[axis] - shape->box.min.on[axis]) * MOMENTS;
}

static bool overlap_at(const tbx_shape *a, const tbx_shape *b, int moment) {
    int64_t radius = a->round * half_of(a, TBX_X) + b->round * half_of(b, TBX_X);
    tbx_vec gap;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        gap.on[axis] = tbx_abs(centre_at(a, axis, moment) - centre_at(b, axis, moment)) -
                       !a->round * half_of(a, axis) - !b->round * half_of(b, axis);
    if (radius == 0) return gap.x < 0 && gap.y < 0;
    gap = tbx_xy(tbx_max(gap.x, 0), tbx_max(gap.y, 0));
    return gap.x * gap.x + gap.y * gap.y < radius * radius;
}

static int first_overlap(const tbx_shape *a, const tbx_shape *b) {
    for (int moment = 0; moment <= MOMENTS; moment++)
        if (overlap_at(a, b, moment)) return moment;
    return APART;
}

static tbx_vec times(tbx_vec vector, int64_t factor) {
    return tbx_xy(vector.x * factor, vector.y * factor);
}

static tbx_shape enlarged(tbx_shape shape, int64_t factor, tbx_vec origin) {
    tbx_box box = {tbx_add(origin, times(shape.box.min, factor)),
                   tbx_add(origin, times(shape.box.max, factor))};
    return (tbx_shape){box, times(shape.motion, factor), shape.round};
}

TEST(shapes_meet_if_and_only_if_they_overlap_at_some_moment_at_any_scale) {
    int met = 0;
    FOR_EACH_SEED(TRIALS) {
        tbx_shape a = roll_shape(), b = roll_shape();
        bool overlap = first_overlap(&a, &b) != APART;
        int64_t factor = 1 + roll_size(38); // up to shapes larger than the largest world
        tbx_vec origin = roll_vec(-TBX_MAX_COORDINATE_PX * TBX_PX, TBX_MAX_COORDINATE_PX * TBX_PX);
        a = enlarged(a, factor, origin);
        b = enlarged(b, factor, origin);
        HOLDS(tbx_shapes_meet(&a, &b) == overlap);
        HOLDS(tbx_shapes_meet(&b, &a) == overlap);
        met += overlap;
    }
    assert_in_range(met, TRIALS / 5, TRIALS * 4 / 5);
}

TEST(the_meeting_time_is_that_of_the_first_overlap) {
    FOR_EACH_SEED(TRIALS) {
        tbx_shape a = roll_shape(), b = roll_shape();
        int64_t first = first_overlap(&a, &b), moment = TBX_WHOLE_TICK / MOMENTS;
        if (first == APART) continue;
        a = enlarged(a, 1000 * TBX_PX, tbx_xy(0, 0));
        b = enlarged(b, 1000 * TBX_PX, tbx_xy(0, 0));
        int64_t time = tbx_meeting_time(&a, &b);
        HOLDS(time >= (first - 1) * moment && time <= first * moment);
        HOLDS(time == tbx_meeting_time(&b, &a));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_meet_if_and_only_if_they_overlap_at_some_moment_at_any_scale),
        cmocka_unit_test(the_meeting_time_is_that_of_the_first_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
