// The results database. A thread of its own writes the rounds, and retries for as long as writing fails. Any
// thread may add a result, and never waits for the disk.
#ifndef TBX_STORE_STORE_H
#define TBX_STORE_STORE_H

#include "hub/hub.h"

#include <jansson.h>

typedef struct tbx_store tbx_store;

// Opens or creates results.sqlite in `folder`, creating the folder too. It uses only the platform's log.
tbx_store *tbx_store_open(const char *folder, const tbx_platform *platform, tbx_error *error);

// Writes the remaining results, retrying for a few seconds if the disk fails. `store` may be NULL.
void tbx_store_close(tbx_store *store);

// Queues the result. Once it is on disk, the store sets its `stored` and releases it.
void tbx_store_add(tbx_store *store, tbx_result *result);

typedef struct {
    int64_t stored, waiting;
    int64_t failures; // failed attempts to write
    int64_t dropped;  // results refused by a full queue
} tbx_store_counts;

tbx_store_counts tbx_store_read_counts(tbx_store *store);

// ---- Queries. These read the disk, so keep them off the main thread. They return NULL after a failure.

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
