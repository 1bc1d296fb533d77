// Bounds how long strangers can make each other wait, in a pause or in a lobby. A private match, and a public
// one with only one person in it, have no such bounds.
#ifndef TBX_SESSION_WAITS_H
#define TBX_SESSION_WAITS_H

#include "session/admin_ops.h"
#include "wire/snapshot.h"

// A zeroed one has its whole allowance of pauses.
typedef struct {
    int64_t pause_debt; // the unpaused ticks that it takes to restore the whole allowance
    int64_t least_debt; // that the current pause will leave, however short it is
    bool paused_by_player;
    int64_t ends_at; // the first tick after the current wait, or 0 if it has no bound
} tbx_waits;

// Pauses or resumes the round, if the player with this id may.
void tbx_waits_ask_pause(tbx_room *room, uint32_t player, bool pause);

// Call it after each tick. It ends a wait that has reached its bound.
void tbx_waits_tick(tbx_room *room);

// The round as clients see it: with the wait's end, and with no leader while no pause is allowed.
tbx_round_state tbx_waits_apply(const tbx_room *room, tbx_round_state round);

#endif
