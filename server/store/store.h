// The results database. Rounds are written on a thread of its own, which retries for as long as the disk
// refuses them; so adding one never waits, and any thread may.
#ifndef TBX_STORE_STORE_H
#define TBX_STORE_STORE_H

#include "hub/hub.h"

#include <jansson.h>

typedef struct tbx_store tbx_store;

// Opens or makes results.sqlite in `folder`, and the folder too. Of `platform`, it uses the log.
tbx_store *tbx_store_open(const char *folder, const tbx_platform *platform, tbx_error *error);

// Writes what is left, giving a disk that refuses a few seconds. NULL is fine.
void tbx_store_close(tbx_store *store);

// Sets the result's `stored` once it is safe, and releases it.
void tbx_store_add(tbx_store *store, tbx_result *result);

typedef struct {
    int64_t stored, waiting;
    int64_t failures; // tries to write
    int64_t dropped;  // results, past the bound on those waiting
} tbx_store_counts;

tbx_store_counts tbx_store_figures(tbx_store *store);

// ---- Queries. These read the disk, so keep them off the main thread. They give NULL after a failure.

// A text that is NULL matches all.
typedef struct {
    int64_t limit;
    int64_t before; // an earlier page's `next`; 0 for the newest
    const char *id, *match;
    const char *player; // as a token named it, or by its name where none did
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
