// Adds up a run's counters, and computes latency quantiles.
#include "load/counters.h"

#include "text/printable.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void add_traffic(tbx_traffic *sum, const tbx_traffic *more) {
    sum->client_seconds += more->client_seconds;
    sum->snapshots_due += more->snapshots_due;
    sum->snapshots += more->snapshots;
    sum->bytes_down += more->bytes_down;
    sum->bytes_up += more->bytes_up;
    sum->corrections += more->corrections;
    sum->inputs_late += more->inputs_late;
    sum->joins += more->joins;
    sum->leaves += more->leaves;
    sum->resumes += more->resumes;
    sum->unasked_resumes += more->unasked_resumes;
}

static void add_counts(tbx_counters *sum, const tbx_counters *more) {
    add_traffic(&sum->players, &more->players);
    add_traffic(&sum->spectators, &more->spectators);
    for (size_t bucket = 0; bucket < TBX_LATENCY_BUCKETS; bucket++)
        sum->latencies[bucket] += more->latencies[bucket];
}

void tbx_counters_add(tbx_counters *sum, const tbx_counters *later) {
    add_counts(sum, later);
    sum->seconds += later->seconds;
    sum->seconds_behind += later->seconds_behind;
    sum->seconds_busy += later->seconds_busy;
}

void tbx_counters_add_thread(tbx_counters *sum, const tbx_counters *meanwhile) {
    add_counts(sum, meanwhile);
    sum->seconds_behind = fmax(sum->seconds_behind, meanwhile->seconds_behind);
    sum->seconds_busy = fmax(sum->seconds_busy, meanwhile->seconds_busy);
}

void tbx_counters_note_latency(tbx_counters *counters, double ms) {
    double bucket = ms * TBX_LATENCY_STEPS_A_MS;
    counters->latencies[bucket < TBX_LATENCY_BUCKETS ? (size_t)bucket : TBX_LATENCY_BUCKETS - 1]++;
}

double tbx_counters_latency_ms(const tbx_counters *counters, double quantile) {
    int64_t total = 0, passed = 0;
    for (size_t bucket = 0; bucket < TBX_LATENCY_BUCKETS; bucket++) total += counters->latencies[bucket];
    for (size_t bucket = 0; total > 0 && bucket < TBX_LATENCY_BUCKETS; bucket++)
        if ((double)(passed += counters->latencies[bucket]) >= quantile * (double)total)
            return (double)bucket / TBX_LATENCY_STEPS_A_MS;
    return NAN;
}

void tbx_population_note_reason(tbx_population *population, const char *reason) {
    char text[sizeof population->reasons[0].text];
    snprintf(text, sizeof text, "%s", reason);
    // The text comes from the server, so it must be made safe for the terminal and for JSON.
    for (char *tab = text; (tab = strchr(tab, '\t'));) *tab = '?';
    tbx_make_printable(text);
    for (tbx_reason *known = population->reasons; known < population->reasons + TBX_MAX_REASONS; known++) {
        if (known->count && strcmp(known->text, text) != 0) continue;
        memcpy(known->text, text, sizeof text);
        known->count++;
        return;
    }
}
