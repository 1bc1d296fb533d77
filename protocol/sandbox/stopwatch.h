// Adds up the processor time of a thread between starts and laps, with few system calls.
#ifndef TBX_GAME_SANDBOX_STOPWATCH_H
#define TBX_GAME_SANDBOX_STOPWATCH_H

#include <stdint.h>

typedef struct {
    int64_t elapsed_ns;
    int64_t lap_ns; // the wall clock at the last start or lap
} tbx_stopwatch;

void tbx_stopwatch_start(tbx_stopwatch *watch);

// Adds the time since the last start or lap, and returns the total.
int64_t tbx_stopwatch_lap(tbx_stopwatch *watch);

#endif
