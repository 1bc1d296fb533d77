// The threads that pace the actors. They share nothing: each does what it is asked between two of its
// updates.
#ifndef TBX_LOAD_SWARM_H
#define TBX_LOAD_SWARM_H

#include "load/plan.h"

typedef struct tbx_swarm tbx_swarm;

tbx_swarm *tbx_swarm_start(const tbx_plan *plan, tbx_error *error);

// Brings the players up to this many, over the plan's ramp, and then the spectators. Returns the seconds
// until the last of them will have asked to join.
double tbx_swarm_fill(tbx_swarm *swarm, int64_t players);
void tbx_swarm_empty(tbx_swarm *swarm);
void tbx_swarm_allow_churn(tbx_swarm *swarm, bool allowed);

// Gives what has happened since the last call, and who is there now.
void tbx_swarm_collect(tbx_swarm *swarm, tbx_tally *tally, tbx_census *census);

// Has everyone leave, and frees it.
void tbx_swarm_stop(tbx_swarm *swarm);

#endif
