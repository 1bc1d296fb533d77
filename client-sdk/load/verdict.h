// What a run came to, in the words that the table and the report share.
#ifndef TBX_LOAD_VERDICT_H
#define TBX_LOAD_VERDICT_H

#include "load/capacity.h"

typedef struct {
    const tbx_plan *plan;
    const tbx_capacity *capacity; // NULL unless it was sought
    const tbx_outcome *shown;     // the run, or the highest load that held
    const tbx_outcome *judged;    // the run, or the lowest load that did not
    bool passed, tester_is_bottleneck;
    char answer[64];       // such as "At least 1500 players"
    char explanation[512]; // a sentence or two
} tbx_verdict;

// What they are given must outlast the verdict.
tbx_verdict tbx_verdict_of_run(const tbx_plan *plan, const tbx_outcome *outcome);
tbx_verdict tbx_verdict_of_search(const tbx_plan *plan, const tbx_capacity *capacity);

#endif
