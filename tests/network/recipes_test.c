// Prediction of the controllers in docs/recipes.md, and of the ship in `asteroids`.
#include "net.h"

#include "files/files.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *level; // NULL for a bundled game
    const char *sign;  // the boolean in its state that shows it at work; NULL for a move against the stick
    void (*move)(tbx_client *client, double x, double y); // from a random tilt; NULL roams
} recipe;

static void along_an_axis(tbx_client *client, double x, double y) {
    bool level = fabs(x) > fabs(y);
    tbx_client_move(client, level ? copysign(1, x) : 0, level ? 0 : copysign(1, y));
}

static void mostly_forward(tbx_client *client, double x, double y) {
    tbx_client_move(client, 2 * x, y < 0.8 ? -1 : 1);
}

#define LEVEL(w, h, objects) \
    "world = { w = " #w ", h = " #h " }, objects = { { kind = 'spawn', x = 2, y = 2 }, " objects " }"
#define WALL(x, y, w, h) "{ kind = 'wall', x = " #x ", y = " #y ", w = " #w ", h = " #h " }, "

static const recipe LADDER = {"ladder",
                              LEVEL(90, 160,
                                    "{ kind = 'ladder', x = 0, y = 64 }, { kind = 'ladder', x = 74, y = 64 },"
                                    "{ kind = 'wall', x = 0, y = 64, w = 50, h = 8, solid = 'top' }"),
                              "climbing"};
static const recipe WALL_JUMP = {"wall_jump", LEVEL(96, 400, WALL(80, 200, 16, 200)), "sliding"};
static const recipe CROUCH = {"crouch", LEVEL(140, 100, WALL(50, 0, 30, 84)), "crouching"};
static const recipe CORNERS = {
    "corners",
    LEVEL(160, 160, WALL(32, 32, 32, 32) WALL(96, 32, 32, 32) WALL(32, 96, 32, 32) WALL(96, 96, 32, 32)),
    NULL, along_an_axis};
static const recipe CAR = {"car", LEVEL(2000, 2000, WALL(400, 400, 100, 100)), "skidding", mostly_forward};
static const recipe HOOK = {"hook", LEVEL(400, 220, WALL(40, 0, 360, 16) WALL(160, 90, 80, 16)), "hooked"};
static const recipe GUN = {"gun", LEVEL(1200, 1200, WALL(100, 100, 40, 200)), "reloading"};
static const recipe ASTEROIDS = {"asteroids", NULL, "thrusting"};

// Ends the Lua block that `*at` is in, and moves `*at` into the next.
static char *take_block(char **at) {
    char *block = *at, *end = strstr(block, "```");
    assert_non_null(end);
    char *next = strstr(end, "```lua\n");
    *at = next ? next + strlen("```lua\n") : NULL;
    *end = 0;
    return block;
}

static net *open_recipe(const recipe *chosen, uint64_t seed) {
    tbx_bytes page = {0};
    tbx_error error;
    if (!tbx_file_read(TBX_DOCS "/recipes.md", 1 << 20, &page, &error)) fail_msg("%s", error.text);
    char quoted[64], path[64], game[4096];
    snprintf(quoted, sizeof quoted, "\"%s.lua\"", chosen->name);
    snprintf(path, sizeof path, "game/%s.lua", chosen->name);

    char *at = strstr((char *)page.items, "```lua\n") + strlen("```lua\n"), *keys = "";
    while (at && !strstr(keys, quoted)) keys = take_block(&at);
    if (at) scratch_write(path, take_block(&at));
    snprintf(game, sizeof game, "return { round = { countdown = 0 }, %s %s }", keys, chosen->level);
    free(page.items);
    return net_open(game, seed, 0);
}

typedef struct {
    const recipe *recipe;
    int64_t ticks, ticks_at_work, snapshots, corrections, mispredictions;
} totals;

static bool is_at_work(const tbx_entity *player, const char *sign) {
    const tbx_input *input = tbx_actor_input(&player->actor);
    if (!sign) return (!input->move_x && player->moved.x) || (!input->move_y && player->moved.y);
    const tbx_state_layout *layout = player->fields->state;
    for (size_t place = 0; place < layout->count; place++)
        if (strcmp(layout->names[place], sign) == 0) return player->state[1 + place] != 0;
    return false;
}

// A death by a rock is the server's decision, so rocks are removed as they come.
static void watch(net *sim) {
    totals *sum = sim->context;
    tbx_match *match = net_room(sim)->match;
    TBX_EACH (tbx_entity, entity, &match->world.entities) {
        if (!tbx_is_alive(entity)) continue;
        if (strstr(match->game->kinds.items[entity->kind].name, "rock"))
            tbx_world_set_life(&match->world, entity, TBX_LIFE_REMOVED);
        if (!entity->player) continue;
        sum->ticks++;
        sum->ticks_at_work += is_at_work(entity, sum->recipe->sign);
    }
}

static double any_tilt(peer *self) {
    return (double)tbx_random_between(&self->random, -1000, 1000) / 1000;
}

static void play(peer *self) {
    if (self->net->now < self->next_turn) return;
    roam(self);
    double x = any_tilt(self), y = any_tilt(self);
    tbx_client_aim(self->client, x, y);
    const totals *sum = self->net->context;
    if (sum->recipe->move) sum->recipe->move(self->client, x, y);
}

static void add_stats(totals *sum, const peer *player, int sign) {
    sum->snapshots += sign * stats_of(player)->snapshots;
    sum->corrections += sign * stats_of(player)->corrections;
    sum->mispredictions += sign * stats_of(player)->mispredictions;
}

static void measure(totals *sum, tbx_network_conditions link, int players, uint64_t seed, double seconds) {
    net *sim = sum->recipe->level ? open_recipe(sum->recipe, seed) : net_open(sum->recipe->name, seed, 0);
    for (int count = 0; count < players; count++) net_join(sim, NULL, link);
    check_until(sim, sim->server->rooms.count > 0, 10);
    totals while_settling = {sum->recipe};
    sim->context = &while_settling;
    sim->after_tick = watch;
    net_settle(sim);

    sim->context = sum;
    TBX_EACH (peer *, player, &sim->peers) {
        (*player)->before_frame = play;
        add_stats(sum, *player, -1);
    }
    net_run(sim, seconds);
    TBX_EACH (peer *, player, &sim->peers) {
        add_stats(sum, *player, 1);
        assert_string_equal(tbx_client_controller_error((*player)->client), "");
        check(sim, (*player)->client->predictor.running);
        if (link.loss == 0) assert_string_equal(tbx_client_misprediction((*player)->client), "");
    }
    net_close(sim);
}

static void report(const char *link, const totals *sum) {
    print_message(
        "%s, %s: %lld corrections and %lld mispredictions in %lld snapshots; at work in %.0f%% of ticks\n",
        sum->recipe->name, link, (long long)sum->corrections, (long long)sum->mispredictions,
        (long long)sum->snapshots, 100.0 * (double)sum->ticks_at_work / (double)sum->ticks);
    assert_true(100 * sum->ticks_at_work >= sum->ticks);
}

static void is_predicted(void **state) {
    static const double latencies[] = {0, 0.1, 0.3};
    totals clean = {*state}, bad = {*state};
    for (size_t index = 0; index < TBX_COUNT(latencies); index++)
        measure(&clean, (tbx_network_conditions){latencies[index]}, 1, index, in_quick_tier() ? 15 : 90);
    report("clean", &clean);
    assert_int_equal(clean.corrections + clean.mispredictions, 0);

    for (uint64_t seed = 1; seed <= (in_quick_tier() ? 1U : 3U); seed++)
        measure(&bad, bad_network, 4, seed, in_quick_tier() ? 15 : 40);
    report("bad", &bad);
    assert_true(100 * bad.corrections <= bad.snapshots);
}

#define CASE(about, recipe) \
    { about "_is_predicted", is_predicted, .initial_state = (void *)&(recipe) }

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE("a_ladder", LADDER), CASE("a_wall_jump", WALL_JUMP),
        CASE("a_crouch", CROUCH), CASE("corner_assist", CORNERS),
        CASE("a_car", CAR),       CASE("a_grappling_hook", HOOK),
        CASE("a_gun", GUN),       CASE("a_ship_away_from_rocks", ASTEROIDS),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
