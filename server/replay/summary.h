// A summary of a replay, computed from its snapshots. It needs neither the game nor the simulation.
#ifndef TBX_REPLAY_SUMMARY_H
#define TBX_REPLAY_SUMMARY_H

#include "replay/head.h"
#include "wire/snapshot.h"

#include <jansson.h>

typedef struct {
    int64_t id, team, score;
    bool is_bot, left;
    bool is_among_winners; // of a round that has several
    char name[TBX_MAX_NAME + 1];
} tbx_summary_player;

// Start with only `head` set.
typedef struct {
    tbx_replay_head head;
    int64_t ticks;
    tbx_round_state round;
    TBX_ARRAY(tbx_summary_player) players; // by id
    tbx_indices player_of;                 // a player's id or 0, by handle
    tbx_texts teams;
    int64_t events[TBX_ON_CONTACT];
    char ending[TBX_MAX_NAME + 1]; // empty for a file that is cut off
    bool has_journal, has_secrets;
    char no_journal[256]; // why it cannot be verified, or empty
} tbx_summary;

// Give it each block after the head. Fails on one that no server could have written.
bool tbx_summary_take(tbx_summary *summary, const tbx_block *block, tbx_error *error);

json_t *tbx_summary_json(const tbx_summary *summary);
void tbx_summary_free(tbx_summary *summary);

#endif
