// Verifies a replay: plays its journal, and compares each tick's state hash with the recorded one.
#ifndef TBX_REPLAY_VERIFIER_H
#define TBX_REPLAY_VERIFIER_H

#include "journal/journal_player.h"
#include "replay/head.h"

typedef struct {
    tbx_journal_player player; // set its `game` before the first block of the journal
    int64_t checked;           // ticks that had the recorded hash

    uint32_t format;
    int64_t first_tick; // the replay's
    tbx_bytes hashes;   // of the ticks from `hashes_from` on
    int64_t hashes_from;
} tbx_verifier;

// The verifier must not move in memory afterwards.
void tbx_verifier_init(tbx_verifier *verifier, uint32_t format, const tbx_replay_head *head);

// Give it each block in turn. Fails on one that no server could have written.
bool tbx_verifier_take(tbx_verifier *verifier, const tbx_block *block, tbx_error *error);
void tbx_verifier_free(tbx_verifier *verifier);

#endif
