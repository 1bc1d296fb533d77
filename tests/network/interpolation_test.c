// How remote entities are interpolated, and lag compensation for shots at them.
#include "games.h"
#include "net.h"

#include <math.h>
#include <string.h>

typedef struct {
    bool started;
    double x, y, most;
    int frames, uneven;
} watching;

// The runner moves at a steady 240 px/s, and turns often.
static void watch_runner(peer *self) {
    watching *seen = self->context;
    const tbx_entity_info *runner = drawn_entity(self, "runner");
    double speed = hypot(runner->x - seen->x, runner->y - seen->y) * self->frame_rate / 240;
    if (seen->started) {
        seen->frames++;
        seen->uneven += speed < 0.5 || speed > 1.5;
        seen->most = fmax(seen->most, speed);
    }
    seen->started = true;
    seen->x = runner->x;
    seen->y = runner->y;
}

#define RUNNER(settings)                                                                                     \
    FIELD("runner = { w = 9, h = 9, vx = 240 }", "{ kind = 'runner', name = 'runner', x = 1000, y = 2000 }", \
          "on = { tick = function(match) if match.tick % 30 > 0 then return end\n"                           \
          "  local runner = match:find('runner')\n"                                                          \
          "  if runner.vx > 0 then runner.vx, runner.vy = 0, runner.y > 2000 and -240 or 240\n"              \
          "  else runner.vx, runner.vy = 240, 0 end end }, " settings)

static watching watch(const char *game, tbx_network_conditions faults, double frame_rate) {
    net *sim = net_open(game, 1, 0);
    peer *player = net_join(sim, NULL, faults);
    player->frame_rate = frame_rate;
    net_settle(sim);
    net_run(sim, 3);
    watching seen = {0};
    player->context = &seen;
    player->after_frame = watch_runner;
    net_run(sim, 60);
    print_message("uneven frames: %d of %d; fastest %.2f times true speed; delay %.0f ms\n", seen.uneven,
                  seen.frames, seen.most, stats_of(player)->delay_ms);
    net_close(sim);
    return seen;
}

TEST(others_glide_on_a_clean_link_at_any_snapshot_rate) {
    assert_int_equal(watch(RUNNER(""), (tbx_network_conditions){0.1}, 144).uneven, 0);
    assert_int_equal(watch(RUNNER("snapshot_rate = 10"), (tbx_network_conditions){0.1}, 60).uneven, 0);
}

TEST(others_glide_on_a_bad_network) {
    watching seen = watch(RUNNER(""), bad_network, 60);
    assert_true(seen.uneven <= seen.frames / 100);
    assert_true(seen.most < 3);
}

TEST(a_game_can_send_fewer_snapshots_than_it_ticks) {
    net *sim = net_open(ARENA("snapshot_rate = 20"), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.05});
    net_settle(sim);
    int64_t snapshots = stats_of(player)->snapshots;
    net_run(sim, 10);
    assert_in_range(stats_of(player)->snapshots - snapshots, 199, 201);
    assert_int_equal(stats_of(player)->snapshots_missed, 0);
    net_close(sim);
}

static double mean_delay(peer *self) {
    double total = 0;
    net_run(self->net, 5);
    for (int sample = 0; sample < 100; sample++, net_run(self->net, 0.031)) total += stats_of(self)->delay_ms;
    return total / 100;
}

TEST(the_delay_follows_the_network) {
    net *sim = net_open(ARENA(""), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.15});
    assert_true(mean_delay(player) < 35);
    *player->faults = (tbx_network_conditions){0.15, 0.1, 0.2, 3};
    assert_true(mean_delay(player) > 70);
    *player->faults = (tbx_network_conditions){0.15};
    assert_true(mean_delay(player) < 35);
    net_close(sim);
}

TEST(extrapolation_stops_after_a_tenth_of_a_second) {
    net *sim = net_open(
        FIELD("rock = { w = 9, h = 9, vx = 300 }", "{ kind = 'rock', name = 'rock', x = 0, y = 0 }", ""), 1,
        0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
    net_settle(sim);
    player->faults->partitioned = true;
    net_run(sim, 1);
    const tbx_entity_info *rock = drawn_entity(player, "rock");
    assert_near(rock->x - rock->server_x, 30, 0.1);
    net_close(sim);
}

// Every blinker is at y 0 or y 500, and every wrapper within 60 px of the world's ends when it is past them.
static void refuse_glides(peer *self) {
    int *seen = self->context;
    static double last_x;
    const tbx_entity_info *entity;
    for (size_t index = 0; (entity = tbx_client_entity(self->client, index)); index++) {
        if (strcmp(entity->kind, "blinker") == 0) {
            check(self->net, entity->y == 0 || entity->y == 500);
            seen[entity->y == 0]++;
        } else if (strcmp(entity->kind, "wrapper") == 0) {
            double stride = fabs(entity->x - last_x);
            check(self->net, seen[2]++ == 0 || stride < 60 || stride > 540);
            last_x = entity->x;
        }
    }
}

static void draws_no_glide(const char *game) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        net *sim = net_open(game, seed, 0);
        peer *player = net_join(sim, NULL, seed ? bad_network : (tbx_network_conditions){0.1});
        int seen[3] = {0};
        player->frame_rate = 144;
        net_settle(sim);
        player->context = seen;
        player->after_frame = refuse_glides;
        net_run(sim, 20);
        check(sim, seen[0] > 500 && seen[1] > 500 && seen[2] > 500);
        net_close(sim);
    }
}

#define BLINKER(swap)                                                                                    \
    "return { world = { w = 600, h = 600 }, round = { countdown = 0 },\n"                                \
    "  kinds = { player = { w = 9, h = 9 }, blinker = { w = 9, h = 9, vx = 5 },\n"                       \
    "    wrapper = { w = 9, h = 9, vx = 200, on_edge = 'wrap' } },\n"                                    \
    "  objects = { { kind = 'spawn', x = 0, y = 200 }, { kind = 'blinker', x = 0, y = 0 },\n"            \
    "    { kind = 'wrapper', x = 0, y = 100 } },\n"                                                      \
    "  on = { tick = function(match) local old, phase = match:all('blinker')[1], match.tick % 20\n" swap \
    " end } }"

TEST(nothing_glides_across_a_teleport_or_a_wrap) {
    draws_no_glide(BLINKER("if phase == 0 then old:teleport(old.x, 500 - old.y) end"));
}

TEST(nothing_glides_across_a_reused_handle) {
    draws_no_glide(BLINKER("if phase == 0 then match.data.y = 500 - old.y old:remove()\n"
                           "elseif not old then match:spawn('blinker', { x = 9, y = match.data.y }) end"));
}

typedef struct {
    const char *button;
    double pause;
    int shots;
} shooting;

// Aims at where the target was drawn in the last frame, as a person would.
static void shoot(peer *self) {
    shooting *gun = self->context;
    const tbx_entity_info *own = drawn_player(self), *target = drawn_entity(self, "target");
    double x = target->x + target->w / 2 - own->x - own->w / 2,
           y = target->y + target->h / 2 - own->y - own->h / 2;
    tbx_client_aim(self->client, x, y);
    bool fires = self->net->now >= self->next_turn;
    tbx_client_button(self->client, gun->button, fires);
    if (fires) self->next_turn = self->net->now + gun->pause;
    gun->shots += fires;
}

static void weave(peer *self) {
    tbx_client_move(self->client, 0, fmod(self->net->now, 2.6) < 1.3 ? 1 : -1);
}

#define AIMED_RAY(query)                                                                      \
    "press = function(match, e) local p = e.player\n"                                         \
    "  local hit = match:ray { x = p.cx, y = p.cy, dx = 900 * p.aim_x, dy = 900 * p.aim_y,\n" \
    "    ignore = p, " query " }\n"                                                           \
    "  if hit and hit.entity then p:award(1) end end"

#define RANGE(query, settings) \
    FIELD("", "{ kind = 'spawn', x = 1400, y = 1000 }", "on = { " AIMED_RAY(query) " }, " settings)

static double share_of_hits(const char *game, tbx_network_conditions faults) {
    net *sim = net_open(game, 1, 0);
    peer *shooter = net_join(sim, NULL, faults);
    net_settle(sim);
    net_join(sim, &(tbx_client_options){.name = "target"}, (tbx_network_conditions){0.05})->before_frame =
        weave;
    net_settle(sim);
    shooting gun = {"jump", 0.37, 0};
    shooter->context = &gun;
    shooter->before_frame = shoot;
    net_run(sim, 40);
    shooter->before_frame = NULL;
    net_run(sim, 2);
    double share = (double)true_player(shooter)->score / gun.shots;
    print_message("hits: %.2f of %d shots\n", share, gun.shots);
    net_close(sim);
    return share;
}

TEST(a_shot_aimed_at_where_a_moving_target_is_drawn_hits_at_200_ms) {
    assert_near(share_of_hits(RANGE("seen_by = p", ""), (tbx_network_conditions){0.2}), 1, 0);
    assert_near(share_of_hits(RANGE("seen_by = p", "snapshot_rate = 20"), (tbx_network_conditions){0.2}), 1,
                0);
    assert_true(share_of_hits(RANGE("seen_by = p", ""), bad_network) >= 0.95);
}

TEST(the_shooters_laser_hits_what_is_drawn_at_200_ms) {
    net *sim = net_open("shooter", 1, 0);
    peer *shooter = net_join(sim, NULL, (tbx_network_conditions){0.2});
    net_settle(sim);
    peer *target = net_join(sim, &(tbx_client_options){.name = "target"}, (tbx_network_conditions){0.05});
    net_settle(sim);
    tbx_client_move(shooter->client, 1, 0);
    check_until(sim, drawn_entity(shooter, "target")->x - drawn_player(shooter)->x < 150, 10);
    tbx_client_move(shooter->client, 0, 0);
    net_run(sim, 2);
    tbx_client_move(target->client, 0, 1);
    check_until(sim, drawn_entity(shooter, "target")->y > drawn_player(shooter)->y + 10, 1);

    int64_t health = true_player(target)->health;
    shooter->context = &(shooting){"laser", 100, 0};
    shooter->before_frame = shoot;
    check_until(sim, true_player(target)->health < health, 0.4);
    net_close(sim);
}

TEST(another_player_is_rewound_even_where_its_fields_say_predict) {
    const char *game =
        FIELD("", "{ kind = 'spawn', x = 1400, y = 1000 }",
              "on = { join = function(_, e) e.player.predict = true end,\n" AIMED_RAY("seen_by = p") " }");
    assert_near(share_of_hits(game, (tbx_network_conditions){0.2}), 1, 0);
}

TEST(without_rewinding_that_shot_mostly_misses) {
    assert_true(share_of_hits(RANGE("", ""), (tbx_network_conditions){0.2}) < 0.2);
}

TEST(a_client_further_behind_than_the_cap_is_not_rewound_for) {
    assert_true(share_of_hits(RANGE("seen_by = p", "rewind = 0.1"), (tbx_network_conditions){0.3}) < 0.2);
}

static void draw_throughout(const char *game, void (*inspect)(peer *self)) {
    net *sim = net_open(game, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
    net_join(sim, &(tbx_client_options){.name = "other"}, (tbx_network_conditions){0.1})->before_frame = roam;
    net_settle(sim);
    player->after_frame = inspect;
    net_run(sim, 6);
    net_close(sim);
}

static void refuse_twins(peer *self) {
    const tbx_entity_info *entity;
    for (size_t index = 1; (entity = tbx_client_entity(self->client, index)); index++)
        check(self->net, entity->id > tbx_client_entity(self->client, index - 1)->id);
}

TEST(a_mover_that_goes_and_comes_straight_back_is_never_listed_twice) {
    draw_throughout(
        FIELD("ghost = { w = 9, h = 9, vx = 50 }", "{ kind = 'ghost', name = 'ghost', x = 0, y = 0 }",
              "on = { tick = function(match) match:find('ghost').visible = match.tick % 20 > 0 end }"),
        refuse_twins);
}

static void refuse_bullets_past_the_wall(peer *self) {
    const tbx_entity_info *entity;
    for (size_t index = 0; (entity = tbx_client_entity(self->client, index)); index++)
        check(self->net, strcmp(entity->kind, "bullet") != 0 || entity->x < 305);
}

TEST(between_rare_snapshots_a_bullet_does_not_fly_through_the_wall_that_ended_it) {
    draw_throughout(FIELD("bullet = { w = 6, h = 6, vx = 600, on_wall = 'despawn' }",
                          "{ kind = 'wall', x = 300, y = 0, w = 16, h = 90 }",
                          "snapshot_rate = 10, on = { tick = function(match)\n"
                          "  if match.tick % 7 == 0 then match:spawn('bullet', { x = 0, y = 9 }) end end }"),
                    refuse_bullets_past_the_wall);
}

static void refuse_the_living_at_the_grave(peer *self) {
    const tbx_entity_info *other = drawn_entity(self, "other");
    check(self->net, !other->alive || other->x < 2000);
}

TEST(a_player_that_respawns_is_not_drawn_alive_where_it_died) {
    draw_throughout(
        FIELD("", "",
              "snapshot_rate = 20, on = { tick = function(match) local other = match.players[2]\n"
              "  if other and match.tick % 60 == 0 then other:teleport(3000, 0) other:hurt(1) end\n"
              "  if other and match.tick % 60 == 30 then other:revive() end end }"),
        refuse_the_living_at_the_grave);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(others_glide_on_a_clean_link_at_any_snapshot_rate),
        cmocka_unit_test(others_glide_on_a_bad_network),
        cmocka_unit_test(a_game_can_send_fewer_snapshots_than_it_ticks),
        cmocka_unit_test(the_delay_follows_the_network),
        cmocka_unit_test(extrapolation_stops_after_a_tenth_of_a_second),
        cmocka_unit_test(nothing_glides_across_a_teleport_or_a_wrap),
        cmocka_unit_test(nothing_glides_across_a_reused_handle),
        cmocka_unit_test(a_shot_aimed_at_where_a_moving_target_is_drawn_hits_at_200_ms),
        cmocka_unit_test(the_shooters_laser_hits_what_is_drawn_at_200_ms),
        cmocka_unit_test(another_player_is_rewound_even_where_its_fields_say_predict),
        cmocka_unit_test(without_rewinding_that_shot_mostly_misses),
        cmocka_unit_test(a_client_further_behind_than_the_cap_is_not_rewound_for),
        cmocka_unit_test(a_mover_that_goes_and_comes_straight_back_is_never_listed_twice),
        cmocka_unit_test(between_rare_snapshots_a_bullet_does_not_fly_through_the_wall_that_ended_it),
        cmocka_unit_test(a_player_that_respawns_is_not_drawn_alive_where_it_died),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
