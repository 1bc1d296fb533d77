// Measures how busy a worker is, and what one more match would add. The directory places matches by these
// figures.
#ifndef TBX_HOST_WORKER_LOAD_H
#define TBX_HOST_WORKER_LOAD_H

#include "session/server.h"

typedef struct {
    int64_t recent_match_ppm[6];
    size_t next;
    int64_t calibrated_ppm;
} tbx_load;

typedef struct {
    int64_t tick_rate, ticks, busy_ns;
    tbx_server_activity activity;
} tbx_load_sample;

// Times a few ticks of a throwaway match, so that a new server already has an estimate of a match's cost.
void tbx_load_calibrate(tbx_hub *hub);

// Starts from the estimate in the metrics.
tbx_load tbx_load_new(const tbx_metrics *metrics);

// Updates the metrics' load_ppm, other_ppm and match_ppm.
void tbx_load_add(tbx_load *load, const tbx_load_sample *sample, tbx_metrics *metrics);

#endif
