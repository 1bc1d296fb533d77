// Whether a run passed, and why, in words that the table and the report share.
#ifndef TBX_LOAD_VERDICT_H
#define TBX_LOAD_VERDICT_H

#include "load/capacity.h"
#include "load/warnings.h"

typedef struct {
    const tbx_plan *plan;
    const tbx_capacity *capacity;  // NULL unless this was a capacity search
    const tbx_load_result *shown;  // the run, or the highest load that held
    const tbx_load_result *judged; // the run, or the lowest load that did not
    bool passed, tester_is_bottleneck;
    char answer[64];            // such as "At least 1500 players"
    char explanation[512];      // a sentence or two
    tbx_load_warnings warnings; // of the run that is shown
} tbx_verdict;

// The arguments must outlive the verdict.
tbx_verdict tbx_verdict_of_run(const tbx_plan *plan, const tbx_load_result *outcome);
tbx_verdict tbx_verdict_of_search(const tbx_plan *plan, const tbx_capacity *capacity);

#endif
