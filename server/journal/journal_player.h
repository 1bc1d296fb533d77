// Plays a journal's records, which rebuilds the match that wrote them. The records are not trusted.
#ifndef TBX_JOURNAL_JOURNAL_PLAYER_H
#define TBX_JOURNAL_JOURNAL_PLAYER_H

#include "journal/journal.h"

// Set `game`, and any of the members down to `into`.
typedef struct {
    const tbx_game *game;
    tbx_match_options options; // but for the seed and the first tick, which the journal has
    // Called after each tick. It returns NULL to go on, or the reason why the match is not the recorded one.
    const char *(*check_tick)(void *context, const tbx_match *match);
    void *context;
    // The caller's journal, to play through in place of `journal`. `check_tick` must then clear the events.
    tbx_journal *into;

    tbx_journal journal; // its match is NULL before the first record
    bool diverged;       // the match is not the recorded one, so no more is played
    int64_t diverged_at; // a tick
    tbx_error reason;
    int64_t ticks_played;            // in this call
    char account[TBX_MAX_LABEL + 1]; // of the player who joins next
    tbx_bytes saved;                 // likewise
} tbx_journal_player;

// Fails on a record that no server could have written, or past 1,024 ticks in one call.
bool tbx_journal_play(tbx_journal_player *self, tbx_span records);
void tbx_journal_player_free(tbx_journal_player *self);

#endif
