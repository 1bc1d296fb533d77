// One of the tester's players or spectators: an SDK client that runs about at random, and comes and goes.
#ifndef TBX_LOAD_ACTOR_H
#define TBX_LOAD_ACTOR_H

#include "base/random.h"
#include "load/plan.h"

// What the actors of one thread share.
typedef struct {
    const tbx_plan *plan;
    tbx_dialler *dialler; // NULL if none comes by WebSocket
    bool churning;
    int fastest_tick_rate;
    tbx_tally tally;
} tbx_troupe;

// A place in the run, which one client after another fills. One that fails keeps it, and is counted.
typedef struct {
    tbx_client *client;
    enum { TBX_ACTOR_OFF, TBX_ACTOR_JOINING, TBX_ACTOR_PLAYING, TBX_ACTOR_DROPPED, TBX_ACTOR_LEAVING } state;
    bool wanted, is_spectator, over_websocket, is_replacement;
    int number, clients_so_far, tries;
    int tick_rate, snapshot_rate;
    double join_at, turn_at, leave_at, drop_at, counted_at;
    tbx_random random;
    tbx_stats counted;
} tbx_actor;

// Players and spectators are each numbered from 0.
tbx_actor tbx_actor_of(const tbx_plan *plan, int number, bool is_spectator);

// Has it join at that time, afresh if its client has failed. One that is playing plays on.
void tbx_actor_call(tbx_actor *actor, double join_at);
void tbx_actor_dismiss(tbx_actor *actor);

// Once a frame.
void tbx_actor_update(tbx_actor *actor, tbx_troupe *troupe, double now);
void tbx_actor_count(const tbx_actor *actor, tbx_census *census);

#endif
