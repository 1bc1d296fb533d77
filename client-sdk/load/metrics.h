// Reads the server's tick times, CPU and memory from /metrics.
#ifndef TBX_LOAD_METRICS_H
#define TBX_LOAD_METRICS_H

#include "base/error.h"

#include <stddef.h>

enum { TBX_MAX_TICK_BUCKETS = 64 };

// The counters at one moment. A zeroed one stands for a reading that failed.
typedef struct {
    bool taken;
    double at;
    double cpu_seconds, memory_bytes, tick_seconds, ticks; // NAN where the server gave none
    struct {
        double bound, ticks; // `ticks` counts those that took at most `bound`
    } buckets[TBX_MAX_TICK_BUCKETS];
    size_t bucket_count;
} tbx_server_reading;

// Each is NAN if it is unknown, as after a restart.
typedef struct {
    double tick_mean_seconds, tick_p99_seconds, cores, memory_bytes;
} tbx_server_work;

tbx_server_work tbx_server_work_between(const tbx_server_reading *before, const tbx_server_reading *after);

typedef struct tbx_scraper tbx_scraper;

// The bearer token comes from `token_file` or, if that is NULL, from TICKBOX_ADMIN_TOKEN; there may be none.
tbx_scraper *tbx_scraper_open(const char *url, const char *token_file, tbx_error *error);
// Blocks for under a second.
bool tbx_scraper_read(tbx_scraper *scraper, tbx_server_reading *reading, tbx_error *error);
void tbx_scraper_free(tbx_scraper *scraper); // NULL is fine

#endif
