#include "load/trial.h"

#include "load/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// In seconds.
static const double SAMPLE_EVERY = 1, WARM_UP = 2, GLANCE_EVERY = 0.05, PATIENCE = 10, READING_LASTS = 5;

void tbx_clear_progress(void) {
    if (isatty(STDERR_FILENO)) fputs("\033[K", stderr);
}

static void print_progress(const tbx_trial *trial, const tbx_figures *figures) {
    fprintf(stderr, "%4.0f s  %lld/%lld connected  delivered %.3f  %.0f B/s a player  input %.0f ms%s",
            trial->seconds, (long long)trial->census.players.connected,
            (long long)trial->census.players.asked, tbx_or_zero(figures->of[TBX_FIGURE_DELIVERED]),
            tbx_or_zero(figures->of[TBX_FIGURE_BYTES_DOWN]), tbx_or_zero(figures->of[TBX_FIGURE_P50_MS]),
            isatty(STDERR_FILENO) ? "\033[K\r" : "\n");
}

static tbx_server_reading read_server(tbx_trial *trial) {
    tbx_server_reading reading = {0};
    tbx_error error;
    if (!trial->scraper || tbx_scraper_read(trial->scraper, &reading, &error) || trial->warned_of_metrics)
        return reading;
    tbx_clear_progress();
    fprintf(stderr, "warning: could not read the server's metrics: %s\n", error.text);
    trial->warned_of_metrics = true;
    return reading;
}

static void collect(tbx_trial *trial) {
    tbx_swarm_collect(trial->swarm, &trial->second, &trial->census);
    trial->seconds += trial->second.seconds;
    tbx_tally_add(&trial->stretch, &trial->second);
}

static void keep_reading(tbx_trial *trial, const tbx_server_reading *reading) {
    if (reading->taken) trial->last_reading = *reading;
    if (!trial->first_reading.taken) trial->first_reading = *reading;
}

static void begin_stretch(tbx_trial *trial) {
    collect(trial);
    memset(&trial->stretch, 0, sizeof trial->stretch);
    trial->first_reading = trial->last_reading = read_server(trial);
}

static void sample(tbx_trial *trial) {
    collect(trial);
    tbx_server_reading reading = read_server(trial);
    tbx_moment moment = {trial->seconds,
                         tbx_figures_of(&trial->second, &trial->census, &trial->last_reading, &reading)};
    keep_reading(trial, &reading);
    // A sliver at the end holds too few ticks to plot.
    if (trial->second.seconds > SAMPLE_EVERY / 4 || trial->timeline.count == 0)
        tbx_timeline_add(&trial->timeline, &moment);
    if (trial->second.seconds > SAMPLE_EVERY / 2) print_progress(trial, &moment.figures);
}

static bool all_closed(const tbx_census *census) {
    return census->closed == census->players.asked + census->spectators.asked;
}

// Samples each second, and ends early once every client has closed.
static void play(tbx_trial *trial, double start, double seconds) {
    double played = 0;
    do {
        played = fmin(played + SAMPLE_EVERY, seconds);
        if (!*trial->interrupted) tbx_nap(start + played - tbx_steady_seconds());
        sample(trial);
    } while (played < seconds && !*trial->interrupted && !all_closed(&trial->census));
}

// Until one of the census's counts is zero, it has waited long enough, or a second signal comes.
static void await_none(tbx_trial *trial, const int64_t *count) {
    double give_up_at = tbx_steady_seconds() + PATIENCE;
    for (collect(trial); *count > 0 && *trial->interrupted < 2 && tbx_steady_seconds() < give_up_at;
         collect(trial))
        tbx_nap(GLANCE_EVERY);
}

static tbx_outcome measure(tbx_trial *trial, double start) {
    play(trial, start, trial->plan->seconds);
    double seconds = trial->stretch.seconds;
    // Or a server that stopped answering would be judged by its good beginning.
    if (tbx_steady_seconds() - trial->last_reading.at > READING_LASTS) trial->last_reading.taken = false;
    // Those whom the tester itself took away get the time to come back before they are counted.
    tbx_swarm_allow_churn(trial->swarm, false);
    await_none(trial, &trial->census.returning);
    return (tbx_outcome){
        seconds, trial->stretch.seconds_behind, trial->stretch.players, trial->census,
        tbx_figures_of(&trial->stretch, &trial->census, &trial->first_reading, &trial->last_reading)};
}

tbx_outcome tbx_trial_run(tbx_trial *trial) {
    double start = tbx_steady_seconds();
    begin_stretch(trial);
    tbx_swarm_allow_churn(trial->swarm, true);
    tbx_swarm_fill(trial->swarm, trial->plan->players);
    return measure(trial, start);
}

tbx_outcome tbx_trial_step(tbx_trial *trial, int64_t players) {
    double joining = tbx_swarm_fill(trial->swarm, players);
    if (joining > GLANCE_EVERY) play(trial, tbx_steady_seconds(), joining);
    if (!*trial->interrupted) await_none(trial, &trial->census.arriving);
    tbx_swarm_allow_churn(trial->swarm, true);
    play(trial, tbx_steady_seconds(), fmin(WARM_UP, trial->plan->seconds));
    double start = tbx_steady_seconds();
    begin_stretch(trial);
    return measure(trial, start);
}

void tbx_trial_empty(tbx_trial *trial) {
    tbx_swarm_empty(trial->swarm);
    await_none(trial, &trial->census.departing);
}
