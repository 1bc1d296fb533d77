// Conducts a run from the main thread: sets the load, and samples the swarm and the server each second.
#ifndef TBX_LOAD_TRIAL_H
#define TBX_LOAD_TRIAL_H

#include "load/swarm.h"
#include "load/timeline.h"

#include <signal.h>

// How one load went.
typedef struct {
    double seconds, seconds_behind;
    tbx_traffic players;
    tbx_census census;
    tbx_figures figures;
} tbx_outcome;

// Too large for the stack. Set the first four; the rest begins as zero.
typedef struct {
    const tbx_plan *plan;
    tbx_swarm *swarm;
    tbx_scraper *scraper;                     // NULL for none
    const volatile sig_atomic_t *interrupted; // how many times

    tbx_timeline timeline;
    double seconds; // since the start
    tbx_tally second, stretch;
    tbx_census census;
    tbx_server_reading first_reading, last_reading; // the stretch's, of those that did not fail
    bool warned_of_metrics;
} tbx_trial;

// Plays the plan's players for its seconds, joining included.
tbx_outcome tbx_trial_run(tbx_trial *trial);

// Changes the load, lets it settle, and then measures it for the plan's seconds.
tbx_outcome tbx_trial_step(tbx_trial *trial, int64_t players);

// Sends everyone away, so that the next step inherits no backlog from one that overloaded either end.
void tbx_trial_empty(tbx_trial *trial);

// Takes the progress line off a terminal.
void tbx_clear_progress(void);

#endif
