// Random faults of every kind, seed after seed. TICKBOX_SEED=N plays one alone.
#include "games.h"
#include "truth.h"

enum { SEEDS = 1000, QUICK_SEEDS = 60, PLAYERS = 3 };

static double between(net *sim, double low, double high) {
    return low + (high - low) * (double)tbx_random_between(&sim->random, 0, 1000) / 1000;
}

typedef struct {
    double number; // of the game's last numbered event
    double points; // the sum of the pickup events that it received
} hearing;

static void hear_events(peer *self) {
    hearing *heard = self->context;
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(self->client, index)); index++) {
        if (event->type == TBX_EVENT_PICKUP && event->entity == tbx_client_match(self->client)->you)
            heard->points += event->value;
        if (event->type != TBX_EVENT_CUSTOM) continue;
        double number = tbx_data_number(event->data, NULL, 0);
        check(self->net, heard->number == 0 || number == heard->number + 1);
        heard->number = number;
    }
}

static void inflict(net *sim, peer *victim) {
    *victim->faults =
        (tbx_network_conditions){between(sim, 0, 0.4), between(sim, 0, 0.1), between(sim, 0, 0.4),
                                 between(sim, 1, 8),   between(sim, 0, 0.3), between(sim, 0, 0.3)};
    switch (tbx_random_between(&sim->random, 0, 7)) {
    case 0:
    case 1: victim->faults->partitioned = true; break;
    case 2: net_change_port(victim); break;
    case 3: victim->next_frame += between(sim, 0, 1.5); break;
    case 4: victim->frame_rate = between(sim, 8, 90); break;
    default: break;
    }
}

static bool is_caught_up(const peer *self) {
    return self->client->streaming && net_room(self->net)->match->tick - self->client->world.tick < 30 &&
           !truth_difference(self) &&
           ((hearing *)self->context)->points == (double)self->client->world.own->record.score;
}

static int64_t play(uint64_t seed) {
    static const char *const games[] = {BUSY_GAME(""), BUSY_GAME("view = { w = 200, h = 200 }"),
                                        BUSY_GAME("snapshot_rate = 20"),
                                        BUSY_GAME("tick_rate = 30, bandwidth = 20000")};
    net *sim = net_open(games[seed % TBX_COUNT(games)], seed, 65536 - (int64_t)seed % 400);
    sim->sealed = seed % 3 == 0;
    hearing heard[PLAYERS] = {0};
    truth_start(sim);
    for (int index = 0; index < PLAYERS; index++) {
        peer *player = net_join(sim, NULL, (tbx_network_conditions){between(sim, 0, 0.1)});
        player->frame_rate = 30;
        player->context = &heard[index];
        player->before_frame = roam;
        player->after_frame = hear_events;
    }
    net_run(sim, 0.4);
    for (int fault = 0; fault < 6; fault++) {
        inflict(sim, sim->peers.items[tbx_random_between(&sim->random, 0, PLAYERS - 1)]);
        net_run(sim, between(sim, 0.1, 1));
    }

    int64_t resumes = 0;
    TBX_EACH (peer *, player, &sim->peers) *(*player)->faults = (tbx_network_conditions){0.05};
    TBX_EACH (peer *, player, &sim->peers) {
        check_until(sim, is_caught_up(*player), 12);
        check(sim, ((hearing *)(*player)->context)->number > 0);
        resumes += stats_of(*player)->resumes;
    }
    check(sim, sim->server->rooms.count == 1 && net_room(sim)->match->players.count == PLAYERS);
    truth_stop(sim);
    net_close(sim);
    return resumes;
}

TEST(after_random_faults_every_clients_world_is_the_servers_and_no_event_was_lost_or_doubled) {
    const char *chosen = getenv("TICKBOX_SEED");
    if (chosen) {
        play(strtoull(chosen, NULL, 10));
        return;
    }
    int seeds = in_quick_tier() ? QUICK_SEEDS : SEEDS;
    int64_t resumes = 0;
    for (int seed = 0; seed < seeds; seed++) resumes += play(seed);
    print_message("%d seeds, with %lld resumes among them\n", seeds, (long long)resumes);
    assert_true(resumes > seeds / 2);
}

static void roam_and_draw(peer *self) {
    roam(self);
    const tbx_entity_info *entity;
    for (size_t index = 0; (entity = tbx_client_entity(self->client, index)); index++)
        check(self->net, entity->w >= 0);
    if (tbx_client_match(self->client)) tbx_client_wall(self->client, 0);
}

TEST(garbled_messages_crash_neither_end_and_cost_only_their_connection) {
    int refused = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        net *sim = net_open(BUSY_GAME(""), seed, 0);
        truth_start(sim);
        peer *honest = net_join(sim, NULL, (tbx_network_conditions){0.02});
        for (int index = 0; index < 6; index++) {
            peer *other = net_join(sim, NULL, (tbx_network_conditions){0.05});
            *(index % 3 ? &other->garbled_down : &other->garbled_up) = 20 * (index + 1);
            other->before_frame = roam_and_draw;
        }
        net_run(sim, 2);
        check(sim, tbx_client_status(honest->client) == TBX_CONNECTED && !truth_difference(honest));
        TBX_EACH (peer *, each, &sim->peers) refused += tbx_client_status((*each)->client) == TBX_CLOSED;
        truth_stop(sim);
        net_close(sim);
    }
    assert_true(refused > 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            after_random_faults_every_clients_world_is_the_servers_and_no_event_was_lost_or_doubled),
        cmocka_unit_test(garbled_messages_crash_neither_end_and_cost_only_their_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
