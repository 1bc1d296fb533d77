// How busy a worker is, and what one more match would add: the directory places matches by these.
#ifndef TBX_HOST_LOAD_H
#define TBX_HOST_LOAD_H

#include "session/server.h"

typedef struct {
    int64_t recent_match_ppm[6];
    size_t next;
} tbx_load;

typedef struct {
    int64_t tick_rate, ticks, busy_ns;
    tbx_server_activity work;
} tbx_load_sample;

// Times a few ticks of a match that nobody sees, so that a rush on a fresh server meets an estimate.
void tbx_load_foresee(tbx_hub *hub);

// Starts from the meters' estimate.
tbx_load tbx_load_new(const tbx_metrics *metrics);

// Sets the meters' load_ppm, other_ppm and match_ppm.
void tbx_load_add(tbx_load *load, const tbx_load_sample *sample, tbx_metrics *metrics);

#endif
