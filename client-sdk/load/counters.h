// What a load run counts. Counters can be summed over threads and over time.
#ifndef TBX_LOAD_COUNTERS_H
#define TBX_LOAD_COUNTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TBX_LATENCY_STEPS_A_MS = 10,
    TBX_LATENCY_BUCKETS = 5000 * TBX_LATENCY_STEPS_A_MS,
    TBX_MAX_REASONS = 8
};

// Totals over a period.
typedef struct {
    double client_seconds, snapshots_due;
    int64_t snapshots, bytes_down, bytes_up, corrections, inputs_late;
    int64_t joins, leaves, resumes;
    int64_t unasked_resumes; // those after a drop that the tester did not cause
} tbx_traffic;

typedef struct {
    double seconds;
    tbx_traffic players, spectators;
    double seconds_behind, seconds_busy; // the tester's own, on its worst thread
    int64_t latencies[TBX_LATENCY_BUCKETS];
} tbx_counters;

void tbx_counters_add(tbx_counters *sum, const tbx_counters *later);
void tbx_counters_add_thread(tbx_counters *sum, const tbx_counters *meanwhile);
void tbx_counters_note_latency(tbx_counters *counters, double ms);
double tbx_counters_latency_ms(const tbx_counters *counters, double quantile); // NAN if there was none

// Counts at one moment. The rest of `asked` have had no answer yet.
typedef struct {
    int64_t asked, connected, refused, disconnects;
} tbx_headcount;

// Those refused, and those who have had no answer.
static inline int64_t tbx_kept_out(const tbx_headcount *count) {
    return count->asked - count->connected - count->disconnects;
}

typedef struct {
    char text[512];
    int64_t count;
} tbx_reason;

typedef struct {
    tbx_headcount players, spectators;
    int64_t over_websocket;
    int64_t arriving;  // waiting for the answer to their first join
    int64_t returning; // in the middle of a leave, a replacement's join or a reconnect
    int64_t departing; // no longer wanted, and not yet gone
    int64_t closed;
    int64_t turned_away;                 // those of `refused` that the server refused explicitly
    tbx_reason reasons[TBX_MAX_REASONS]; // why clients are not connected; printable UTF-8
} tbx_population;

void tbx_population_note_reason(tbx_population *population, const char *reason);

#endif
