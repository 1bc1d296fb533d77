// Measures the corrections in `football`, for a player who chases the ball among six bots.
#include "net.h"

#include <math.h>

typedef TBX_ARRAY(double) samples;

typedef struct {
    samples player, ball, overlap; // px, one for each snapshot
    samples dribbling;             // of `player`, those with the ball near and moving
    int64_t bytes;
    double seconds;
} figures;

// With the eight ways of a keyboard, chosen ten times a second, it gets behind the ball, dribbles it toward
// the right goal, and shoots from near there.
static void chase(peer *self) {
    const tbx_entity_info *own = drawn_player(self), *ball = drawn_entity(self, "ball");
    if (!ball || self->net->now < self->next_turn) return;
    self->next_turn = self->net->now + 0.1;
    double ball_x = ball->x + ball->w / 2 + ball->vx * 0.15, ball_y = ball->y + ball->h / 2 + ball->vy * 0.15;
    double x = ball_x - own->x - own->w / 2, y = ball_y - own->y - own->h / 2;
    double shot = atan2(304 - ball_y, 1040 - ball_x), off_line = remainder(shot - atan2(y, x), 2 * M_PI);
    bool is_behind = fabs(off_line) < 0.7;
    if (!is_behind) {
        double round_it = shot - (fabs(off_line) > M_PI_2 ? copysign(0.9, off_line) : 0);
        x -= 36 * cos(round_it);
        y -= 36 * sin(round_it);
    }
    double angle = round(atan2(y, x) / M_PI_4) * M_PI_4;
    tbx_client_move(self->client, round(cos(angle)), round(sin(angle)));
    tbx_client_button(self->client, "kick", is_behind && hypot(x, y) < 50 && ball_x > 800);
}

static const tbx_remote_entity *remote_ball(const peer *self) {
    TBX_EACH (tbx_remote_entity *, entity, &self->client->world.entities)
        if (*entity && strcmp((*entity)->name, "ball") == 0) return *entity;
    net_fail(self->net, "there is a ball", __FILE__, __LINE__);
}

// A correction is what a snapshot adds to the error that drawing has yet to fade.
static double correction_of(const tbx_remote_entity *entity, tbx_vec error_before) {
    tbx_vec change = tbx_sub(entity->smoothing.error, error_before);
    return hypot(tbx_to_px(change.x), tbx_to_px(change.y));
}

static void measure_frame(peer *self, figures *all) {
    const tbx_remote_entity *own = self->client->world.own, *ball = remote_ball(self);
    tbx_vec own_error = own->smoothing.error, ball_error = ball->smoothing.error;
    int64_t snapshots = stats_of(self)->snapshots, teleports = own->record.status.teleports;
    net_run(self->net, self->next_frame - self->net->now + 1e-9);
    bool is_kick_off = own->record.status.teleports != teleports;
    if (stats_of(self)->snapshots == snapshots || is_kick_off ||
        self->client->world.round.state != TBX_PLAYING)
        return;
    TBX_PUSH(&all->player, correction_of(own, own_error));
    TBX_PUSH(&all->ball, correction_of(ball, ball_error));
    const tbx_entity_info *me = drawn_player(self), *it = drawn_entity(self, "ball");
    double gap = hypot(me->x + me->w / 2 - it->x - it->w / 2, me->y + me->h / 2 - it->y - it->h / 2) -
                 (me->w + it->w) / 2;
    TBX_PUSH(&all->overlap, fmax(-gap, 0));
    if (gap < 20 && hypot(it->vx, it->vy) > 60)
        TBX_PUSH(&all->dribbling, all->player.items[all->player.count - 1]);
}

static void play(uint64_t seed, tbx_network_conditions faults, figures *all) {
    net *sim = net_open("football", seed, 0);
    sim->hub->options.bots = 6;
    peer *player = net_join(sim, NULL, faults);
    net_settle(sim);
    assert_int_equal(net_room(sim)->match->players.count, 7);
    player->before_frame = chase;
    double start = sim->now;
    all->bytes -= stats_of(player)->bytes_received;
    while (sim->now < start + 60 && player->client->world.round.state == TBX_PLAYING) {
        drawn_player(player); // the error fades as it is drawn
        measure_frame(player, all);
    }
    all->bytes += stats_of(player)->bytes_received;
    all->seconds += sim->now - start;
    net_close(sim);
}

static int by_value(const void *a, const void *b) {
    return TBX_ORDER(*(const double *)a, *(const double *)b);
}

// Frees them, and returns their 99th percentile.
static double report(const char *name, samples *values) {
    if (values->count == 0) return NAN;
    TBX_SORT(values, by_value);
    size_t count = values->count, zeros = 0;
    while (zeros < count - 1 && values->items[zeros] == 0) zeros++;
    const double *all = values->items, *rest = all + zeros;
    double percentile = all[count * 99 / 100];
    print_message(
        "%s: median %.2f, 99th %.2f px; of the %.1f%% above zero, median %.2f, 99th %.2f px; most %.1f px\n",
        name, all[count / 2], percentile, 100 * (double)(count - zeros) / (double)count,
        rest[(count - zeros) / 2], rest[(count - zeros) * 99 / 100], all[count - 1]);
    free(values->items);
    return percentile;
}

TEST(at_100_ms_the_99th_percentile_of_a_players_corrections_is_under_4_px) {
    figures all = {0};
    for (uint64_t seed = 1; seed <= (in_quick_tier() ? 2 : 10); seed++)
        play(seed, (tbx_network_conditions){0.1}, &all);
    double dribbling = (double)all.dribbling.count / (double)all.player.count;
    print_message("%zu snapshots, %.0f%% dribbling, %.0f bytes a second\n", all.player.count, 100 * dribbling,
                  (double)all.bytes / all.seconds);
    report("ball", &all.ball);
    report("player, while dribbling", &all.dribbling);
    double overlap = report("drawn overlap", &all.overlap), player = report("player", &all.player);
    assert_true(dribbling > 0.1);
    assert_true(player > 0 && player < 4);
    assert_true(overlap < 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_100_ms_the_99th_percentile_of_a_players_corrections_is_under_4_px),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
