// No client and no match can spoil another's game.
#include "games.h"
#include "net.h"

#include <string.h>

static const tbx_network_conditions NEAR = {0.02};

// `chat` goes to everyone, `work` takes 2 ms of the server's clock, and `heavy` makes each later tick
// take 40.
#define TALKING(settings)                                                                                    \
    ARENA(settings "on = {"                                                                                  \
                   "  message = function(match, e)"                                                          \
                   "    if e.name == 'chat' then match:send('chat', { e.data, e.data }) end"                 \
                   "    if e.name == 'work' then print('work 2000') e.player.score = e.player.score + 1 end" \
                   "    if e.name == 'heavy' then match.data.heavy = true end end,"                          \
                   "  tick = function(match) print(match.data.heavy and 'work 40000' or 'work 200') end }")

static void say(peer *self, const char *name, size_t size) {
    uint8_t text[TBX_MAX_CLIENT_DATA] = {0xd9, (uint8_t)size};
    memset(text + 2, 'a', size);
    tbx_client_send(self->client, name, (tbx_data){text, size + 2});
}

static void chat(peer *self) {
    say(self, "chat", 240);
    say(self, "chat", 240);
}

// What a peer's client would send goes through this, so that it can withhold acknowledgements.
static void (*send_honestly)(tbx_transport *transport, tbx_channel channel, tbx_span message);

static void send_without(tbx_transport *transport, tbx_channel channel, tbx_span message, bool events_only) {
    tbx_input_packet packet;
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    if (channel == TBX_CHANNEL_STREAM && tbx_read_inputs(message, &packet)) {
        packet.next_event = 0;
        if (!events_only) packet.ack = packet.ack_bits = 0;
        tbx_write_inputs(&writer, &packet);
        message = tbx_written(&writer);
    }
    send_honestly(transport, channel, message);
}

static void send_no_acks(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    send_without(transport, channel, message, false);
}

static void send_no_event_acks(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    send_without(transport, channel, message, true);
}

static net *open_game(const char *game, uint64_t seed) {
    net *sim = net_open(game, seed, 0);
    peer *first = net_join(sim, NULL, NEAR);
    send_honestly = first->transport.send;
    first->before_frame = roam;
    return sim;
}

static bool is_connected(const peer *self) {
    return tbx_client_status(self->client) == TBX_CONNECTED && stats_of(self)->resumes == 0;
}

TEST(a_client_that_never_acknowledges_gets_little_and_is_then_dropped) {
    net *sim = open_game(ARENA(""), 1);
    peer *honest = sim->peers.items[0], *deaf = net_join(sim, NULL, NEAR);
    deaf->transport.send = send_no_acks;
    net_run(sim, 4);
    int64_t before = stats_of(deaf)->snapshots;
    net_run(sim, 4);
    assert_in_range(stats_of(deaf)->snapshots - before, 8, 20);
    check_until(sim, tbx_client_status(deaf->client) == TBX_CLOSED, 4);
    assert_string_equal(tbx_client_reason_code(deaf->client), "too_slow");
    assert_true(is_connected(honest));
    net_close(sim);
}

TEST(chatter_within_the_limits_never_removes_a_listener_even_one_who_is_away) {
    net *sim = open_game(TALKING("bandwidth = 64000,"), 2);
    peer *listener = sim->peers.items[0], *away = net_join(sim, NULL, NEAR);
    for (int count = 0; count < 8; count++) net_join(sim, NULL, NEAR);
    net_settle(sim);
    for (size_t index = 2; index < sim->peers.count; index++) sim->peers.items[index]->before_frame = chat;
    away->faults->loss = 1;
    net_run(sim, 14);
    away->faults->loss = 0;
    net_run(sim, 30);
    assert_true(is_connected(listener));
    assert_int_equal(tbx_client_status(away->client), TBX_CONNECTED);
    assert_string_equal(tbx_client_reason_code(sim->peers.items[2]->client), "too_many_messages");
    net_close(sim);
}

typedef struct {
    int64_t worked_ns, most_ns;
} tick_times;

static void time_tick(net *self) {
    tick_times *times = self->context;
    times->most_ns = tbx_max(times->most_ns, self->worked_ns - times->worked_ns);
    times->worked_ns = self->worked_ns;
}

TEST(a_burst_of_slow_messages_is_spread_over_ticks_and_none_is_lost) {
    net *sim = open_game(TALKING(""), 3);
    peer *sender = net_join(sim, &(tbx_client_options){.create = true}, NEAR);
    net_settle(sim);
    tick_times times = {sim->worked_ns};
    sim->context = &times;
    sim->after_tick = time_tick;
    for (int count = 0; count < 200; count++) say(sender, "work", 0);
    check_until(sim, true_player(sender)->score >= 200, 3);
    assert_in_range(times.most_ns, 2000000, 1000000000 / 50);
    net_close(sim);
}

TEST(a_heavy_match_slows_only_itself) {
    net *sim = open_game(TALKING(""), 4);
    peer *light = sim->peers.items[0], *heavy = net_join(sim, &(tbx_client_options){.create = true}, NEAR);
    net_settle(sim);
    say(heavy, "heavy", 0);
    net_run(sim, 1);
    const tbx_match *slow = seat_of(heavy)->room->match, *quick = seat_of(light)->room->match;
    int64_t slow_tick = slow->tick, quick_tick = quick->tick, worked_ns = sim->worked_ns;
    net_run(sim, 10);
    assert_in_range(quick->tick - quick_tick, 599, 601);
    assert_in_range(slow->tick - slow_tick, 150, 250);
    assert_true(sim->worked_ns - worked_ns < 10 * INT64_C(1000000000)); // so the thread keeps its schedule
    assert_true(is_connected(heavy));
    net_close(sim);
}

static void misbehave(peer *self) {
    if (tbx_client_status(self->client) != TBX_CONNECTED) return;
    if (self->net->now >= self->next_turn) {
        self->next_turn = self->net->now + (double)tbx_random_between(&self->random, 1, 8);
        void (*const senders[])(tbx_transport *, tbx_channel, tbx_span) = {send_honestly, send_no_acks,
                                                                           send_no_event_acks};
        self->transport.send = senders[tbx_random_between(&self->random, 0, 2)];
        self->context = tbx_random_next(&self->random) & 1 ? self : NULL;
        for (int64_t count = tbx_random_between(&self->random, -100, 100); count > 0; count--)
            say(self, "work", 0);
    }
    int64_t whim = tbx_random_between(&self->random, 0, 999);
    if (self->context) say(self, "chat", (size_t)tbx_random_between(&self->random, 0, 240));
    if (whim < 50) tbx_client_pause(self->client, true);
    if (whim >= 990) tbx_client_ready(self->client, whim & 1);
    if (whim == 500) net_change_port(self);
}

static void watch_honestly(peer *self) {
    roam(self);
    const tbx_match_info *match = tbx_client_match(self->client);
    if (match && match->state == TBX_STATE_LOBBY) tbx_client_ready(self->client, true);
    *(int *)self->context += match && match->state == TBX_STATE_PLAYING;
}

TEST(honest_clients_play_on_time_among_clients_that_misbehave_at_random) {
    enum { HONEST = 4, SECONDS = 150 };
    for (uint64_t seed = 1; seed <= 4; seed++) {
        net *sim = open_game(TALKING("players = { max = 6, ready = true },"), seed);
        int playing_frames[HONEST] = {0};
        peer *honest[HONEST];
        sim->peers.items[0]->before_frame = misbehave; // it leads the first match
        for (int index = 0; index < HONEST; index++) {
            net_run(sim, 0.2);
            honest[index] = net_join(sim, NULL, NEAR);
            honest[index]->before_frame = watch_honestly;
            honest[index]->context = &playing_frames[index];
            net_join(sim, NULL, NEAR)->before_frame = misbehave;
        }
        tick_times times = {sim->worked_ns};
        sim->context = &times;
        sim->after_tick = time_tick;
        for (int second = 0; second < SECONDS; second += 3) {
            bool creates = tbx_random_next(&sim->random) & 1;
            net_join(sim, &(tbx_client_options){.create = creates}, NEAR)->before_frame = misbehave;
            net_run(sim, 3);
        }
        check(sim, times.most_ns < 2 * 1000000000 / 60);
        for (int index = 0; index < HONEST; index++) {
            const tbx_stats *stats = stats_of(honest[index]);
            check(sim, is_connected(honest[index]) && stats->snapshots > (int64_t)(SECONDS - 1) * 60 &&
                           stats->snapshots_missed == 0);
            check(sim, playing_frames[index] > SECONDS * 60 * 4 / 10);
        }
        net_close(sim);
    }
}

TEST(two_snapshots_a_second_are_enough_on_the_bad_network) {
    net *sim = net_open(ARENA("snapshot_rate = 2"), 5, 0);
    for (int count = 0; count < 16; count++) net_join(sim, NULL, bad_network)->before_frame = roam;
    net_run(sim, 120);
    int64_t corrections = 0, snapshots = 0;
    TBX_EACH (peer *, each, &sim->peers) {
        check(sim, is_connected(*each));
        corrections += stats_of(*each)->corrections;
        snapshots += stats_of(*each)->snapshots;
    }
    assert_in_range(corrections, 0, snapshots / 100);
    net_close(sim);
}

TEST(a_spectator_is_told_that_it_cannot_send) {
    net *sim = open_game(TALKING(""), 6);
    net_settle(sim);
    peer *spectator = net_join(sim, &(tbx_client_options){.spectate = true}, NEAR);
    net_settle(sim);
    assert_true(tbx_client_send(sim->peers.items[0]->client, "chat", (tbx_data){0}));
    assert_false(tbx_client_send(spectator->client, "chat", (tbx_data){0}));
    assert_false(tbx_client_ready(spectator->client, true) || tbx_client_pause(spectator->client, true));
    assert_true(tbx_client_follow(spectator->client, 1));
    net_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_that_never_acknowledges_gets_little_and_is_then_dropped),
        cmocka_unit_test(chatter_within_the_limits_never_removes_a_listener_even_one_who_is_away),
        cmocka_unit_test(a_burst_of_slow_messages_is_spread_over_ticks_and_none_is_lost),
        cmocka_unit_test(a_heavy_match_slows_only_itself),
        cmocka_unit_test(honest_clients_play_on_time_among_clients_that_misbehave_at_random),
        cmocka_unit_test(two_snapshots_a_second_are_enough_on_the_bad_network),
        cmocka_unit_test(a_spectator_is_told_that_it_cannot_send),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
