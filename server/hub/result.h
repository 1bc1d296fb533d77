// A finished round's result. The match and the store each hold a reference to it.
#ifndef TBX_HUB_RESULT_H
#define TBX_HUB_RESULT_H

#include "base/memory.h"
#include "wire/snapshot.h"

#include "hub/saved.h"
#include <stdatomic.h>

enum { TBX_ROUND_ID_SIZE = 64 };

typedef struct {
    char name[TBX_MAX_NAME + 1];
    char player[TBX_MAX_LABEL + 1]; // the token's player id, or empty
    char team[TBX_MAX_NAME + 1];
    int64_t score;
    bool is_bot, won;
} tbx_player_result;

typedef struct {
    char name[TBX_MAX_NAME + 1];
    int64_t score;
} tbx_team_result;

typedef struct {
    atomic_int references;
    atomic_bool stored; // set by the store, once no crash can lose it
    char id[TBX_ROUND_ID_SIZE];
    char game[TBX_MAX_LABEL + 1], level[TBX_MAX_LABEL + 1], match[TBX_CODE_LENGTH + 1];
    bool is_private;
    int64_t round;
    int64_t started_at_ms, ended_at_ms; // since 1970
    int64_t played_ms;                  // without pauses
    tbx_outcome outcome;
    char winner[TBX_MAX_NAME + 1]; // a player's name, or a team's
    TBX_ARRAY(tbx_player_result) players;
    tbx_team_result teams[TBX_MAX_TEAMS];
    size_t team_count;
    tbx_saved_writes saves; // stored in the same transaction
} tbx_result;

static inline void tbx_result_release(tbx_result *result) {
    if (!result || atomic_fetch_sub(&result->references, 1) > 1) return;
    tbx_saved_writes_free(&result->saves);
    free(result->players.items);
    free(result);
}

#endif
