// Placing joins on workers, with a fake clock and made-up loads.
#include "base/random.h"
#include "hub/hub.h"
#include "support/scratch.h"
#include "support/test.h"

#include <string.h>

enum { WORKERS = 3, SEATS = 4 };

static tbx_hub *hub;
static int64_t now_ms;

static void fill_random(void *random, void *bytes, size_t size) {
    for (size_t index = 0; index < size; index++)
        ((uint8_t *)bytes)[index] = (uint8_t)tbx_random_next(random);
}

static int64_t clock_ms(void *context) {
    (void)context;
    return now_ms;
}

static int64_t clock_ns(void *context) {
    return clock_ms(context) * 1000000;
}

static int open_hub(void **state) {
    (void)state;
    static tbx_random random;
    tbx_game game;
    tbx_error error;
    scratch_write("game.lua", "return { world = { w = 99, h = 99 }, players = { max = 4 },"
                              "  kinds = { player = { w = 9, h = 9 } } }");
    assert_true(tbx_game_load(scratch_folder(), &game, &error));
    tbx_hub_options options = {WORKERS, .limits = TBX_DEFAULT_LIMITS,
                               .platform = {fill_random, clock_ns, clock_ms, .context = &random}};
    options.limits.clients = 100000;
    options.limits.matches = 65536;
    now_ms = 1000000;
    hub = tbx_hub_new(&game, &options);
    return 0;
}

static int close_hub(void **state) {
    (void)state;
    tbx_hub_free(hub);
    return 0;
}

static tbx_placement join(tbx_join_request request) {
    return tbx_directory_place(hub, 0, &request);
}

static tbx_placement join_match(const tbx_match_entry *match) {
    tbx_join_request request = {0};
    memcpy(request.code, match->code, sizeof match->code);
    return join(request);
}

static tbx_placement redeem(size_t worker, const tbx_placement *placement, tbx_join_request *request) {
    return tbx_directory_redeem(hub, worker, (tbx_span){placement->ticket, TBX_TICKET_SIZE}, request);
}

static void assert_refused(tbx_placement placement, tbx_refusal refusal) {
    assert_false(placement.granted);
    assert_int_equal(placement.refusal, refusal);
}

static void set_loads(int64_t first, int64_t second, int64_t third) {
    const int64_t percents[WORKERS] = {first, second, third};
    for (size_t worker = 0; worker < WORKERS; worker++)
        hub->metrics[worker].load_ppm = percents[worker] * 10000;
}

TEST(a_rush_is_spread_evenly_and_past_what_one_enet_host_holds) {
    for (int count = 0; count < WORKERS * TBX_CLIENTS_PER_WORKER; count++) {
        assert_true(join((tbx_join_request){0}).granted);
        if (count + 1 != 2 * WORKERS * SEATS) continue;
        for (size_t worker = 0; worker < WORKERS; worker++)
            assert_int_equal(hub->directory.seated[worker], 2 * SEATS);
    }
    assert_refused(join((tbx_join_request){0}), TBX_REFUSED_CLIENTS);
}

TEST(a_new_match_goes_to_the_least_busy_worker) {
    set_loads(50, 70, 20);
    for (int count = 0; count < 5; count++)
        assert_int_equal(join((tbx_join_request){.creates = true}).match.worker, 2);
}

TEST(an_overloaded_server_opens_no_match_but_fills_those_it_has) {
    tbx_placement first = join((tbx_join_request){0});
    set_loads(95, 91, 99);
    assert_refused(join((tbx_join_request){.creates = true}), TBX_REFUSED_LOAD);
    assert_refused(tbx_directory_open(hub, false), TBX_REFUSED_LOAD);
    assert_string_equal(join((tbx_join_request){0}).match.code, first.match.code);
    set_loads(95, 89, 99);
    assert_int_equal(join((tbx_join_request){.creates = true}).match.worker, 1);
}

TEST(a_rush_stops_at_the_matches_that_would_fit_in_play) {
    set_loads(20, 99, 99);
    hub->metrics[0].other_ppm = 150000;
    hub->metrics[0].match_ppm = 100000;
    for (int count = 0; count < 7; count++) assert_true(join((tbx_join_request){.creates = true}).granted);
    assert_refused(join((tbx_join_request){.creates = true}), TBX_REFUSED_LOAD);
}

TEST(paused_and_waiting_matches_do_not_make_an_idle_server_too_busy) {
    set_loads(3, 99, 99);
    hub->metrics[0].match_ppm = 100000;
    for (int count = 0; count < 40; count++) {
        tbx_placement placement = join((tbx_join_request){.creates = true});
        assert_true(placement.granted);
        placement.match.status.is_idle = true;
        tbx_directory_update(hub, placement.match.code, &placement.match.status);
    }
}

TEST(an_account_is_placed_in_its_own_match_even_if_that_is_full) {
    tbx_placement first = join((tbx_join_request){.player = "ann"});
    tbx_directory_add_account(hub, first.match.code, "ann");
    for (int count = 1; count < SEATS; count++) join_match(&first.match);
    assert_string_equal(join((tbx_join_request){.player = "ann"}).match.code, first.match.code);
    assert_string_not_equal(join((tbx_join_request){.player = "bea"}).match.code, first.match.code);
}

TEST(a_worker_that_has_stopped_ticking_gets_no_match) {
    set_loads(0, 50, 60);
    hub->metrics[0].ticked_at_ns = (now_ms - 3000) * 1000000;
    assert_int_equal(join((tbx_join_request){0}).match.worker, 1);
}

TEST(a_ticket_works_once_and_only_where_it_is_for) {
    set_loads(50, 0, 50);
    tbx_placement placement = join((tbx_join_request){.name = "Ann"});
    tbx_join_request back;
    assert_refused(redeem(2, &placement, &back), TBX_REFUSED_TICKET);
    assert_true(redeem(1, &placement, &back).granted);
    assert_string_equal(back.name, "Ann");
    assert_refused(redeem(1, &placement, &back), TBX_REFUSED_TICKET);
}

TEST(a_seat_is_kept_for_a_ticket_and_freed_when_nobody_shows_it) {
    set_loads(50, 0, 50);
    tbx_placement first = join((tbx_join_request){0}), last;
    tbx_join_request back;
    redeem(1, &first, &back);
    for (int count = 1; count < SEATS; count++) last = join_match(&first.match);
    tbx_placement abandoned = join((tbx_join_request){.creates = true});
    assert_refused(join_match(&first.match), TBX_REFUSED_MATCH_FULL);
    tbx_directory_release_seat(hub, first.match.code, TBX_TO_PLAY);
    assert_false(tbx_directory_remove(hub, first.match.code, true));

    now_ms += 10000;
    tbx_directory_expire(hub);
    assert_refused(redeem(1, &last, &back), TBX_REFUSED_TICKET);
    assert_refused(join_match(&abandoned.match), TBX_REFUSED_NO_SUCH_MATCH);
    assert_true(tbx_directory_remove(hub, first.match.code, true));
    assert_int_equal(hub->directory.seated[1], 0);
}

TEST(a_ticket_for_a_match_that_has_ended_finds_another) {
    set_loads(50, 0, 50);
    tbx_placement placement = join((tbx_join_request){.token = {7, 2000}});
    tbx_directory_remove(hub, placement.match.code, false);
    tbx_placement again = redeem(1, &placement, &(tbx_join_request){0});
    assert_true(again.granted);
    assert_string_not_equal(again.match.code, placement.match.code);
}

TEST(an_address_gets_back_each_seat_that_it_did_not_take) {
    hub->options.limits.address_connections = 1;
    set_loads(50, 0, 50);
    const tbx_join_request ann = {.source = 7};
    assert_refused(join((tbx_join_request){.code = "??????", .source = 7}), TBX_REFUSED_NO_SUCH_MATCH);
    assert_true(join(ann).granted);
    assert_refused(join(ann), TBX_REFUSED_ADDRESS_CONNECTIONS);
    now_ms += 10000;
    tbx_directory_expire(hub);
    tbx_placement placement = join(ann);
    tbx_directory_remove(hub, placement.match.code, false);
    assert_true(redeem(1, &placement, &(tbx_join_request){0}).granted);
    assert_refused(join(ann), TBX_REFUSED_ADDRESS_CONNECTIONS);
}

TEST(a_token_is_used_up_only_on_a_seat) {
    assert_refused(join((tbx_join_request){.code = "??????", .token = {7, 2000}}), TBX_REFUSED_NO_SUCH_MATCH);
    assert_true(join((tbx_join_request){.token = {7, 2000}}).granted);
    assert_refused(join((tbx_join_request){.token = {7, 2000}}), TBX_REFUSED_TOKEN_REUSED);
}

TEST(spent_tokens_are_kept_until_they_expire_and_no_longer) {
    tbx_used_tokens *used_tokens = &hub->directory.used_tokens;
    for (uint64_t count = 0; count < 50000; count++) {
        assert_true(tbx_used_tokens_make_room(used_tokens, now_ms / 1000));
        tbx_used_tokens_add(used_tokens,
                            (tbx_used_token){tbx_hash(0, count), now_ms / 1000 + (count < 10 ? 1000 : 10)});
    }
    for (uint64_t count = 0; count < 50100; count++)
        assert_int_equal(tbx_used_tokens_has(used_tokens, tbx_hash(0, count)), count < 50000);
    now_ms += 100000;
    tbx_directory_expire(hub);
    for (uint64_t count = 0; count < 100; count++)
        assert_int_equal(tbx_used_tokens_has(used_tokens, tbx_hash(0, count)), count < 10);
    assert_in_range(used_tokens->slots.count, 1, 256);
}

#define WITH_HUB(test) cmocka_unit_test_setup_teardown(test, open_hub, close_hub)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_HUB(a_rush_is_spread_evenly_and_past_what_one_enet_host_holds),
        WITH_HUB(a_new_match_goes_to_the_least_busy_worker),
        WITH_HUB(an_overloaded_server_opens_no_match_but_fills_those_it_has),
        WITH_HUB(a_rush_stops_at_the_matches_that_would_fit_in_play),
        WITH_HUB(paused_and_waiting_matches_do_not_make_an_idle_server_too_busy),
        WITH_HUB(an_account_is_placed_in_its_own_match_even_if_that_is_full),
        WITH_HUB(a_worker_that_has_stopped_ticking_gets_no_match),
        WITH_HUB(a_ticket_works_once_and_only_where_it_is_for),
        WITH_HUB(a_seat_is_kept_for_a_ticket_and_freed_when_nobody_shows_it),
        WITH_HUB(a_ticket_for_a_match_that_has_ended_finds_another),
        WITH_HUB(an_address_gets_back_each_seat_that_it_did_not_take),
        WITH_HUB(a_token_is_used_up_only_on_a_seat),
        WITH_HUB(spent_tokens_are_kept_until_they_expire_and_no_longer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
