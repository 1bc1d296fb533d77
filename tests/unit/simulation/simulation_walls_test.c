// At any speed, angle and tick rate, no mover ends up beyond a wall, inside one, or stuck on a seam.
#include "motion/placement.h"
#include "motion/wide.h"
#include "playground.h"

#include <math.h>

static const double TOLERANCE = 1e-4; // px

static int roll_rate(void) {
    return roll(0, 1) ? 60 : (int)roll(TBX_MIN_TICK_RATE, TBX_MAX_TICK_RATE);
}

static int trials(int count) {
    return in_quick_tier() ? count / 4 : count;
}

static tbx_vec roll_velocity(const playground *self) {
    tbx_fixed most = tbx_max(self->scene.max_speed >> roll(0, 11), 1);
    tbx_vec velocity = roll_vec(-most, most);
    int64_t form = roll(0, 7);
    if (form == 0) velocity.y = velocity.x;
    if (form == 1) velocity.on[roll(0, 1)] = 0;
    return form == 2 ? px_at(round(tbx_to_px(velocity.x)), round(tbx_to_px(velocity.y))) : velocity;
}

static void add_clutter(playground *self, bool with_shapes) {
    for (int64_t left = roll(0, 14); left > 0; left--) {
        tbx_vec at = px_at(roll_px(-250, 250), roll_px(-250, 250)), points[12];
        size_t count = roll_star(points, TBX_COUNT(points), 10, 60);
        for (size_t index = 0; index < count; index++) points[index] = tbx_add(points[index], at);
        if (with_shapes && roll(0, 2))
            playground_add_shape(self, points, count, roll(0, 1));
        else
            playground_add_box(self,
                               tbx_box_at(at, px_at(roll(0, 5) ? roll_px(0.1, 80) : 0, roll_px(0.1, 80))));
    }
}

static tbx_fields roll_mover(const playground *self) {
    bool is_round = roll(0, 2) == 0;
    tbx_fields fields = playground_fields(self, roll_px(0.5, 40), is_round ? 0 : roll_px(0.5, 40));
    fields.mass = is_round ? TBX_ONE : 0;
    fields.bounciness = roll(0, 1) * roll(0, TBX_ONE);
    fields.on_wall = roll(0, 2) ? TBX_SLIDE : TBX_BOUNCE;
    fields.gravity = roll(0, 1) * tbx_unit_in(TBX_UNIT_ACCELERATION, roll_px(-500, 3000), self->rate);
    fields.max_slope = roll(0, 3) ? fields.max_slope : roll(0, 89 * TBX_ONE);
    fields.step_height = roll(0, 3) ? 0 : roll(0, 12 * TBX_PX);
    return fields;
}

// A room whose walls are lines with no thickness. Returns its corners.
static size_t add_room(playground *self, tbx_vec corners[25], bool with_shapes) {
    size_t count = 4;
    for (size_t index = 0; index < count; index++)
        corners[index] = px_at(index % 3 ? 300 : -300, index / 2 ? 300 : -300);
    if (with_shapes) count = roll_star(corners, 24, 200, 400);
    corners[count] = corners[0];
    playground_add_shape(self, corners, count + 1, false);
    return count;
}

TEST(nothing_leaves_a_closed_room_or_ends_inside_a_wall) {
    int stops = 0;
    FOR_EACH_SEED(trials(4000)) {
        playground *self = playground_open(roll_rate());
        tbx_vec room[25];
        size_t corners = add_room(self, room, seed % 4 != 0);
        add_clutter(self, seed % 4 != 0);
        playground_finish(self);
        tbx_actor *mover = playground_add(self, roll_mover(self), px_at(roll_px(-60, 20), roll_px(-60, 20)));
        HOLDS(tbx_settle(&mover->body, mover->fields, &self->scene) == TBX_STEP_ALIVE);
        for (int tick = 0; tick < 150 && (tick > 0 || model_contains(room, corners, centre_of(mover)));
             tick++) {
            if (roll(0, 9) == 0) mover->body.velocity = roll_velocity(self);
            playground_step(self);
            HOLDS(mover->life == TBX_LIFE_ALIVE && mover->teleports == 0);
            HOLDS(model_contains(room, corners, centre_of(mover)));
            HOLDS(!model_overlaps_wall(self, mover, mover->body.at, TOLERANCE));
            stops += mover->stopped != 0;
        }
        playground_close(self);
    }
    assert_true(stops > 20000);
}

// In steps well under the mover's size. Returns the share of the motion, or more than 1 if the way is clear.
static double first_overlap(const playground *self, const tbx_actor *mover, tbx_vec start, tbx_vec motion,
                            double margin) {
    int steps = 1 + (int)(tbx_to_px(tbx_length(motion)) * 4);
    for (int step = 0; step <= steps; step++)
        if (model_overlaps_wall(self, mover, tbx_add(start, tbx_scale(motion, step, steps)), margin))
            return (double)step / steps;
    return 2;
}

TEST(a_shot_ends_where_its_straight_line_first_meets_a_wall) {
    int hits = 0;
    FOR_EACH_SEED(trials(2000)) {
        playground *self = playground_open(roll_rate());
        add_clutter(self, seed % 2);
        playground_finish(self);
        tbx_fields fields = roll_mover(self);
        fields.gravity = 0;
        fields.on_wall = TBX_DESPAWN;
        tbx_vec start = px_at(roll_px(-250, 250), roll_px(-250, 250)),
                motion = px_at(roll_px(-270, 270), roll_px(-270, 270));
        tbx_actor *shot = playground_add(self, fields, start);
        shot->body.velocity = motion;
        playground_step(self);
        tbx_vec went = tbx_sub(shot->body.at, start);
        bool ended = shot->life == TBX_LIFE_REMOVED;
        if (model_overlaps_wall(self, shot, start, TOLERANCE)) {
            HOLDS(ended && tbx_is_zero(went));
        } else {
            HOLDS(first_overlap(self, shot, start, went, 0.005) > 1);
            HOLDS(ended ? model_overlaps_wall(self, shot, shot->body.at, -0.01) : tbx_same(went, motion));
            HOLDS(tbx_abs(tbx_along(went, tbx_direction(tbx_xy(motion.y, -motion.x)))) < TBX_PX / 100);
            hits += ended;
        }
        playground_close(self);
    }
    assert_true(hits > trials(2000) / 5);
}

TEST(a_fast_mover_aimed_at_a_pillar_does_not_come_out_beyond_it) {
    FOR_EACH_SEED(trials(8000)) {
        playground *self = playground_open(roll_rate());
        playground_add_box(self, (tbx_box){px_at(-8, -8), px_at(8, 8)});
        playground_finish(self);
        tbx_fields fields = playground_fields(self, roll_px(1, 24), roll_px(1, 24));
        fields.on_wall = roll(TBX_SLIDE, TBX_DESPAWN);
        double angle = roll_px(0, 360) * M_PI / 180, distance = roll_px(30, 120),
               speed = distance + roll_px(0, 140);
        tbx_vec from = px_at(distance * cos(angle), distance * sin(angle));
        tbx_actor *mover = playground_add(self, fields, tbx_sub(from, tbx_xy(fields.w / 2, fields.h / 2)));
        mover->body.velocity = px_at(-speed * cos(angle), -speed * sin(angle));
        playground_step(self);
        tbx_vec to = centre_of(mover);
        HOLDS(mover->stopped);
        // It is still on its own side of the face that stopped it.
        HOLDS((to.x * tbx_sign(from.x) >= 8 * TBX_PX + fields.w / 2 - 1) ||
              (to.y * tbx_sign(from.y) >= 8 * TBX_PX + fields.h / 2 - 1));
        playground_close(self);
    }
}

enum { HILL_POINTS = 40 };

// Ground from x = 0, each stretch of it a polygon, a line, a box, or part of a longer polygon.
static void add_hills(playground *self, tbx_vec ground[HILL_POINTS], double steepest) {
    ground[0] = px_at(0, 0);
    double slope = 0;
    for (int index = 1; index < HILL_POINTS; index++) {
        int64_t form = roll(0, 4);
        if (form > 0)
            slope = form == 1   ? 0
                    : form == 2 ? steepest * (double)roll(-1, 1)
                                : steepest * roll_px(-100, 100) / 100;
        double run = index == 1 || index == HILL_POINTS - 1 ? 100 : roll_px(2, 80);
        ground[index] = tbx_add(ground[index - 1], px_at(run, run * slope));
    }
    for (int first = 0, last; first < HILL_POINTS - 1; first = last) {
        last = (int)tbx_min(first + (roll(0, 1) ? 1 : roll(1, 6)), HILL_POINTS - 1);
        tbx_vec points[9];
        size_t count = 0;
        for (int index = first; index <= last; index++) points[count++] = ground[index];
        points[count] = tbx_xy(ground[last].x, 90000 * TBX_PX);
        points[count + 1] = tbx_xy(ground[first].x, 90000 * TBX_PX);
        if (count == 2 && points[0].y == points[1].y)
            playground_add_box(self, (tbx_box){points[0], points[2]});
        else if (roll(0, 3))
            playground_add_shape(self, points, count + 2, true);
        else
            playground_add_shape(self, points, count, false);
    }
}

TEST(a_walker_crosses_any_walkable_ground_at_its_full_speed_and_never_leaves_it) {
    FOR_EACH_SEED(trials(1200)) {
        playground *self = playground_open(roll_rate());
        bool is_round = roll(0, 3) == 0;
        tbx_fields fields = playground_fields(self, roll_px(2, 40), is_round ? 0 : roll_px(2, 40));
        fields.mass = is_round ? TBX_ONE : 0;
        fields.max_slope = roll(0, 1) ? fields.max_slope : roll(5, 75) * TBX_ONE;
        fields.control = TBX_CONTROL_PLATFORMER;
        fields.speed = tbx_unit_in(TBX_UNIT_SPEED, roll_px(100, 900), self->rate);
        fields.gravity = tbx_unit_in(TBX_UNIT_ACCELERATION, roll_px(200, 3000), self->rate);
        tbx_vec ground[HILL_POINTS];
        add_hills(self, ground, tan((double)fields.max_slope / TBX_ONE * M_PI / 180));
        playground_finish(self);
        int way = roll(0, 1) ? 1 : -1;
        tbx_vec end = ground[way > 0 ? 0 : HILL_POINTS - 1];
        tbx_actor *walker = playground_add(self, fields, tbx_add(end, px_at(way > 0 ? 1 : -42, -200)));
        while (!walker->body.grounded) playground_step(self);
        self->inputs[0].move_x = (int16_t)(way * TBX_ONE);
        for (tbx_fixed x = walker->body.at.x + way * fields.speed;
             x > 0 && x + fields.w < ground[HILL_POINTS - 1].x; x += way * fields.speed) {
            playground_step(self);
            HOLDS(tbx_abs(walker->body.at.x - x) < TBX_PX / 50 && walker->body.grounded);
            HOLDS(!model_overlaps_wall(self, walker, walker->body.at, TOLERANCE) &&
                  model_overlaps_wall(self, walker, walker->body.at, -0.01));
            x = walker->body.at.x;
        }
        self->inputs[0].move_x = 0;
        playground_step(self);
        tbx_body resting = walker->body;
        for (int tick = 0; tick < 20; tick++) playground_step(self);
        HOLDS(tbx_same_body(&resting, &walker->body));
        playground_close(self);
    }
}

TEST(a_mover_with_no_gravity_slides_along_a_wall_of_many_pieces_at_any_angle) {
    FOR_EACH_SEED(trials(2000)) {
        playground *self = playground_open(roll_rate());
        double angle = (roll(0, 3) ? roll_px(0, 360) : 45 * (double)roll(0, 7)) * M_PI / 180, x = cos(angle),
               y = sin(angle);
        double to = -100;
        while (to < 2000) {
            double from = to;
            to += roll_px(3, 90);
            tbx_vec a = px_at(from * x, from * y), b = px_at(to * x, to * y), back = px_at(-30 * y, 30 * x);
            bool closed = roll(0, 3);
            playground_add_shape(self, (tbx_vec[]){a, b, tbx_add(b, back), tbx_add(a, back)}, closed ? 4 : 2,
                                 closed);
        }
        playground_finish(self);
        bool is_round = roll(0, 1);
        tbx_fields fields = playground_fields(self, roll_px(2, 30), is_round ? 0 : roll_px(2, 30));
        fields.mass = is_round ? TBX_ONE : 0;
        tbx_actor *mover =
            playground_add(self, fields, tbx_sub(px_at(25 * y, -25 * x), tbx_xy(fields.w / 2, fields.h / 2)));
        double along = roll_px(0.5, 15), into = roll_px(0.5, 15);
        for (int tick = 0; tick < 100; tick++) {
            mover->body.velocity = px_at(along * x - into * y, along * y + into * x);
            playground_step(self);
            HOLDS(fabs(tbx_to_px(mover->moved.x) * x + tbx_to_px(mover->moved.y) * y - along) < 0.02);
        }
        HOLDS(mover->stopped);
        playground_close(self);
    }
}

TEST(a_steep_face_gives_no_height_and_is_slid_down) {
    FOR_EACH_SEED(trials(1000)) {
        playground *self = playground_open(roll_rate());
        double run = 400 / tan(roll_px(51, 89) * M_PI / 180);
        playground_add_box(self, (tbx_box){px_at(-5000, 0), px_at(5000, 32)});
        playground_add_shape(self, (tbx_vec[]){px_at(0, 0), px_at(run, -400), px_at(run, 0)}, 3, true);
        playground_finish(self);
        tbx_fields fields = playground_fields(self, 16, 16);
        fields.control = TBX_CONTROL_PLATFORMER;
        fields.speed = tbx_unit_in(TBX_UNIT_SPEED, roll_px(50, 2000), self->rate);
        fields.gravity = tbx_unit_in(TBX_UNIT_ACCELERATION, 900, self->rate);
        fields.step_height = roll(0, 1) * 6 * TBX_PX;
        tbx_actor *walker = playground_add(self, fields, px_at(-20, -roll_px(16, 300)));
        self->inputs[0].move_x = TBX_ONE;
        for (int tick = 0; tick < 2 * self->rate; tick++) {
            playground_step(self);
            HOLDS(walker->moved.y >= -TBX_PX / 100);
            HOLDS(walker->body.grounded == (walker->body.at.y == -16 * TBX_PX));
        }
        HOLDS(walker->body.grounded && fabs(tbx_to_px(walker->body.at.x) + 16) < 0.01);
        playground_close(self);
    }
}

TEST(a_mover_that_grows_or_is_closed_on_stays_in_its_room) {
    int refitted = 0, freed = 0;
    FOR_EACH_SEED(trials(4000)) {
        playground *self = playground_open(60);
        tbx_vec room[25];
        size_t corners = roll_star(room, 12, 30, 70);
        room[corners] = room[0];
        playground_add_shape(self, room, corners + 1, false);
        playground_finish(self);
        tbx_actor *mover = playground_add(self, playground_fields(self, 8, 8), px_at(-4, -4));
        mover->body.velocity = px_at(roll_px(-60, 60), roll_px(-60, 60));
        playground_step(self);
        mover->body.velocity = tbx_xy(0, 0);
        if (seed % 2) {
            tbx_box before = tbx_box_at(mover->body.at, tbx_size_of(mover->fields));
            self->fields[0] = playground_fields(self, roll_px(2, 90), roll_px(2, 90));
            bool fits = tbx_refit(&mover->body, mover->fields, &self->scene, before);
            if (!fits) self->fields[0] = playground_fields(self, 8, 8);
            refitted += fits;
        } else {
            tbx_fields gate = playground_fields(self, roll_px(10, 120), roll_px(10, 120));
            gate.solid = TBX_SOLID_YES;
            playground_add(self, gate, tbx_sub(mover->body.at, tbx_xy(roll(0, gate.w), roll(0, gate.h))));
            playground_step(self);
            freed += mover->life == TBX_LIFE_ALIVE;
            HOLDS(mover->life != TBX_LIFE_ALIVE || model_overlap(mover, &self->actors[1]) <= 0);
        }
        HOLDS(model_contains(room, corners, centre_of(mover)) &&
              !model_overlaps_wall(self, mover, mover->body.at, TOLERANCE));
        playground_close(self);
    }
    assert_in_range(refitted, trials(4000) / 20, trials(4000) * 9 / 20);
    assert_in_range(freed, trials(4000) / 20, trials(4000) * 99 / 200);
}

TEST(a_mover_grows_on_an_open_slope_and_a_circle_in_a_valley_too) {
    FOR_EACH_SEED(trials(2000)) {
        playground *self = playground_open(60);
        bool is_round = roll(0, 1), valley = is_round && roll(0, 1);
        double rise = roll_px(valley ? 10 : -990, 990), size = roll_px(4, 40), times = roll_px(1.01, 4);
        tbx_vec ground[] = {px_at(-1000, valley ? -rise : rise), px_at(0, 0), px_at(1000, -rise)};
        playground_add_shape(self, ground, TBX_COUNT(ground), false);
        bool one_way = roll(0, 1);
        for (size_t index = 0; index < self->walls.count; index++) self->walls.items[index].one_way = one_way;
        playground_finish(self);
        tbx_fields fields = playground_fields(self, size, is_round ? 0 : size),
                   grown = playground_fields(self, size * times, is_round ? 0 : size * times);
        fields.mass = grown.mass = is_round ? TBX_ONE : 0;
        fields.gravity = grown.gravity = TBX_PX / 2;
        fields.control = grown.control = TBX_CONTROL_PLATFORMER;
        tbx_actor *mover = playground_add(self, fields, px_at(roll_px(-30, 30), -150));
        for (int tick = 0; tick < 60; tick++) playground_step(self);
        tbx_box before = tbx_box_at(mover->body.at, tbx_size_of(mover->fields));
        self->fields[0] = grown;
        HOLDS(tbx_refit(&mover->body, mover->fields, &self->scene, before));
        HOLDS(!model_overlaps_wall(self, mover, mover->body.at, TOLERANCE));
        double x = tbx_to_px(centre_of(mover).x);
        HOLDS(tbx_to_px(centre_of(mover).y) < -rise * (valley ? fabs(x) : x) / 1000);
        // On ground that rises to the right, a circle keeps its left edge and stays on the ground.
        if (is_round && !valley && rise > 0)
            HOLDS(mover->body.grounded && tbx_abs(mover->body.at.x - before.min.x) < TBX_PX / 100);
        playground_close(self);
    }
}

// Its height if all of its speed were spent on climbing, less a constant. It does not change in free flight.
static double reachable_height(const tbx_actor *ball) {
    double gravity = tbx_to_px(ball->fields->gravity), x = tbx_to_px(ball->body.velocity.x),
           y = tbx_to_px(ball->body.velocity.y);
    return (x * x + y * y + y * gravity) / (2 * gravity) - tbx_to_px(ball->body.at.y);
}

TEST(a_bouncing_mover_never_climbs_above_where_it_was_dropped) {
    FOR_EACH_SEED(trials(1200)) {
        playground *self = playground_open(roll(0, 1) ? (int)roll(10, 30) : roll_rate());
        tbx_vec room[25];
        add_room(self, room, roll(0, 3));
        add_clutter(self, true);
        playground_finish(self);
        bool is_round = roll(0, 2);
        tbx_fields fields = playground_fields(self, roll_px(2, 30), is_round ? 0 : roll_px(2, 30));
        fields.mass = is_round ? TBX_ONE : 0;
        fields.bounciness = roll(0, 1) ? TBX_ONE : roll(TBX_ONE / 2, TBX_ONE);
        fields.on_wall = is_round && roll(0, 1) ? TBX_SLIDE : TBX_BOUNCE;
        fields.gravity = tbx_unit_in(TBX_UNIT_ACCELERATION, roll_px(300, 2000), self->rate);
        tbx_actor *ball = playground_add(self, fields, px_at(roll_px(-60, 60), roll_px(-60, 60)));
        bool thrown = roll(0, 2) == 0;
        if (thrown)
            ball->body.velocity = tbx_scale(px_at(roll_px(-900, 900), roll_px(-900, 900)), 1, self->rate);
        double limit = reachable_height(ball) + (thrown ? tbx_to_px(fields.gravity) / 8 : 0) + 0.05;
        bool starts_free = !model_overlaps_wall(self, ball, ball->body.at, -TOLERANCE);
        for (int tick = 0; tick < 1000 && starts_free; tick++) {
            playground_step(self);
            HOLDS(-tbx_to_px(ball->body.at.y) <= limit && reachable_height(ball) <= limit);
        }
        playground_close(self);
    }
}

TEST(a_polygons_pieces_cover_exactly_what_it_does) {
    FOR_EACH_SEED(trials(800)) {
        playground *self = playground_open(60);
        tbx_vec points[60];
        size_t count = roll_star(points, TBX_COUNT(points), 20, 400);
        playground_add_shape(self, points, count, true);
        HOLDS(self->walls.count <= 2 * count);
        for (int sample = 0; sample < 200; sample++) {
            tbx_vec point = roll_vec(-400 * TBX_PX, 400 * TBX_PX);
            int covering = 0;
            TBX_EACH (tbx_solid, piece, &self->walls)
                covering += tbx_convex_overlap(
                    &(tbx_convex){{point, point}},
                    &(tbx_convex){piece->box, false, tbx_trapezoid_of(&self->walls, piece)});
            HOLDS(covering == model_contains(points, count, point));
        }
        playground_close(self);
    }
}

TEST(a_polygon_that_crosses_itself_or_is_too_large_adds_nothing) {
    tbx_solids walls = {0};
    static tbx_vec many[TBX_MAX_POLYGON_POINTS + 1];
    const tbx_vec bow[] = {px_at(0, 0), px_at(10, 10), px_at(10, 0), px_at(0, 10)},
                  hook[] = {px_at(0, 0), px_at(10, 0), px_at(10, 5), px_at(5, 5), px_at(5, -5), px_at(0, -5)};
    assert_int_equal(tbx_solids_add_polygon(&walls, bow, (tbx_polygon){0, 4, true}),
                     TBX_POLYGON_CROSSES_ITSELF);
    assert_int_equal(tbx_solids_add_polygon(&walls, hook, (tbx_polygon){0, 6, true}),
                     TBX_POLYGON_CROSSES_ITSELF);
    assert_int_equal(tbx_solids_add_polygon(&walls, many, (tbx_polygon){0, 3, true}),
                     TBX_POLYGON_TOO_FEW_POINTS);
    assert_int_equal(tbx_solids_add_polygon(&walls, many, (tbx_polygon){0, TBX_COUNT(many), true}),
                     TBX_POLYGON_TOO_MANY_POINTS);
    assert_int_equal(walls.count + walls.polygons.count, 0);
    assert_int_equal(tbx_solids_add_polygon(&walls, bow, (tbx_polygon){0, 4, false}), TBX_POLYGON_ADDED);
    tbx_solids_free(&walls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_leaves_a_closed_room_or_ends_inside_a_wall),
        cmocka_unit_test(a_shot_ends_where_its_straight_line_first_meets_a_wall),
        cmocka_unit_test(a_fast_mover_aimed_at_a_pillar_does_not_come_out_beyond_it),
        cmocka_unit_test(a_walker_crosses_any_walkable_ground_at_its_full_speed_and_never_leaves_it),
        cmocka_unit_test(a_mover_with_no_gravity_slides_along_a_wall_of_many_pieces_at_any_angle),
        cmocka_unit_test(a_steep_face_gives_no_height_and_is_slid_down),
        cmocka_unit_test(a_mover_that_grows_or_is_closed_on_stays_in_its_room),
        cmocka_unit_test(a_mover_grows_on_an_open_slope_and_a_circle_in_a_valley_too),
        cmocka_unit_test(a_bouncing_mover_never_climbs_above_where_it_was_dropped),
        cmocka_unit_test(a_polygons_pieces_cover_exactly_what_it_does),
        cmocka_unit_test(a_polygon_that_crosses_itself_or_is_too_large_adds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
