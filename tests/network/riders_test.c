// Drawing what is interpolated on the predicted platform or carrier that it rides.
#include "games.h"
#include "net.h"

#include <math.h>

// clang-format off
// The watcher takes the first spawn point, and the rider the second. `fire` scores if it finds a player at the aim.
#define GAME(kinds, objects) LUA(                                                                            \
    return { world = { w = 2000, h = 400 }, round = { countdown = 0 }, buttons = { "fire" }, rewind = 0.5,   \
    on = { press = function(match, e)                                                                        \
      local found = match:area { kind = "player", x = e.player.aim_x * 2000, y = 0, w = 1, h = 400, seen_by = e.player } \
      if e.button == "fire" and found[1] then e.player:award(1) end                                          \
    end },)                                                                                                  \
    "kinds = {" kinds "}, objects = { { kind = 'spawn', x = 1900, y = 380 }," objects "} }"

#define WALKER "w = 16, h = 20, control = 'platformer', speed = 150, gravity = 900, jump = 300"
#define LIFT "{ kind = 'wall', name = 'base', w = 400, h = 9, speed = 130, path = { { 0, 300 }, { 600, 200 } } },"

#define ON_A_LIFT GAME("player = {" WALKER "}", LIFT "{ kind = 'spawn', x = 380, y = 200 }")
#define ON_A_CRATE(watcher)                                                                                  \
    GAME("player = { mass = 1," WALKER "}, crate = { w = 380, h = 20, mass = 9, gravity = 900 }",            \
         LIFT "{ kind = 'crate', x = 10, y = 280 }, { kind = 'spawn', x = 370, y = 200 }" watcher)
#define ON_A_LOG                                                                                             \
    GAME("player = { w = 16, h = 20, control = 'top_down', speed = 150 },"                                   \
         "log = { w = 400, h = 60, carries = true }",                                                        \
         "{ kind = 'log', name = 'base', x = 0, y = 180, vx = 130 }, { kind = 'spawn', x = 380, y = 200 }")
#define BESIDE_A_FERRY                                                                                       \
    GAME("player = {" WALKER "}, ferry = { w = 900, h = 9, solid = 'top', speed = 130 }",                    \
         "{ kind = 'ferry', path = { { 0, 300 }, { 300, 300 } } }, { kind = 'spawn', x = 400, y = 280 },"    \
         "{ kind = 'wall', x = 380, y = 300, w = 30, h = 9 }")
// clang-format on

typedef struct {
    net *sim;
    peer *watcher, *rider;
} ride;

static void draw(peer *self) {
    tbx_client_entity(self->client, 0);
}

static ride begin(const char *game) {
    ride self = {net_open(game, 1, 0)};
    self.watcher = net_join(self.sim, NULL, (tbx_network_conditions){0.2});
    self.watcher->after_frame = draw;
    check_until(self.sim, tbx_client_status(self.watcher->client) == TBX_CONNECTED, 5);
    self.rider = net_join(self.sim, &(tbx_client_options){.name = "rider"}, (tbx_network_conditions){0});
    net_settle(self.sim);
    net_run(self.sim, 1);
    return self;
}

static void check_drawn_on_base(peer *self) {
    const tbx_entity_info *rider = drawn_entity(self, "rider"), *base = drawn_entity(self, "base");
    tbx_vec truth =
        tbx_sub(true_entity(self->net, "rider")->body.at, true_entity(self->net, "base")->body.at);
    check(self->net, fabs(rider->x - base->x - tbx_to_px(truth.x)) < 0.5);
    check(self->net, fabs(rider->y - base->y - tbx_to_px(truth.y)) < 0.5);
}

static void ride_and_be_hit(const char *game) {
    ride self = begin(game);
    double x = drawn_entity(self.watcher, "rider")->x;
    self.watcher->after_frame = check_drawn_on_base;
    net_run(self.sim, 1);
    assert_near(drawn_entity(self.watcher, "rider")->x - x, 130, 5);
    tbx_client_aim(self.watcher->client, (drawn_entity(self.watcher, "rider")->x + 8) / 2000, 0);
    tbx_client_button(self.watcher->client, "fire", true);
    net_run(self.sim, 4);
    assert_int_equal(true_player(self.watcher)->score, 1);
    net_close(self.sim);
}

TEST(a_player_is_drawn_and_hit_on_its_lift) {
    ride_and_be_hit(ON_A_LIFT);
}

TEST(a_player_is_drawn_and_hit_on_its_log) {
    ride_and_be_hit(ON_A_LOG);
}

// With few bodies the watcher predicts them all. With many, these two are too far away.
TEST(a_player_is_drawn_and_hit_on_a_crate_on_a_lift) {
    ride_and_be_hit(ON_A_CRATE(""));
    ride_and_be_hit(ON_A_CRATE(
        ", (function() local many = {} for i = 1, 30 do many[i] = "
        "{ kind = 'crate', w = 9, x = 1400 + 12 * i, y = 380 } end return table.unpack(many) end)()"));
}

TEST(a_player_on_firm_ground_is_not_drawn_moving_with_a_platform_that_it_touches) {
    ride self = begin(BESIDE_A_FERRY);
    assert_near(drawn_entity(self.watcher, "rider")->x, 400, 0.1);
    net_close(self.sim);
}

typedef struct {
    double x, y, longest;
    int changes; // between riding and not
    bool rides;
} trail;

static void follow(peer *self) {
    trail *seen = self->context;
    const tbx_entity_info *rider = drawn_entity(self, "rider");
    bool rides = false;
    TBX_EACH (tbx_rider, each, &self->client->view.riders.riders) rides |= each->base != 0;
    *seen = (trail){rider->x, rider->y, fmax(seen->longest, hypot(rider->x - seen->x, rider->y - seen->y)),
                    seen->changes + (rides != seen->rides), rides};
}

TEST(leaving_and_boarding_are_drawn_with_no_jump) {
    ride self = begin(ON_A_LOG);
    const tbx_entity_info *rider = drawn_entity(self.watcher, "rider");
    trail seen = {rider->x, rider->y, .rides = true};
    self.watcher->context = &seen;
    self.watcher->after_frame = follow;
    tbx_client_move(self.rider->client, 0, 1);
    net_run(self.sim, 0.7);
    tbx_client_move(self.rider->client, 0, -1);
    net_run(self.sim, 0.7);
    tbx_client_move(self.rider->client, 0, 0);
    net_run(self.sim, 1);
    check_drawn_on_base(self.watcher);
    assert_int_equal(seen.changes, 2);
    assert_true(seen.longest < 8); // its own stride is 3.3 px, and the log is drawn 33 px from where it was
    net_close(self.sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_is_drawn_and_hit_on_its_lift),
        cmocka_unit_test(a_player_is_drawn_and_hit_on_its_log),
        cmocka_unit_test(a_player_is_drawn_and_hit_on_a_crate_on_a_lift),
        cmocka_unit_test(a_player_on_firm_ground_is_not_drawn_moving_with_a_platform_that_it_touches),
        cmocka_unit_test(leaving_and_boarding_are_drawn_with_no_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
