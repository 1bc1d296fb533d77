// Keeps results and saved values, in the database and at the studio's backend. A thread of its own does the
// work, and retries for as long as it fails. Any thread may call these, and never waits for either.
#ifndef TBX_STORE_STORE_H
#define TBX_STORE_STORE_H

#include "hub/hub.h"

#include <jansson.h>

typedef struct tbx_store tbx_store;

// Opens or creates results.sqlite in `folder`, creating the folder too. `folder` or `backend` may be NULL.
tbx_store *tbx_store_open(tbx_hub *hub, const char *folder, const char *backend, tbx_error *error);

// Writes what remains, retrying for a few seconds. `store` may be NULL.
void tbx_store_close(tbx_store *store);

// Queues the result, or returns false. Once no crash can lose it, the store sets its `stored`. It takes one
// reference.
bool tbx_store_add(tbx_store *store, tbx_result *result);

// Starts a load, and takes one reference.
void tbx_store_load(tbx_store *store, tbx_lease *load);

// Takes the write's value. A write always fits the queue, so callers limit their rate.
void tbx_store_save(tbx_store *store, const tbx_saved_write *write);

// Closing then waits only for the disk: the next process sends what the backend has yet to get.
void tbx_store_expect_restart(tbx_store *store);

typedef struct {
    int64_t stored, waiting;
    int64_t failures; // failed attempts to write
    int64_t dropped;  // results refused by a full queue
    int64_t saved_writes, saved_refused, backend_failures, outbox_rows;
} tbx_store_counts;

tbx_store_counts tbx_store_read_counts(tbx_store *store);

// ---- Queries, of a store with a folder. These read the disk, so keep them off the main thread. They return
// NULL after a failure.

// A filter that is NULL matches every round.
typedef struct {
    int64_t limit;
    int64_t before; // an earlier page's `next`; 0 for the newest
    const char *id, *match;
    const char *player; // a token's player id, or the name of a player with no token
} tbx_results_query;

// {"results": [...], "next": number or null}, the newest first.
json_t *tbx_store_results(tbx_store *store, const tbx_results_query *query, tbx_error *error);

typedef struct {
    const char *game;
    enum { TBX_BY_WINS, TBX_BY_SCORE, TBX_BY_BEST } order;
    int64_t limit, offset;
} tbx_leaderboard_query;

// {"leaderboard": [{"rank", "player", "name", "rounds", "wins", "score", "best"}, ...]}, without bots.
json_t *tbx_store_leaderboard(tbx_store *store, const tbx_leaderboard_query *query, tbx_error *error);

#endif
