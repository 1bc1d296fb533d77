// What a hostile server's controller can take of a client: its C stack, and its time.
#include "net.h"

#include "support/scratch.h"

#include <pthread.h>
#include <string.h>

// A stack of one-way floors is above the player.
static const char GAME[] =
    "local objects = { { kind = 'spawn', x = 0, y = 4100 } }\n"
    "for y = 1, 2000 do objects[y + 1] = { kind = 'wall', x = 0, y = 2 * y, w = 9, h = 1, solid = 'top' } "
    "end\n"
    "objects[2002] = { kind = 'wall', x = 0, y = 4050, w = 9, h = 1 }\n"
    "return { world = { w = 99, h = 4200 }, round = { countdown = 0 }, objects = objects,\n"
    "  kinds = { player = { w = 9, h = 9, controller = 'own.lua' } } }";

// The server keeps running the harmless file, and sends `source` to the next client.
static peer *join_with(net *sim, const char *source) {
    net_join(sim, NULL, (tbx_network_conditions){0});
    net_settle(sim);
    tbx_bytes_assign(&net_room(sim)->match->game->controllers.items[0].source, source, strlen(source));
    return net_join(sim, NULL, (tbx_network_conditions){0});
}

static net *open_harmless(void) {
    scratch_write("game/own.lua", "return function() end");
    return net_open(GAME, 1, 0);
}

static void *run_a_second(void *sim) {
    net_run(sim, 1);
    return NULL;
}

TEST(deep_calls_through_c_fail_within_a_small_stack) {
    const char *const sources[] = {
        "local function f() ('a'):gsub('a', f) end return f",
        "local function f() table.sort({ 1, 2 }, f) end return f",
        // These catch the error, and try to go deeper from there.
        "local function f() local _, e = pcall(string.gsub, 'a', 'a', f) error(e, 0) end return f",
        ("local function g() error(select(2, pcall(g)), 0) end\n"
         "local function f() pcall(string.gsub, 'a', 'a', f) g() end return f"),
    };
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    assert_int_equal(pthread_attr_setstacksize(&small_stack, 256 << 10), 0);
    for (size_t index = 0; index < TBX_COUNT(sources); index++) {
        net *sim = open_harmless();
        peer *player = join_with(sim, sources[index]);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, &small_stack, run_a_second, sim), 0);
        pthread_join(thread, NULL);
        assert_contains(tbx_client_controller_error(player->client), "stack overflow");
        check(sim, tbx_client_status(player->client) == TBX_CONNECTED);
        net_close(sim);
    }
    pthread_attr_destroy(&small_stack);
}

TEST(growing_is_charged_for_the_walls_that_it_looks_at) {
    net *sim = open_harmless();
    peer *player = join_with(sim, "return function(self) for _ = 1, 100 do self.h = 4100 end end");
    net_run(sim, 1);
    assert_contains(tbx_client_controller_error(player->client), "for one call of a controller is spent");
    net_close(sim);
}

// Each key has the same hash once the table has grown to 2^18 places.
TEST(a_table_is_refused_before_its_colliding_keys_can_stall_the_client) {
    net *sim = open_harmless();
    peer *player =
        join_with(sim, "local t = {} for k = 1, 131073 do t[k * 262143] = true end return function() end");
    net_run(sim, 1);
    assert_contains(tbx_client_controller_error(player->client),
                    "own.lua:1: the memory budget of 524288 bytes");
    net_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deep_calls_through_c_fail_within_a_small_stack),
        cmocka_unit_test(growing_is_charged_for_the_walls_that_it_looks_at),
        cmocka_unit_test(a_table_is_refused_before_its_colliding_keys_can_stall_the_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
