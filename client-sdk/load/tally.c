#include "load/tally.h"

#include <stdio.h>
#include <string.h>

void tbx_tally_update(tbx_tally *tally, tbx_player_tally *player, tbx_client *client, double now) {
    const tbx_stats *stats = tbx_client_stats(client);
    if (!player->joined && stats->snapshots > 0) {
        const tbx_match_info *match = tbx_client_match(client);
        *player = (tbx_player_tally){true, match->tick_rate, match->snapshot_rate, now, now, *stats};
    }
    player->updated_at = now;
    // Inputs that one snapshot confirms together were made a tick apart.
    for (int64_t age = 0; age < stats->inputs_confirmed - player->inputs_confirmed; age++) {
        double bucket =
            (stats->input_latency_ms + 1000.0 * (double)age / player->tick_rate) * TBX_LATENCY_STEPS_A_MS;
        tally->latencies[bucket < TBX_LATENCY_BUCKETS ? (size_t)bucket : TBX_LATENCY_BUCKETS - 1]++;
    }
    player->inputs_confirmed = stats->inputs_confirmed;
}

void tbx_tally_begin(tbx_tally *tally, int64_t players, double now) {
    tally->totals = (tbx_totals){.seconds = now, .players = players};
}

static void count_reason(tbx_totals *totals, const char *reason) {
    for (size_t index = 0; index < TBX_MAX_REASONS; index++) {
        if (totals->reasons[index].count && strcmp(totals->reasons[index].text, reason) != 0) continue;
        snprintf(totals->reasons[index].text, sizeof totals->reasons[index].text, "%s", reason);
        totals->reasons[index].count++;
        return;
    }
}

void tbx_tally_add(tbx_tally *tally, const tbx_player_tally *player, const tbx_client *client) {
    tbx_totals *totals = &tally->totals;
    const tbx_stats *stats = tbx_client_stats(client);
    tbx_status status = tbx_client_status(client);
    totals->connected += status == TBX_CONNECTED;
    totals->disconnects += player->joined && status != TBX_CONNECTED;
    totals->refused += !player->joined && status == TBX_CLOSED;
    if (status == TBX_CLOSED) count_reason(totals, tbx_client_reason(client));
    if (status == TBX_RESUMING)
        count_reason(totals, "the connection dropped, and had not resumed by the end");
    if (!player->joined) return;

    // By this clock, so that a server that runs slow, or has dropped the player, is seen to.
    double seconds = player->updated_at - player->joined_at;
    totals->player_seconds += seconds;
    totals->snapshots_due += seconds * player->snapshot_rate;
    totals->snapshots += stats->snapshots - player->at_joining.snapshots;
    totals->bytes += stats->bytes_received - player->at_joining.bytes_received;
    totals->corrections += stats->corrections;
    totals->inputs_late += stats->inputs_late;
    totals->resumes += stats->resumes;
}

static double share(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static double percentile(const tbx_tally *tally, double wanted) {
    int64_t total = 0, passed = 0;
    for (size_t bucket = 0; bucket < TBX_LATENCY_BUCKETS; bucket++) total += tally->latencies[bucket];
    for (size_t bucket = 0; total > 0 && bucket < TBX_LATENCY_BUCKETS; bucket++)
        if ((double)(passed += tally->latencies[bucket]) >= wanted * (double)total)
            return (double)bucket / TBX_LATENCY_STEPS_A_MS;
    return 0;
}

tbx_figures tbx_tally_figures(const tbx_tally *tally) {
    const tbx_totals *totals = &tally->totals;
    double snapshots = (double)totals->snapshots, delivered = share(snapshots, totals->snapshots_due);
    return (tbx_figures){delivered < 1 ? delivered : 1,
                         share((double)totals->bytes, totals->player_seconds),
                         share((double)totals->corrections, snapshots),
                         share((double)totals->inputs_late, snapshots),
                         percentile(tally, 0.5),
                         percentile(tally, 0.99)};
}
