// Holds a round's result back from the players until the store has written it.
//
// The match never waits. Until the store answers, clients see the round's previous state and get no events.
// After a second they see the round end with a pending outcome, which is filled in if the store answers in
// time.
#ifndef TBX_SESSION_PENDING_RESULT_H
#define TBX_SESSION_PENDING_RESULT_H

#include "hub/result.h"

typedef struct tbx_room tbx_room;

typedef struct {
    tbx_round_state shown;
    tbx_result *result;    // while the store has yet to answer
    tbx_round_state final; // the state in which that round ended
    int64_t held_until;    // a tick; 0 when nothing is held back
    int64_t started_at_ms; // of this round's play; 0 before it
    int64_t named_round;
} tbx_pending_result;

// Call it when a match has started, and after each of its ticks.
void tbx_pending_result_update(tbx_room *room);

static inline bool tbx_pending_result_is_held(const tbx_pending_result *pending) {
    return pending->held_until != 0;
}

#endif
