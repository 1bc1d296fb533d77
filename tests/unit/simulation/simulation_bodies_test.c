// Bodies in crowds: they keep their momentum, stay out of walls and each other, and come to rest.
#include "motion/bodies.h"
#include "playground.h"

#include <math.h>

static int trials(int count) {
    return in_quick_tier() ? count / 4 : count;
}

static tbx_fields roll_body(const playground *self, int64_t round_in_four) {
    tbx_fields fields =
        playground_fields(self, roll_px(6, 30), roll(0, 3) < round_in_four ? 0 : roll_px(6, 30));
    fields.mass = roll(TBX_ONE / 4, 8 * TBX_ONE);
    fields.bounciness = roll(0, 1) * roll(0, TBX_ONE);
    return fields;
}

// In rows of eight about `middle`, with none overlapping.
static void add_crowd(playground *self, size_t count, tbx_vec middle, double speed, double gravity) {
    int64_t round_in_four = roll(0, 4);
    for (size_t index = 0; index < count; index++) {
        tbx_fields fields = roll_body(self, round_in_four);
        fields.gravity = tbx_unit_in(TBX_UNIT_ACCELERATION, gravity, self->rate);
        size_t column = index % 8, row = index / 8;
        tbx_vec at = px_at((double)column * 34 - 136 + roll_px(0, 4), (double)row * 34 - 100 + roll_px(0, 4));
        playground_add(self, fields, tbx_add(middle, at))->body.velocity =
            px_at(roll_px(-speed, speed) / self->rate, roll_px(-speed, speed) / self->rate);
    }
}

static double deepest_overlap(const playground *self) {
    double deepest = -1e9;
    for (size_t a = 0; a < self->count; a++)
        for (size_t b = 0; b < a; b++)
            if (self->fields[a].mass && self->fields[b].mass)
                deepest = fmax(deepest, model_overlap(&self->actors[a], &self->actors[b]));
    return deepest;
}

typedef struct {
    double x, y, energy;
} totals;

static totals totals_of(const playground *self) {
    totals sum = {0};
    for (size_t slot = 0; slot < self->count; slot++) {
        double mass = (double)self->fields[slot].mass / TBX_ONE,
               x = tbx_to_px(self->actors[slot].body.velocity.x),
               y = tbx_to_px(self->actors[slot].body.velocity.y);
        sum = (totals){sum.x + mass * x, sum.y + mass * y, sum.energy + mass * (x * x + y * y)};
    }
    return sum;
}

TEST(in_the_open_momentum_is_kept_and_energy_never_grows) {
    int overlapping = 0;
    FOR_EACH_SEED(trials(600)) {
        playground *self = playground_open((int)roll(20, 120));
        playground_finish(self);
        add_crowd(self, 48, tbx_xy(0, 0), roll(0, 1) ? 300 : 6000, 0);
        bool elastic = roll(0, 1);
        for (size_t slot = 0; elastic && slot < self->count; slot++) self->fields[slot].bounciness = TBX_ONE;
        totals before = totals_of(self);
        for (int tick = 0; tick < 40; tick++) {
            playground_step(self);
            overlapping += deepest_overlap(self) > 0.01;
        }
        totals after = totals_of(self);
        HOLDS(fabs(after.x - before.x) < 0.01 && fabs(after.y - before.y) < 0.01);
        HOLDS(elastic ? fabs(after.energy / before.energy - 1) < 1e-4 : after.energy < before.energy);
        playground_close(self);
    }
    assert_in_range(overlapping, 0, trials(600) * 40 / 200);
}

TEST(two_bodies_on_a_collision_course_collide_at_any_speed) {
    FOR_EACH_SEED(trials(8000)) {
        playground *self = playground_open((int)roll(10, 240));
        playground_finish(self);
        // Both centres reach the origin at one moment.
        double ticks = roll_px(100, 500) / 100, angle = roll_px(0, 360),
               distances[] = {roll_px(50, 250), roll(0, 1) ? roll_px(50, 250) : 0};
        tbx_vec velocities[2];
        for (int side = 0; side < 2; side++, angle += roll_px(60, 300)) {
            tbx_fields fields = roll_body(self, 2);
            tbx_vec from =
                px_at(distances[side] * cos(angle * M_PI / 180), distances[side] * sin(angle * M_PI / 180));
            velocities[side] = px_at(-tbx_to_px(from.x) / ticks, -tbx_to_px(from.y) / ticks);
            playground_add(self, fields, tbx_sub(from, tbx_xy(fields.w / 2, fields.h / 2)))->body.velocity =
                velocities[side];
        }
        for (int tick = 0; tick < ticks; tick++) {
            playground_step(self);
            HOLDS(deepest_overlap(self) < 0.001);
        }
        HOLDS(!tbx_same(self->actors[0].body.velocity, velocities[0]) &&
              !tbx_same(self->actors[1].body.velocity, velocities[1]));
        playground_close(self);
    }
}

TEST(no_crowd_presses_a_body_into_a_wall_or_far_into_another) {
    int ticks = 0, overlapping = 0;
    FOR_EACH_SEED(trials(120)) {
        playground *self = playground_open(roll(0, 1) ? 60 : (int)roll(20, 120));
        tbx_vec room[13];
        size_t corners = roll_star(room, 12, 330, 400);
        room[corners] = room[0];
        playground_add_shape(self, room, corners + 1, false);
        playground_finish(self);
        add_crowd(self, 40, tbx_xy(0, 0), 1500, roll(0, 1) ? 900 : 0);
        for (size_t slot = 0; slot < 12; slot++) {
            self->fields[slot].control =
                self->fields[slot].gravity ? TBX_CONTROL_PLATFORMER : TBX_CONTROL_TOP_DOWN;
            self->fields[slot].speed = tbx_unit_in(TBX_UNIT_SPEED, 400, self->rate);
            self->fields[slot].mass *= 50;
            self->actors[slot].input = &self->inputs[slot];
            self->inputs[slot] = (tbx_input){seed % 2 ? TBX_ONE : -TBX_ONE, (int16_t)roll(-2000, 2000)};
        }
        for (int tick = 0; tick < 200; tick++, ticks++) {
            playground_step(self);
            for (size_t slot = 0; slot < self->count; slot++) {
                const tbx_actor *body = &self->actors[slot];
                HOLDS(body->life == TBX_LIFE_ALIVE && model_contains(room, corners, centre_of(body)) &&
                      !model_overlaps_wall(self, body, body->body.at, 1e-4));
            }
            overlapping += deepest_overlap(self) > 1;
        }
        playground_close(self);
    }
    assert_in_range(overlapping, 0, ticks / 1000);
}

static size_t count_awake(const playground *self) {
    size_t awake = 0;
    for (size_t slot = 0; slot < self->count; slot++) awake += !tbx_is_asleep(&self->actors[slot].body);
    return awake;
}

static playground *open_bin(int rate) {
    playground *self = playground_open(rate);
    playground_add_shape(
        self, (tbx_vec[]){px_at(-150, -9000), px_at(-150, 600), px_at(150, 600), px_at(150, -9000)}, 4,
        false);
    playground_finish(self);
    return self;
}

TEST(a_pile_comes_to_rest_sleeps_and_falls_when_its_support_goes) {
    FOR_EACH_SEED(trials(40)) {
        playground *self = open_bin(roll(0, 1) ? 60 : (int)roll(20, 120));
        add_crowd(self, 120, tbx_xy(0, 0), 100, 900);
        for (size_t slot = 0; slot < self->count; slot++) {
            self->fields[slot].bounciness /= 2;
            self->fields[slot].friction = tbx_unit_in(TBX_UNIT_ACCELERATION, seed % 2 ? 0 : 600, self->rate);
            self->fields[slot].drag = tbx_unit_in(TBX_UNIT_DECAY, seed % 2 ? 0.5 : 0, self->rate);
        }
        for (size_t slot = 0; seed % 4 == 0 && slot < self->count; slot++)
            self->actors[slot].body.at.y /= 3; // overlapping
        int tick = 0;
        for (; tick < 30 * self->rate && count_awake(self) > 0; tick++) playground_step(self);
        HOLDS(count_awake(self) == 0);
        HOLDS(deepest_overlap(self) < 0.1);
        playground_step(self);

        tbx_fixed height = 0;
        for (size_t slot = 0; slot < self->count; slot++) {
            tbx_actor *body = &self->actors[slot];
            tbx_box box = tbx_box_at(body->body.at, tbx_size_of(body->fields));
            if (box.max.y < 560 * TBX_PX) {
                height -= box.max.y;
            } else {
                body->life = TBX_LIFE_DEAD;
                tbx_scene_disturb(&self->scene, box);
            }
        }
        for (tick = 0; tick < 2 * self->rate; tick++) playground_step(self);
        for (size_t slot = 0; slot < self->count; slot++)
            if (self->actors[slot].life == TBX_LIFE_ALIVE)
                height += self->actors[slot].body.at.y + self->fields[slot].h - 20 * TBX_PX;
        HOLDS(height >= 0);
        playground_close(self);
    }
}

TEST(a_falling_crowd_never_has_more_energy_than_it_began_with) {
    FOR_EACH_SEED(trials(80)) {
        playground *self = open_bin((int)roll(20, 120));
        add_crowd(self, 64, px_at(0, 300), 100, 900);
        double first = 0;
        for (int tick = 0; tick < 3 * self->rate; tick++) {
            double energy = totals_of(self).energy / 2;
            for (size_t slot = 0; slot < self->count; slot++) {
                const tbx_fields *fields = &self->fields[slot];
                energy += (double)fields->mass / TBX_ONE * tbx_to_px(fields->gravity) *
                          (600 - tbx_to_px(self->actors[slot].body.at.y + fields->h));
            }
            if (tick == 0) first = energy;
            HOLDS(energy < first * 1.02);
            playground_step(self);
        }
        playground_close(self);
    }
}

// A client steps only the bodies near its player, and must get the server's result for them.
TEST(a_group_of_bodies_moves_the_same_whatever_else_is_in_the_scene) {
    FOR_EACH_SEED(trials(120)) {
        playground *all = open_bin(60), *part = open_bin(60);
        add_crowd(all, 16, px_at(5000, 0), 2000, 0);
        add_crowd(all, 24, px_at(0, 480), 400, roll(0, 1) ? 900 : 0);
        add_crowd(all, 100, px_at(-20000, 0), 2000, 0);
        for (size_t slot = 16; slot < 40; slot++) {
            tbx_actor *copy = playground_add(part, all->fields[slot], tbx_xy(0, 0));
            copy->id = all->actors[slot].id;
            copy->body = all->actors[slot].body;
        }
        for (int tick = 0; tick < 100; tick++) {
            playground_step(all);
            playground_step(part);
            for (size_t slot = 0; slot < 24; slot++)
                HOLDS(tbx_same_body(&part->actors[slot].body, &all->actors[16 + slot].body));
        }
        playground_close(all);
        playground_close(part);
    }
}

TEST(a_stack_rides_a_moving_platform_and_a_pushed_crate_without_slipping) {
    FOR_EACH_SEED(trials(400)) {
        playground *self = playground_open((int)roll(20, 120));
        playground_finish(self);
        tbx_fields platform = playground_fields(self, 4000, 8), crate = playground_fields(self, 20, 20);
        platform.solid = roll(TBX_SOLID_YES, TBX_SOLID_TOP);
        crate.mass = TBX_ONE;
        crate.gravity = tbx_unit_in(TBX_UNIT_ACCELERATION, 900, self->rate);
        tbx_actor *floor = playground_add(self, platform, px_at(-2000, 0)), *crates[4];
        bool top_first = roll(0, 1);
        for (int place = 0; place < 4; place++) {
            int level = top_first ? 3 - place : place;
            crates[level] = playground_add(self, crate, px_at(level, -20 * (level + 1)));
        }
        for (int64_t wait = roll(2, self->rate); wait > 0; wait--) playground_step(self);
        bool is_pushed = roll(0, 1);
        (is_pushed ? crates[0] : floor)->body.velocity =
            px_at(roll_px(-5, 5), is_pushed ? 0 : roll_px(-5, 5));
        for (int tick = 0; tick < 50; tick++) {
            playground_step(self);
            HOLDS(is_pushed || crates[0]->body.at.x == floor->body.at.x + 2000 * TBX_PX);
            for (int level = 0; level < 4; level++)
                HOLDS(crates[level]->body.grounded &&
                      crates[level]->body.at.x == crates[0]->body.at.x + level * TBX_PX &&
                      crates[level]->body.at.y == floor->body.at.y - TBX_PX * 20 * (level + 1));
        }
        playground_close(self);
    }
}

TEST(bodies_on_one_spot_ease_apart_and_gain_no_velocity) {
    FOR_EACH_SEED(trials(40)) {
        playground *self = playground_open((int)roll(30, 120));
        playground_finish(self);
        tbx_fields fields = roll_body(self, 2);
        for (int64_t left = roll(2, 40); left > 0; left--) playground_add(self, fields, tbx_xy(0, 0));
        for (int tick = 0; tick < 8 * self->rate; tick++) playground_step(self);
        HOLDS(deepest_overlap(self) < 0.1 && totals_of(self).energy == 0);
        playground_close(self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_the_open_momentum_is_kept_and_energy_never_grows),
        cmocka_unit_test(two_bodies_on_a_collision_course_collide_at_any_speed),
        cmocka_unit_test(no_crowd_presses_a_body_into_a_wall_or_far_into_another),
        cmocka_unit_test(a_pile_comes_to_rest_sleeps_and_falls_when_its_support_goes),
        cmocka_unit_test(a_falling_crowd_never_has_more_energy_than_it_began_with),
        cmocka_unit_test(a_group_of_bodies_moves_the_same_whatever_else_is_in_the_scene),
        cmocka_unit_test(a_stack_rides_a_moving_platform_and_a_pushed_crate_without_slipping),
        cmocka_unit_test(bodies_on_one_spot_ease_apart_and_gain_no_velocity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
