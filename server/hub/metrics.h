// The counters behind /metrics. One thread at a time writes a set, and any thread reads it without a lock.
#ifndef TBX_HUB_METRICS_H
#define TBX_HUB_METRICS_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

// Why a client, or something that it sent, was turned away: the metric's label, and the code in its `bye`.
// clang-format off
#define TBX_REFUSALS(ROW)                                                                               \
    ROW(WRONG_VERSION, "wrong_version", "wrong_version")                                                \
    ROW(MALFORMED, "malformed", "bad_request")                                                          \
    ROW(MESSAGE_SIZE, "message_size", "bad_request")                                                    \
    ROW(MESSAGE_RATE, "message_rate", "too_many_messages")                                              \
    ROW(NAME, "name", "bad_request")                                                                    \
    ROW(QUEUED, "queued", "too_slow")                                                                   \
    ROW(JOIN_TIMEOUT, "join_timeout", "timed_out")                                                      \
    ROW(SILENCE, "silence", "timed_out")                                                                \
    ROW(ADDRESS_CONNECTIONS, "address_connections", "rate_limited")                                     \
    ROW(ADDRESS_JOINS, "address_joins", "rate_limited")                                                 \
    ROW(ADDRESS_GUESSES, "address_guesses", "rate_limited")                                             \
    ROW(CLIENTS, "clients", "full")                                                                     \
    ROW(CROWDED_OUT, "crowded_out", "timed_out")                                                        \
    ROW(MATCHES, "matches", "full")                                                                     \
    ROW(LOAD, "load", "full")                                                                           \
    ROW(MATCH_FULL, "match_full", "full")                                                               \
    ROW(NO_SUCH_MATCH, "no_such_match", "no_such_match")                                                \
    ROW(CANNOT_RESUME, "cannot_resume", "cannot_resume")                                                \
    ROW(TICKET, "ticket", "bad_ticket")                                                                 \
    ROW(DRAINING, "draining", "shutdown")                                                               \
    ROW(TOKEN_MISSING, "token_missing", "token_required")                                               \
    ROW(TOKEN_INVALID, "token_invalid", "token_invalid")                                                \
    ROW(TOKEN_EXPIRED, "token_expired", "token_expired")                                                \
    ROW(TOKEN_REUSED, "token_reused", "token_reused")                                                   \
    ROW(LOAD_FAILED, "load_failed", "load_failed")                                                      \
    ROW(PLAINTEXT, "plaintext", "encryption_required")                                                  \
    /* These are dropped, or refused over HTTP, with no `bye`. */                                       \
    ROW(HALF_OPEN, "half_open", "")                                                                     \
    ROW(HALF_OPEN_TIMEOUT, "half_open_timeout", "")                                                     \
    ROW(ADDRESS_HALF_OPEN, "address_half_open", "")                                                     \
    ROW(SOCKETS, "sockets", "")                                                                         \
    ROW(ADDRESS_SOCKETS, "address_sockets", "")                                                         \
    ROW(BAD_HEADER, "bad_header", "")                                                                   \
    ROW(HEADER_TIMEOUT, "header_timeout", "")                                                           \
    ROW(ORIGIN, "origin", "")                                                                           \
    ROW(INPUT_RATE, "input_rate", "")                                                                   \
    ROW(ADMIN_TOKEN, "admin_token", "")                                                                 \
    ROW(ADMIN_GUESSES, "admin_guesses", "")                                                             \
    ROW(FORGED, "forged", "")                                                                           \
    ROW(JUNK, "junk", "")
// clang-format on

#define TBX_REFUSAL(name, ...) TBX_REFUSED_##name,
typedef enum { TBX_REFUSALS(TBX_REFUSAL) TBX_REFUSAL_COUNT } tbx_refusal;
extern const char *const tbx_refusal_labels[TBX_REFUSAL_COUNT], *const tbx_refusal_codes[TBX_REFUSAL_COUNT];

typedef _Atomic int64_t tbx_metric;

enum { TBX_WHOLE_PPM = 1000000 }; // a load that takes all of a thread's time

enum { TBX_BUCKETS = 18 };
extern const int64_t tbx_bucket_bounds_ns[TBX_BUCKETS];

// A time is counted in the first bucket whose upper bound it does not exceed, or else in the extra bucket.
typedef struct {
    tbx_metric counts[TBX_BUCKETS + 1], sum_ns;
} tbx_histogram;

// Every member is made of tbx_metric, so that sets can be summed as arrays.
typedef struct {
    tbx_histogram tick, lateness, round_trip;
    tbx_metric overruns; // ticks that took longer than a tick
    tbx_metric skipped;  // ticks given up after a stall
    tbx_metric sent_bytes, received_bytes;
    tbx_metric snapshots_sent, snapshots_lost, inputs, late_inputs;
    tbx_metric joins, script_ns;
    tbx_metric replays, replays_cut, replay_write_errors; // finished files; those cut short; failed tries
    tbx_metric replay_bytes;                              // in their folder now
    tbx_metric checkpoints, checkpoint_failures, checkpoint_ns;
    tbx_metric revived, set_aside; // matches of an earlier run
    tbx_metric unprotected;        // matches that have no file now
    tbx_metric refusals[TBX_REFUSAL_COUNT];
    tbx_metric players, spectators, bots, matches; // now
    tbx_metric load_ppm;                           // the share of recent time that its matches took
    tbx_metric match_ppm, other_ppm;               // one playing match; all but simulation
    tbx_metric ticked_at_ns;                       // on the host's steady clock
} tbx_metrics;

static inline int64_t tbx_metric_read(const tbx_metric *metric) {
    return atomic_load_explicit(metric, memory_order_relaxed);
}

static inline void tbx_metric_set(tbx_metric *metric, int64_t value) {
    atomic_store_explicit(metric, value, memory_order_relaxed);
}

static inline void tbx_metric_add(tbx_metric *metric, int64_t amount) {
    tbx_metric_set(metric, tbx_metric_read(metric) + amount);
}

void tbx_histogram_add(tbx_histogram *histogram, int64_t time_ns);

void tbx_metrics_sum(tbx_metrics *total, const tbx_metrics *sets, size_t count);

#endif
