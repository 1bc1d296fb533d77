// What a load run measures.
#ifndef TBX_LOAD_TALLY_H
#define TBX_LOAD_TALLY_H

#include "tickbox.h"

enum {
    TBX_LATENCY_STEPS_A_MS = 10,
    TBX_LATENCY_BUCKETS = 5000 * TBX_LATENCY_STEPS_A_MS,
    TBX_MAX_REASONS = 8
};

// A player is measured from its first snapshot.
typedef struct {
    bool joined;
    int tick_rate, snapshot_rate;
    double joined_at, updated_at;
    tbx_stats at_joining;
    int64_t inputs_confirmed;
} tbx_player_tally;

typedef struct {
    double seconds;
    int64_t players, connected, disconnects, refused, resumes;
    double player_seconds, snapshots_due;
    int64_t snapshots, corrections, bytes, inputs_late;
    struct {
        char text[512];
        int64_t count;
    } reasons[TBX_MAX_REASONS]; // for which clients closed
} tbx_totals;

typedef struct {
    tbx_totals totals;
    double seconds_behind; // by which the tester itself missed its pace
    int64_t latencies[TBX_LATENCY_BUCKETS];
} tbx_tally;

// After each update of a client.
void tbx_tally_update(tbx_tally *tally, tbx_player_tally *player, tbx_client *client, double now);

// Works the totals out afresh: begin, then add each player.
void tbx_tally_begin(tbx_tally *tally, int64_t players, double now);
void tbx_tally_add(tbx_tally *tally, const tbx_player_tally *player, const tbx_client *client);

typedef struct {
    double delivered, bytes_per_player_s, corrections, late_inputs, p50_ms, p99_ms;
} tbx_figures;

tbx_figures tbx_tally_figures(const tbx_tally *tally);

#endif
