// Computes a period's figures from its counters and the server's metrics.
#include "load/figures.h"

#include <math.h>
#include <sys/resource.h>

static const double TOLERATED_BEHIND = 0.05, MB = 1e6;

static double share(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static double delivered(const tbx_traffic *traffic) {
    return share(fmin((double)traffic->snapshots, traffic->snapshots_due), traffic->snapshots_due);
}

static double own_peak_mb(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / MB;
#else
    return (double)usage.ru_maxrss * 1024 / MB;
#endif
}

tbx_figures tbx_figures_of(const tbx_counters *counters, const tbx_population *population,
                           const tbx_server_reading *before, const tbx_server_reading *after) {
    const tbx_traffic *players = &counters->players, *spectators = &counters->spectators;
    tbx_server_work work = tbx_server_work_between(before, after);
    return (tbx_figures){{
        [TBX_FIGURE_ASKED] = (double)population->players.asked,
        [TBX_FIGURE_CONNECTED] = (double)population->players.connected,
        [TBX_FIGURE_WATCHING] = population->spectators.asked ? (double)population->spectators.connected : NAN,
        [TBX_FIGURE_DISCONNECTS] =
            (double)(population->players.disconnects + population->spectators.disconnects),
        [TBX_FIGURE_KEPT_OUT] =
            (double)(tbx_kept_out(&population->players) + tbx_kept_out(&population->spectators)),
        [TBX_FIGURE_DELIVERED] = delivered(players),
        [TBX_FIGURE_BYTES_DOWN] = share((double)players->bytes_down, players->client_seconds),
        [TBX_FIGURE_BYTES_UP] = share((double)players->bytes_up, players->client_seconds),
        [TBX_FIGURE_CORRECTIONS] = share((double)players->corrections, (double)players->snapshots),
        [TBX_FIGURE_LATE_INPUTS] = share((double)players->inputs_late, (double)players->snapshots),
        [TBX_FIGURE_P50_MS] = tbx_counters_latency_ms(counters, 0.5),
        [TBX_FIGURE_P90_MS] = tbx_counters_latency_ms(counters, 0.9),
        [TBX_FIGURE_P99_MS] = tbx_counters_latency_ms(counters, 0.99),
        [TBX_FIGURE_SPECTATOR_DELIVERED] = delivered(spectators),
        [TBX_FIGURE_SPECTATOR_BYTES] = share((double)spectators->bytes_down, spectators->client_seconds),
        [TBX_FIGURE_TICK_MEAN_MS] = 1000 * work.tick_mean_seconds,
        [TBX_FIGURE_TICK_P99_MS] = 1000 * work.tick_p99_seconds,
        [TBX_FIGURE_SERVER_CPU] = work.cores,
        [TBX_FIGURE_SERVER_MB] = work.memory_bytes / MB,
        [TBX_FIGURE_TESTER_CPU] = share(counters->seconds_busy, counters->seconds),
        [TBX_FIGURE_TESTER_BEHIND] = fmin(share(counters->seconds_behind, counters->seconds), 1),
        [TBX_FIGURE_TESTER_MB] = own_peak_mb(),
    }};
}

bool tbx_tester_fell_behind(const tbx_figures *figures) {
    return figures->of[TBX_FIGURE_TESTER_BEHIND] > TOLERATED_BEHIND;
}

double tbx_or_zero(double figure) {
    return isnan(figure) ? 0 : figure;
}
