// Plays a replay's journal through the simulation, and compares each tick's hash with the recorded one.
#ifndef TBX_REPLAY_VERIFIER_H
#define TBX_REPLAY_VERIFIER_H

#include "journal/journal.h"
#include "replay/format.h"

// Start with only `game` and `first_tick` set.
typedef struct {
    const tbx_game *game;
    int64_t first_tick; // the replay's

    int64_t checked; // ticks that had the recorded hash
    bool differs;
    int64_t differs_at; // the first tick that does
    tbx_error how;      // in what way

    tbx_journal journal;
    tbx_bytes hashes; // of the ticks from `hashes_from` on
    int64_t hashes_from, block_ticks;
} tbx_verifier;

// Give it each block in turn. Fails on one that no server could have written.
bool tbx_verifier_take(tbx_verifier *verifier, const tbx_block *block, tbx_error *error);
void tbx_verifier_free(tbx_verifier *verifier);

#endif
