// Predicting bodies: which ones a client gets exactly, and what it draws.
#include "games.h"
#include "net.h"
#include "truth.h"
#include "wire/setup.h"
#include "world/near_bodies.h"

#include <math.h>

// clang-format off
// A pen with slanted corners, a post and a belt. Forty more balls bounce about for ever, far away.
#define PEN(settings) LUA(                                                                                   \
    local objects = { { kind = "wall", x = 260, y = 0, w = 20, h = 220 },                                    \
      { kind = "wall", x = 0, y = 200, w = 280, h = 20 }, { kind = "wall", x = 1500, y = 0, w = 20, h = 600 }, \
      { kind = "wall", polygon = { { 0, 0 }, { 70, 0 }, { 0, 50 } } }, { kind = "post", x = 180, y = 60 },   \
      { kind = "wall", polygon = { { 260, 200 }, { 200, 200 }, { 260, 130 } } },                             \
      { kind = "belt", x = 0, y = 150, vx = 30 }, { kind = "spawn", x = 100, y = 80 } }                      \
    for i = 1, 40 do                                                                                         \
      table.insert(objects, { kind = "ball", x = 1550 + i % 8 * 50, y = 40 + math.floor(i / 8) * 80, vx = 9 * i, vy = 99, \
        drag = 0, bounciness = 1 })                                                                          \
      if i % 8 == 0 then table.insert(objects, { kind = i % 16 == 0 and "crate" or "ball", x = 5 * i, y = 120 }) end \
    end                                                                                                      \
    return { world = { w = 2000, h = 600 }, round = { countdown = 0 }, objects = objects, kinds = {          \
      player = { radius = 12, mass = 3, control = "top_down", speed = 200, acceleration = 1500, dash = 450 }, \
      ball = { radius = 10, mass = 1, bounciness = 0.6, drag = 0.8, detects = { "belt" } },                  \
      crate = { w = 24, h = 24, mass = 2, friction = 600 }, post = { radius = 8, solid = true },             \
      belt = { w = 60, h = 30, carries = true, on_wall = "bounce" } },) settings "}"

// A valley with a lift, a ball, and a stack of crates.
#define VALLEY LUA(                                                                                          \
    return { world = { w = 520, h = 300 }, round = { countdown = 0 }, kinds = {                              \
      player = { w = 16, h = 22, mass = 2, control = "platformer", speed = 160, acceleration = 1300,         \
        gravity = 900, jump = 260, dash = 400 },                                                             \
      crate = { w = 24, h = 24, mass = 1, gravity = 900, friction = 700 },                                   \
      ball = { radius = 10, mass = 0.5, gravity = 900, bounciness = 0.4, drag = 0.3 },                       \
      lift = { w = 60, h = 8, solid = "top", speed = 40 } },                                                 \
    objects = { { kind = "wall", polygon = { { 0, 220 }, { 150, 300 }, { 0, 300 } } },                       \
      { kind = "wall", polygon = { { 520, 240 }, { 520, 300 }, { 380, 300 } } },                             \
      { kind = "lift", path = { { 310, 305 }, { 330, 250 } } }, { kind = "spawn", x = 200, y = 278 },        \
      { kind = "crate", name = "bottom", x = 250, y = 276 }, { kind = "crate", x = 252, y = 252 },           \
      { kind = "crate", name = "top", x = 249, y = 228 }, { kind = "crate", x = 160, y = 276 },              \
      { kind = "ball", x = 20, y = 150 } } })

#define KICKABOUT(rest) LUA(                                                                                 \
    return { world = { w = 9000, h = 600 }, round = { countdown = 0 }, buttons = { "fire" }, kinds = {       \
      player = { radius = 12, mass = 3, control = "top_down", speed = 200 },                                 \
      ball = { radius = 10, mass = 1, drag = 0.9 } },                                                        \
    objects = { { kind = "spawn", x = 100, y = 100 }, { kind = "spawn", x = 100, y = 200 },                  \
      { kind = "ball", name = "ball", x = 124, y = 102 } },) rest "}"

// Balls that never stop. The rule stops them, once a player sends any message.
#define SWARM(settings) LUA(                                                                                 \
    local objects = { { kind = "spawn", x = 5, y = 5 } }                                                     \
    for i = 0, 299 do                                                                                        \
      table.insert(objects, { kind = "ball", x = 60 + i % 20 * 70, y = 60 + math.floor(i / 20) * 70,         \
        vx = i * 37 % 600 - 300, vy = i * 53 % 600 - 300 })                                                  \
    end                                                                                                      \
    return { world = { w = 1500, h = 1200 }, round = { countdown = 0 }, objects = objects, kinds = {         \
      player = { radius = 12, mass = 3, control = "top_down", speed = 200 },                                 \
      ball = { radius = 10, mass = 1, bounciness = 1 } },                                                    \
    on = { message = function(match) for _, ball in ipairs(match:all("ball")) do ball.drag = 1 end end },) settings "}"

// A ball passes the player, who has thirty more for company, so that not all are predicted. One more soon
// leaves an empty slot.
#define FLYPAST LUA(                                                                                         \
    local objects = { { kind = "spawn", x = 1000, y = 100 },                                                 \
      { kind = "ball", name = "ball", x = 0, y = 200, vx = 200 } }                                           \
    table.insert(objects, { kind = "ball", x = 900, y = 100, lifetime = 0.5 })                               \
    for i = 1, 30 do table.insert(objects, { kind = "ball", x = 3000, y = 30 * i }) end                      \
    return { world = { w = 4000, h = 1000 }, round = { countdown = 0 }, objects = objects, buttons = { "fire" }, \
    rewind = 0.5, kinds = { player = { radius = 12, mass = 3, control = "top_down" }, ball = { radius = 10, mass = 1 } }, \
    on = {                                                                                                   \
      press = function(match, e)                                                                             \
        local found = match:area { x = e.player.aim_x * 2000, y = 210, radius = 1, seen_by = e.player }      \
        if found[1] then e.player:award(1) end                                                               \
      end } })

// The top of a tall stack is near the player, and its foot is not. A rule keeps them all awake.
#define TOWER LUA(                                                                                           \
    local objects = { { kind = "wall", x = 0, y = 130, w = 90, h = 10 }, { kind = "spawn", x = 60, y = 110 } } \
    for i = 0, 39 do table.insert(objects, { kind = "crate", x = 100, y = 100 + 20 * i }) end                \
    return { world = { w = 400, h = 900 }, round = { countdown = 0 }, objects = objects, kinds = {           \
      player = { w = 16, h = 20, mass = 2, control = "platformer", gravity = 900 },                          \
      crate = { w = 20, h = 20, mass = 1, gravity = 900 } },                                                 \
    on = { tick = function(match) for _, crate in ipairs(match:all("crate")) do crate.vy = 1 end end } })
// clang-format on

static void run_one_frame(peer *self) {
    net_run(self->net, self->next_frame - self->net->now + 1e-9);
}

static const tbx_remote_entity *remote_of(const peer *self, const char *name) {
    tbx_ref ref = tbx_world_ref(&net_room(self->net)->match->world, true_entity(self->net, name));
    return self->client->world.entities.items[tbx_handle_of(ref)];
}

static size_t count_exact(const peer *self) {
    size_t count = 0;
    TBX_EACH (tbx_remote_entity *, entity, &self->client->world.entities)
        count += *entity && (*entity)->exact;
    return count;
}

typedef struct {
    int touching_frames;
    double deepest; // into a ball, as drawn
} contact_log;

static void log_contacts(peer *self) {
    contact_log *log = self->context;
    const tbx_entity_info *own = drawn_player(self), *other;
    for (size_t index = 0; (other = tbx_client_entity(self->client, index)); index++) {
        if (other == own || (strcmp(other->kind, "ball") != 0 && strcmp(other->kind, "crate") != 0)) continue;
        double x = fabs(own->x + own->w / 2 - other->x - other->w / 2),
               y = fabs(own->y + own->h / 2 - other->y - other->h / 2), reach = (own->w + other->w) / 2;
        bool both_round = own->round && other->round;
        double gap = both_round ? hypot(x, y) - reach : fmax(x - reach, y - (own->h + other->h) / 2);
        log->touching_frames += gap < 1;
        if (both_round) log->deepest = fmax(log->deepest, -gap);
    }
}

static void push_without_corrections(const char *game) {
    contact_log log = {0};
    for (uint64_t ms = 0; ms <= 300; ms += in_quick_tier() ? 150 : 25) {
        net *sim = net_open(game, ms, 0);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){(double)ms / 1000});
        net_settle(sim);
        int64_t corrections = stats_of(player)->corrections;
        player->before_frame = roam;
        player->after_frame = log_contacts;
        player->context = &log;
        for (int frame = 0; frame < 20 * 60; frame++) {
            run_one_frame(player);
            check(sim, stats_of(player)->corrections == corrections);
            TBX_EACH (tbx_predicted_body, body, &player->client->predictor.bodies)
                check(sim, tbx_longer_side(body->entity->smoothing.error) < TBX_PX / 100);
        }
        net_close(sim);
    }
    print_message("%d frames in touch, at most %.2f px into a ball\n", log.touching_frames, log.deepest);
    assert_in_range(log.touching_frames, 200, INT32_MAX);
    assert_true(log.deepest < 1);
}

TEST(on_a_clean_link_pushing_balls_and_crates_is_never_corrected) {
    push_without_corrections(PEN(""));
    push_without_corrections(PEN("snapshot_rate = 20, view = { w = 800, h = 600 }"));
}

TEST(on_a_clean_link_pushing_a_stack_among_slopes_is_never_corrected) {
    push_without_corrections(VALLEY);
}

TEST(a_push_moves_the_ball_in_the_frame_of_the_input) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        net *sim = net_open(KICKABOUT(""), seed, 0);
        peer *player = net_join(sim, NULL, (tbx_network_conditions){0.3});
        player->frame_rate = seed % 2 ? 60 : 144;
        net_settle(sim);
        run_one_frame(player);
        double x = drawn_entity(player, "ball")->x;
        tbx_client_move(player->client, 1, 0);
        run_one_frame(player);
        check(sim, drawn_entity(player, "ball")->x > x && drawn_entity(player, "ball")->server_x == x);
        net_close(sim);
    }
}

typedef struct {
    const char *name;
    double x, least, most; // of its strides from frame to frame
} strides;

static void measure_stride(peer *self) {
    strides *seen = self->context;
    double x = drawn_entity(self, seen->name)->x;
    *seen = (strides){seen->name, x, fmin(seen->least, x - seen->x), fmax(seen->most, x - seen->x)};
}

static void watch_strides(peer *self, strides *seen, const char *name) {
    *seen = (strides){name, drawn_entity(self, name)->x, INFINITY, -INFINITY};
    self->context = seen;
    self->after_frame = measure_stride;
}

TEST(another_player_is_predicted_by_its_input_and_its_change_of_mind_is_smoothed) {
    net *sim = net_open(KICKABOUT(""), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.3});
    net_settle(sim);
    peer *other = net_join(sim, &(tbx_client_options){.name = "other"}, (tbx_network_conditions){0});
    net_settle(sim);
    strides seen;
    watch_strides(player, &seen, "other");
    tbx_client_move(other->client, 1, 0);
    net_run(sim, 2);
    assert_near(drawn_entity(player, "other")->x - drawn_entity(player, "other")->server_x, 200 * 0.33, 8);
    tbx_client_move(other->client, -1, 0);
    net_run(sim, 1);
    assert_true(seen.most < 18 && seen.least > -30); // the turn was a surprise of 130 px
    net_close(sim);
}

TEST(a_player_who_passes_through_is_predicted_only_next_to_a_body_that_it_can_push) {
    net *sim = net_open(KICKABOUT("on = { join = function(_, e) e.player.pushes = { 'ball' } end }"), 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
    net_settle(sim);
    peer *other = net_join(sim, &(tbx_client_options){.name = "other"}, (tbx_network_conditions){0});
    net_settle(sim);
    assert_false(remote_of(player, "other")->exact);
    tbx_client_move(other->client, 0, -1);
    check_until(sim, remote_of(player, "other")->exact, 1);
    check_until(sim, !remote_of(player, "other")->exact, 2);
    net_close(sim);
}

TEST(a_body_changes_between_interpolated_and_predicted_with_no_jump) {
    net *sim = net_open(FLYPAST, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.2});
    net_settle(sim);
    strides seen;
    watch_strides(player, &seen, "ball");
    assert_false(remote_of(player, "ball")->exact);
    check_until(sim, remote_of(player, "ball")->exact, 5);
    net_run(sim, 1);
    assert_true(drawn_entity(player, "ball")->x > drawn_entity(player, "ball")->server_x + 30);
    check_until(sim, !remote_of(player, "ball")->exact, 5);
    net_run(sim, 2);
    assert_true(drawn_entity(player, "ball")->x < drawn_entity(player, "ball")->server_x);
    print_message("strides of %.2f to %.2f px\n", seen.least, seen.most);
    assert_true(seen.least > -0.5 && seen.most < 12); // its own is 3.3 px, and the two places are 50 px apart
    net_close(sim);
}

TEST(a_query_finds_a_body_where_it_was_drawn_whether_predicted_or_not) {
    net *sim = net_open(FLYPAST, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.2});
    net_settle(sim);
    for (int shot = 1; shot <= 2; shot++) {
        check_until(sim, drawn_entity(player, "ball")->x > (shot == 1 ? 300 : 1000), 10);
        assert_int_equal(remote_of(player, "ball")->exact, shot == 2);
        tbx_client_aim(player->client, (drawn_entity(player, "ball")->x + 10) / 2000, 0);
        tbx_client_button(player->client, "fire", true);
        net_run(sim, 0.5);
        tbx_client_button(player->client, "fire", false);
        assert_int_equal(true_player(player)->score, shot);
    }
    net_close(sim);
}

static void check_drawn_in_place(const peer *self) {
    TBX_EACH (tbx_entity, entity, &net_room(self->net)->match->world.entities) {
        if (!entity->fields->mass || entity->fields->radius) continue;
        const tbx_entity_info *drawn = tbx_client_find(self->client, entity->id);
        assert_near(drawn->x, tbx_to_px(entity->body.at.x), 0.2);
        assert_near(drawn->y, tbx_to_px(entity->body.at.y), 0.2);
    }
}

TEST(an_older_client_and_a_spectator_get_bodies_as_plain_entities) {
    net *sim = net_open(VALLEY, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.2});
    net_settle(sim);
    assert_true(remote_of(player, "top")->exact);
    ((tbx_seat *)seat_of(player))->simulation = 1;
    peer *spectator = net_join(sim, &(tbx_client_options){.spectate = true}, (tbx_network_conditions){0.2});
    net_settle(sim);
    net_run(sim, 10);
    assert_int_equal(count_exact(player), 2); // itself and the lift
    assert_int_equal(count_exact(spectator), 1);
    assert_near(drawn_entity(player, "top")->y, drawn_entity(player, "bottom")->y - 48, 0.2);
    check_drawn_in_place(player);
    check_drawn_in_place(spectator);
    net_close(sim);
}

TEST(predicted_bodies_do_not_sink_into_those_that_are_not) {
    net *sim = net_open(TOWER, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.3});
    net_settle(sim);
    net_run(sim, 1);
    assert_in_range(count_exact(player), 10, 1 + TBX_MAX_NEAR_BODIES);
    check_drawn_in_place(player);
    net_close(sim);
}

TEST(hundreds_of_bodies_stay_within_the_bandwidth_and_converge) {
    const char *games[] = {SWARM("bandwidth = 10000"),
                           SWARM("bandwidth = 10000, view = { w = 640, h = 480 }")};
    for (size_t game = 0; game < TBX_COUNT(games); game++) {
        net *sim = net_open(games[game], game, 0);
        truth_start(sim);
        peer *player = net_join(sim, NULL, bad_network);
        player->before_frame = roam;
        net_settle(sim);
        *player->faults = (tbx_network_conditions){0.15};
        int64_t bytes = stats_of(player)->bytes_received;
        net_run(sim, 4);
        assert_in_range((stats_of(player)->bytes_received - bytes) / 4, game ? 5000 : 8000, 10200);
        assert_in_range(count_exact(player), 3, 1 + tbx_near_body_limit(net_room(sim)->match->game));
        *player->faults = bad_network;
        net_run(sim, 2);
        assert_true(tbx_client_send(player->client, "stop", (tbx_data){0}));
        net_run(sim, 1);
        check_until(sim, !truth_difference(player), 5);
        truth_stop(sim);
        net_close(sim);
    }
}

// Mostly `usual`, and otherwise at or near the ends of the range.
static int64_t extreme(peer *self, int64_t usual, int64_t lowest, int64_t highest) {
    const int64_t choices[] = {lowest, highest, 0, 1, -1, tbx_random_between(&self->random, lowest, highest)};
    size_t choice = (size_t)tbx_random_between(&self->random, 0, 40);
    return choice < TBX_COUNT(choices) ? tbx_clamp(choices[choice], lowest, highest) : usual;
}

static void write_extreme_entry(peer *self, tbx_writer *entries, uint32_t handle) {
    const tbx_client_world *world = &self->client->world;
    const tbx_remote_entity *entity = world->entities.items[handle];
    const tbx_fields *base = &world->setup->kinds.items[entity->kind].fields;
    const int64_t most = INT64_C(1) << 38;
    tbx_fields fields = *base;
    for (int field = 0; field < TBX_FIELD_COUNT; field++) {
        const tbx_field_def *def = &tbx_field_table[field];
        if (field == TBX_FIELD_path) continue;
        fields.values[field] = extreme(self, fields.values[field], tbx_unit_in(def->unit, def->lowest, 60),
                                       tbx_unit_in(def->unit, def->highest, 60));
    }
    uint8_t bytes[TBX_MAX_PACKET];
    tbx_writer packed = TBX_WRITER(bytes);
    tbx_write_fields(&packed, &fields, base);
    tbx_record record = {.exact.tick = world->tick, .fields = tbx_written(&packed)};
    record.status.flags = extreme(self, TBX_FLAG_GROUNDED, 0, 3);
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
        int64_t nearby = tbx_random_between(&self->random, 240, 280) * TBX_PX;
        record.exact.at.on[axis] = extreme(self, nearby, -TBX_MAX_PLACE, TBX_MAX_PLACE);
        record.exact.velocity.on[axis] = extreme(self, 0, -most, most);
        record.move.on[axis] = extreme(self, 0, INT16_MIN, -INT16_MIN);
    }
    for (int index = 0; index < TBX_BODY_NUMBERS; index++) record.body[index] = extreme(self, 0, -most, most);
    tbx_write_entry(entries, handle,
                    TBX_BIT(TBX_GROUP_STATUS) | TBX_BIT(TBX_GROUP_EXACT) | TBX_BIT(TBX_GROUP_BODY) |
                        TBX_BIT(TBX_GROUP_FIELDS) | TBX_BIT(TBX_GROUP_INPUT),
                    &record, world->tick);
}

// The sanitizers check the arithmetic.
TEST(any_numbers_that_a_server_can_send_are_predicted_within_the_limit_on_work) {
    net *sim = net_open(VALLEY, 1, 0);
    peer *player = net_join(sim, NULL, (tbx_network_conditions){0.1});
    net_join(sim, NULL, (tbx_network_conditions){0.1});
    net_settle(sim);
    tbx_client *client = player->client;
    for (int round = 0; round < (in_quick_tier() ? 300 : 10000); round++) {
        uint8_t bytes[16 * TBX_MAX_PACKET];
        tbx_writer entries = TBX_WRITER(bytes);
        for (uint32_t handle = 1; handle < client->world.entities.count; handle++)
            if (client->world.entities.items[handle]) write_extreme_entry(player, &entries, handle);
        tbx_snapshot snapshot = {.entries = tbx_written(&entries)};
        assert_true(tbx_client_world_apply(&client->world, &snapshot, client->world.tick));
        tbx_predictor_reconcile(&client->predictor, &client->world, &client->input_clock);
        assert_in_range(client->predictor.scene.work, 0, 2 * client->predictor.scene.max_work);
        client->view.entities_fresh = false;
        assert_true(isfinite(drawn_player(player)->x));
    }
    net_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_clean_link_pushing_balls_and_crates_is_never_corrected),
        cmocka_unit_test(on_a_clean_link_pushing_a_stack_among_slopes_is_never_corrected),
        cmocka_unit_test(a_push_moves_the_ball_in_the_frame_of_the_input),
        cmocka_unit_test(another_player_is_predicted_by_its_input_and_its_change_of_mind_is_smoothed),
        cmocka_unit_test(a_player_who_passes_through_is_predicted_only_next_to_a_body_that_it_can_push),
        cmocka_unit_test(a_body_changes_between_interpolated_and_predicted_with_no_jump),
        cmocka_unit_test(a_query_finds_a_body_where_it_was_drawn_whether_predicted_or_not),
        cmocka_unit_test(an_older_client_and_a_spectator_get_bodies_as_plain_entities),
        cmocka_unit_test(predicted_bodies_do_not_sink_into_those_that_are_not),
        cmocka_unit_test(hundreds_of_bodies_stay_within_the_bandwidth_and_converge),
        cmocka_unit_test(any_numbers_that_a_server_can_send_are_predicted_within_the_limit_on_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
