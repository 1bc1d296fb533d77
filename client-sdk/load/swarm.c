#include "load/swarm.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdio.h>
#include <time.h>

enum {
    PHASES = 16, // players update in this many groups, spread over the tick, as real ones would
    JOINS_A_SECOND = 2000,
    SLOWEST_FRAME_RATE = 60,
};
static const double LEAVING_SECONDS = 2;

typedef struct {
    tbx_client *client;
    tbx_random random;
    double turn_at;
    tbx_player_tally tally;
} player;

typedef struct {
    const tbx_swarm_options *options;
    player *players;
    tbx_tally *tally;
    double start;
    int frame_rate;
} swarm;

static double clock_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void sleep_for(double seconds) {
    if (seconds > 0) nanosleep(&(struct timespec){0, (long)(seconds * 1e9)}, NULL);
}

// About twice a second: one of eight directions, and each button held half of the time.
static void turn(player *self, double now) {
    static const int8_t ways[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    const int8_t *way = ways[tbx_random_between(&self->random, 0, 7)];
    tbx_client_move(self->client, way[0], way[1]);
    tbx_client_aim(self->client, way[0], way[1]);
    const char *button;
    for (size_t index = 0; (button = tbx_client_button_name(self->client, index)); index++)
        tbx_client_button(self->client, button, tbx_random_next(&self->random) & 1);
    const tbx_match_info *match = tbx_client_match(self->client);
    if (match->state == TBX_STATE_LOBBY && match->waits_for_ready) tbx_client_ready(self->client, true);
    self->turn_at = now + (double)tbx_random_between(&self->random, 250, 750) / 1000;
}

static void join(swarm *all, player *self) {
    char name[32];
    int64_t index = self - all->players;
    snprintf(name, sizeof name, "load-%d", (int)index + 1);
    tbx_client_options options = all->options->client;
    options.name = name;
    self->client = tbx_client_connect(&options);
    self->random.state = tbx_hash(all->options->seed, index);
}

static void play(swarm *all, player *self, double now) {
    if (!self->client && (double)(self - all->players) > now * JOINS_A_SECOND) return;
    if (!self->client) join(all, self);
    if (tbx_client_status(self->client) == TBX_CONNECTED && now >= self->turn_at) turn(self, now);
    tbx_client_update(self->client);
    tbx_tally_update(all->tally, &self->tally, self->client, now);
    if (self->tally.tick_rate > all->frame_rate) all->frame_rate = self->tally.tick_rate;
}

static void total(swarm *all, double now) {
    tbx_tally_begin(all->tally, all->options->players, now);
    for (int64_t index = 0; index < all->options->players; index++)
        if (all->players[index].client)
            tbx_tally_add(all->tally, &all->players[index].tally, all->players[index].client);
}

static bool all_closed(const swarm *all) {
    for (int64_t index = 0; index < all->options->players; index++)
        if (!all->players[index].client || tbx_client_status(all->players[index].client) != TBX_CLOSED)
            return false;
    return true;
}

static double drive(swarm *all) {
    const tbx_swarm_options *options = all->options;
    double now = 0, due = 0, report_at = 1;
    for (int64_t slot = 0; now < options->seconds && !*options->interrupted; slot++) {
        for (int64_t index = slot % PHASES; index < options->players; index += PHASES)
            play(all, &all->players[index], now);
        if (now >= report_at) {
            report_at += 1;
            total(all, now);
            options->progress(all->tally);
            if (all_closed(all)) break;
        }
        double frame = 1.0 / all->frame_rate;
        due += frame / PHASES;
        sleep_for(due - (clock_seconds() - all->start));
        now = clock_seconds() - all->start;
        // More than a frame behind, it gives the time up, as a slow client would.
        if (now - due <= frame) continue;
        all->tally->seconds_behind += now - due;
        due = now;
    }
    return now;
}

static void leave(swarm *all) {
    for (int64_t index = 0; index < all->options->players; index++)
        if (all->players[index].client) tbx_client_leave(all->players[index].client);
    bool waiting = true;
    for (double until = clock_seconds() + LEAVING_SECONDS; waiting && clock_seconds() < until;
         sleep_for(0.005)) {
        waiting = false;
        for (int64_t index = 0; index < all->options->players; index++)
            waiting |=
                all->players[index].client && tbx_client_update(all->players[index].client) != TBX_CLOSED;
    }
    for (int64_t index = 0; index < all->options->players; index++)
        tbx_client_free(all->players[index].client);
}

void tbx_swarm_run(const tbx_swarm_options *options, tbx_tally *tally) {
    swarm all = {options, tbx_alloc((size_t)options->players, sizeof(player)), tally, clock_seconds(),
                 SLOWEST_FRAME_RATE};
    total(&all, drive(&all));
    leave(&all);
    free(all.players);
}
