// The snapshots of a spectator who sees the whole world, has no byte budget, and loses no packet.
#ifndef TBX_SESSION_REEL_H
#define TBX_SESSION_REEL_H

#include "session/replica.h"

typedef struct {
    int64_t tick; // of the last snapshot
    tbx_round_state round;
    TBX_ARRAY(bool) shown; // by handle
    tbx_bytes events;      // since then, packed
} tbx_reel;

typedef struct {
    void (*take)(void *context, tbx_span snapshot);
    void *context;
} tbx_reel_output;

// Both bring the reel up to the replica's tick: the first from nothing, and with no events.
void tbx_reel_write_world(tbx_reel *reel, const tbx_replica *replica, const tbx_round_state *round,
                          tbx_reel_output output);
void tbx_reel_write_news(tbx_reel *reel, const tbx_replica *replica, const tbx_round_state *round,
                         tbx_reel_output output);

void tbx_reel_free(tbx_reel *reel);

#endif
