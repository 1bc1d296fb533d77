// Sets the load, and samples the bots and the server each second.
#include "load/runner.h"

#include "load/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// In seconds.
static const double SAMPLE_EVERY = 1, WARM_UP = 2, POLL_EVERY = 0.05, WAIT_TIMEOUT = 10, MAX_READING_AGE = 5;

void tbx_clear_progress(void) {
    if (isatty(STDERR_FILENO)) fputs("\033[K", stderr);
}

static void print_progress(const tbx_runner *runner, const tbx_figures *figures) {
    fprintf(stderr, "%4.0f s  %lld/%lld connected  delivered %.3f  %.0f B/s a player  input %.0f ms%s",
            runner->seconds, (long long)runner->population.players.connected,
            (long long)runner->population.players.asked, tbx_or_zero(figures->of[TBX_FIGURE_DELIVERED]),
            tbx_or_zero(figures->of[TBX_FIGURE_BYTES_DOWN]), tbx_or_zero(figures->of[TBX_FIGURE_P50_MS]),
            isatty(STDERR_FILENO) ? "\033[K\r" : "\n");
}

static tbx_server_reading read_server(tbx_runner *runner) {
    tbx_server_reading reading = {0};
    tbx_error error;
    if (!runner->scraper || tbx_scraper_read(runner->scraper, &reading, &error) || runner->warned_of_metrics)
        return reading;
    tbx_clear_progress();
    fprintf(stderr, "warning: could not read the server's metrics: %s\n", error.text);
    runner->warned_of_metrics = true;
    return reading;
}

static void collect(tbx_runner *runner) {
    tbx_bot_pool_collect(runner->pool, &runner->second, &runner->population);
    runner->seconds += runner->second.seconds;
    tbx_counters_add(&runner->period, &runner->second);
}

static void keep_reading(tbx_runner *runner, const tbx_server_reading *reading) {
    if (reading->taken) runner->last_reading = *reading;
    if (!runner->first_reading.taken) runner->first_reading = *reading;
}

static void begin_period(tbx_runner *runner) {
    collect(runner);
    memset(&runner->period, 0, sizeof runner->period);
    runner->first_reading = runner->last_reading = read_server(runner);
}

static void sample(tbx_runner *runner) {
    collect(runner);
    tbx_server_reading reading = read_server(runner);
    tbx_timeline_point moment = {runner->seconds, tbx_figures_of(&runner->second, &runner->population,
                                                                 &runner->last_reading, &reading)};
    keep_reading(runner, &reading);
    // A very short last sample has too few ticks to plot.
    if (runner->second.seconds > SAMPLE_EVERY / 4 || runner->timeline.count == 0)
        tbx_timeline_add(&runner->timeline, &moment);
    if (runner->second.seconds > SAMPLE_EVERY / 2) print_progress(runner, &moment.figures);
}

static bool all_closed(const tbx_population *population) {
    return population->closed == population->players.asked + population->spectators.asked;
}

// Samples each second, and ends early once every client has closed.
static void play(tbx_runner *runner, double start, double seconds) {
    double played = 0;
    do {
        played = fmin(played + SAMPLE_EVERY, seconds);
        if (!*runner->interrupted) tbx_sleep_seconds(start + played - tbx_steady_seconds());
        sample(runner);
    } while (played < seconds && !*runner->interrupted && !all_closed(&runner->population));
}

// Waits until one of the population's counts is zero, the wait times out, or a second signal arrives.
static void await_none(tbx_runner *runner, const int64_t *count) {
    double give_up_at = tbx_steady_seconds() + WAIT_TIMEOUT;
    for (collect(runner); *count > 0 && *runner->interrupted < 2 && tbx_steady_seconds() < give_up_at;
         collect(runner))
        tbx_sleep_seconds(POLL_EVERY);
}

static tbx_load_result measure(tbx_runner *runner, double start) {
    play(runner, start, runner->plan->seconds);
    double seconds = runner->period.seconds;
    // Discard a stale reading, or a server that stopped answering would be judged by its good start.
    if (tbx_steady_seconds() - runner->last_reading.at > MAX_READING_AGE) runner->last_reading.taken = false;
    // Bots that the tester disconnected on purpose get time to return before they are counted.
    tbx_bot_pool_allow_churn(runner->pool, false);
    await_none(runner, &runner->population.returning);
    return (tbx_load_result){
        seconds,
        runner->period.seconds_behind,
        runner->period.players,
        runner->population,
        tbx_figures_of(&runner->period, &runner->population, &runner->first_reading, &runner->last_reading),
        *runner->interrupted > 0,
        runner->warned_of_metrics};
}

tbx_load_result tbx_runner_run(tbx_runner *runner) {
    double start = tbx_steady_seconds();
    begin_period(runner);
    tbx_bot_pool_allow_churn(runner->pool, true);
    tbx_bot_pool_fill(runner->pool, runner->plan->players);
    return measure(runner, start);
}

tbx_load_result tbx_runner_step(tbx_runner *runner, int64_t players) {
    double joining = tbx_bot_pool_fill(runner->pool, players);
    if (joining > POLL_EVERY) play(runner, tbx_steady_seconds(), joining);
    if (!*runner->interrupted) await_none(runner, &runner->population.arriving);
    tbx_bot_pool_allow_churn(runner->pool, true);
    play(runner, tbx_steady_seconds(), fmin(WARM_UP, runner->plan->seconds));
    double start = tbx_steady_seconds();
    begin_period(runner);
    return measure(runner, start);
}

void tbx_runner_empty(tbx_runner *runner) {
    tbx_bot_pool_empty(runner->pool);
    await_none(runner, &runner->population.departing);
}
