// The roster: a row for each player, whoever can see it. Without `players.roster` it has only the winners of
// a round that has several.
#ifndef TBX_REPLICATION_ROSTER_H
#define TBX_REPLICATION_ROSTER_H

#include "match/match.h"
#include "wire/match_entry.h"

typedef struct {
    tbx_roster_row row;
    int64_t changed_at, listed_at;
} tbx_roster_place;

typedef struct {
    TBX_ARRAY(tbx_roster_place) places;
    tbx_indices place_of; // by slot; right only if that place has the slot's player
    int64_t changed_at;   // of any row
    int64_t next_update_at;
    bool has_winners;
    bool is_withheld; // it names winners whose result is yet to be stored, so only a replay may have it
} tbx_roster;

// `shown` is the round as clients are shown it.
void tbx_roster_update(tbx_roster *roster, const tbx_match *match, const tbx_round_state *shown);
void tbx_roster_free(tbx_roster *roster);

#endif
