// The journal: everything that enters a match, as msgpack records. The server and `simulate` change a match
// only through these functions, which record each change and then apply it. journal_player.h plays the
// records.
#ifndef TBX_JOURNAL_JOURNAL_H
#define TBX_JOURNAL_JOURNAL_H

#include "rules/rules.h"

// A record is an array: one of these, and then what the comment lists. A player is its entity's id.
typedef enum {
    TBX_JOURNAL_START,           // seed, first tick, round number or 0, only_effective
    TBX_JOURNAL_TICKS,           // how many; the match's events are cleared after each
    TBX_JOURNAL_INPUT,           // player, mask, and each number of its input that changed
    TBX_JOURNAL_JOIN,            // is_bot, team, name, options
    TBX_JOURNAL_LEAVE,           // player
    TBX_JOURNAL_AWAY,            // player, whether
    TBX_JOURNAL_READY,           // player, whether
    TBX_JOURNAL_MESSAGE,         // player, name, data
    TBX_JOURNAL_REQUEST,         // state
    TBX_JOURNAL_END_ROUND,       // outcome, winner
    TBX_JOURNAL_FORGET_EVENTS,   //
    TBX_JOURNAL_SKIP_TO_PLAYING, //
    TBX_JOURNAL_ACCOUNT,         // account, saved: of the player who joins next
    TBX_JOURNAL_PACK_SAVED,      //
    TBX_JOURNAL_RECORD_COUNT,
} tbx_journal_record;

// In the order of their bits in the mask.
#define TBX_INPUT_NUMBERS(ROW) ROW(move_x) ROW(move_y) ROW(aim_x) ROW(aim_y) ROW(buttons) ROW(view_lag)

typedef struct {
    tbx_match_options options;
    int64_t round;       // the first round's number, where it carries on from another match; or 0
    bool only_effective; // as in tbx_contacts
} tbx_match_origin;

typedef struct {
    tbx_match *match;
    void (*on_full)(void *context); // must take `records`; NULL for a journal that writes nothing
    void *context;
    tbx_bytes records;
    tbx_bytes *copy;    // also gets each record, unless it is NULL
    bool holds_account; // `records` is one TBX_JOURNAL_ACCOUNT, which is kept apart from the rest
    int64_t unwritten_ticks;
} tbx_journal;

// Starts a match, which the caller frees, in a journal that holds no records.
tbx_match *tbx_journal_start(tbx_journal *journal, const tbx_game *game, const tbx_match_origin *origin);

// Call it for each tick that the match has run without failing.
static inline void tbx_journal_count_tick(tbx_journal *journal) {
    journal->unwritten_ticks++;
}

// Ticks are otherwise written only before the next record.
void tbx_journal_write_ticks(tbx_journal *journal);

// The records since the last call. They last until the journal is next used.
tbx_span tbx_journal_take(tbx_journal *journal);

void tbx_journal_input(tbx_journal *journal, tbx_player *player, tbx_input input);
tbx_player *tbx_journal_join(tbx_journal *journal, const tbx_joiner *joiner);
void tbx_journal_leave(tbx_journal *journal, tbx_player *player);
void tbx_journal_away(tbx_journal *journal, tbx_player *player, bool away);
void tbx_journal_ready(tbx_journal *journal, tbx_player *player, bool ready);
void tbx_journal_message(tbx_journal *journal, tbx_player *player, tbx_span name, tbx_span data);
void tbx_journal_request(tbx_journal *journal, tbx_state state);
void tbx_journal_end_round(tbx_journal *journal, tbx_outcome outcome, int64_t winner);
void tbx_journal_forget_events(tbx_journal *journal);
void tbx_journal_skip_to_playing(tbx_journal *journal);
void tbx_journal_pack_saved(tbx_journal *journal);

#endif
