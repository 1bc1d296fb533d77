// What a load run counts. Tallies add up, over threads and over time.
#ifndef TBX_LOAD_TALLY_H
#define TBX_LOAD_TALLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TBX_LATENCY_STEPS_A_MS = 10,
    TBX_LATENCY_BUCKETS = 5000 * TBX_LATENCY_STEPS_A_MS,
    TBX_MAX_REASONS = 8
};

// Over a stretch of time.
typedef struct {
    double client_seconds, snapshots_due;
    int64_t snapshots, bytes_down, bytes_up, corrections, inputs_late;
    int64_t joins, leaves, resumes;
} tbx_traffic;

typedef struct {
    double seconds;
    tbx_traffic players, spectators;
    double seconds_behind, seconds_busy; // the tester's own, on its worst thread
    int64_t latencies[TBX_LATENCY_BUCKETS];
} tbx_tally;

void tbx_tally_add(tbx_tally *sum, const tbx_tally *later);
void tbx_tally_add_thread(tbx_tally *sum, const tbx_tally *meanwhile);
void tbx_tally_note_latency(tbx_tally *tally, double ms);
double tbx_tally_latency_ms(const tbx_tally *tally, double quantile); // NAN if there was none

// At one moment. The rest of those asked for have had no answer yet.
typedef struct {
    int64_t asked, connected, refused, disconnects;
} tbx_headcount;

typedef struct {
    char text[512];
    int64_t count;
} tbx_reason;

typedef struct {
    tbx_headcount players, spectators;
    int64_t over_websocket;
    int64_t arriving;  // yet to get an answer to their first join
    int64_t returning; // in the middle of a leave, a replacement's join or a reconnect
    int64_t departing; // no longer wanted, and not yet gone
    int64_t closed;
    int64_t turned_away;                 // of the refused, those whom the server itself told so
    tbx_reason reasons[TBX_MAX_REASONS]; // for which clients are not connected; printable UTF-8
} tbx_census;

void tbx_census_note_reason(tbx_census *census, const char *reason);

#endif
