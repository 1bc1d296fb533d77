#include "hub/metrics.h"

#define LABEL(name, label, code) label,
#define CODE(name, label, code) code,
const char *const tbx_refusal_labels[TBX_REFUSAL_COUNT] = {TBX_REFUSALS(LABEL)};
const char *const tbx_refusal_codes[TBX_REFUSAL_COUNT] = {TBX_REFUSALS(CODE)};

// The buckets are densest near a tick's length, and near the round trips that players notice.
const int64_t tbx_bucket_bounds_ns[TBX_BUCKETS] = {
    50000,    100000,   250000,   500000,   1000000,   2000000,   4000000,   6000000,   8000000,
    12000000, 17000000, 34000000, 67000000, 100000000, 150000000, 250000000, 500000000, 1000000000};

void tbx_histogram_add(tbx_histogram *histogram, int64_t time_ns) {
    size_t bucket = 0;
    while (bucket < TBX_BUCKETS && time_ns > tbx_bucket_bounds_ns[bucket]) bucket++;
    tbx_metric_add(&histogram->counts[bucket], 1);
    tbx_metric_add(&histogram->sum_ns, time_ns);
}

void tbx_metrics_sum(tbx_metrics *total, const tbx_metrics *sets, size_t count) {
    for (size_t at = 0; at < sizeof *total / sizeof(tbx_metric); at++) {
        uint64_t sum = 0;
        for (size_t set = 0; set < count; set++)
            sum += (uint64_t)tbx_metric_read((const tbx_metric *)&sets[set] + at);
        tbx_metric_set((tbx_metric *)total + at, (int64_t)sum);
    }
}
