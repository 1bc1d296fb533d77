// Finds the most players that meet the thresholds: doubles the load until one breaks, then bisects.
#ifndef TBX_LOAD_CAPACITY_H
#define TBX_LOAD_CAPACITY_H

#include "load/runner.h"

typedef enum {
    TBX_HELD,
    TBX_BROKE,
    TBX_TESTER_BEHIND, // the step is inconclusive
} tbx_load_step_result;

typedef struct {
    int64_t players;
    tbx_load_step_result result;
    tbx_load_result outcome;
} tbx_load_step;

typedef enum {
    TBX_ENDED_BY_THRESHOLD,
    TBX_ENDED_BY_TESTER,
    TBX_ENDED_BY_MAX_PLAYERS,
    TBX_ENDED_BY_INTERRUPT
} tbx_search_end;

typedef struct {
    TBX_ARRAY(tbx_load_step) steps; // in the order tried
    tbx_load_step held, failed;     // the highest pass and lowest failure; 0 players if none
    tbx_search_end end;
} tbx_capacity;

// The caller frees the steps.
tbx_capacity tbx_find_capacity(tbx_runner *runner);

#endif
