// Controls a run from the main thread: sets the load, and samples the bots and the server each second.
#ifndef TBX_LOAD_RUNNER_H
#define TBX_LOAD_RUNNER_H

#include "load/bot_pool.h"
#include "load/timeline.h"

#include <signal.h>

// The result of running one load.
typedef struct {
    double seconds, seconds_behind;
    tbx_traffic players;
    tbx_population population;
    tbx_figures figures;
    bool was_interrupted, lacks_metrics; // the second, if any reading failed
} tbx_load_result;

// Too large for the stack. Set the first four members, and zero the rest.
typedef struct {
    const tbx_plan *plan;
    tbx_bot_pool *pool;
    tbx_scraper *scraper;                     // NULL for none
    const volatile sig_atomic_t *interrupted; // the number of signals received

    tbx_timeline timeline;
    double seconds; // since the start
    tbx_counters second, period;
    tbx_population population;
    tbx_server_reading first_reading, last_reading; // the period's successful readings
    bool warned_of_metrics;
} tbx_runner;

// Plays the plan's players for its seconds, joining included.
tbx_load_result tbx_runner_run(tbx_runner *runner);

// Changes the load, lets it settle, and then measures it for the plan's seconds.
tbx_load_result tbx_runner_step(tbx_runner *runner, int64_t players);

// Disconnects every bot, so that the next step inherits no backlog from an overloaded one.
void tbx_runner_empty(tbx_runner *runner);

// Erases the progress line from the terminal.
void tbx_clear_progress(void);

#endif
