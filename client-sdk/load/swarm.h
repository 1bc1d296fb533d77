// The load tester's players: SDK clients that run about at random, paced on a timer.
#ifndef TBX_LOAD_SWARM_H
#define TBX_LOAD_SWARM_H

#include "load/tally.h"
#include "tickbox.h"

#include <signal.h>

typedef struct {
    tbx_client_options client;
    int64_t players, seed;
    double seconds;
    const volatile sig_atomic_t *interrupted;
    void (*progress)(const tbx_tally *so_far); // about once a second
} tbx_swarm_options;

void tbx_swarm_run(const tbx_swarm_options *options, tbx_tally *tally);

#endif
