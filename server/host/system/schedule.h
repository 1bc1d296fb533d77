// The clock, and when ticks are due. Each deadline is counted from the start, so lateness and rounding never
// add up.
#ifndef TBX_HOST_SYSTEM_SCHEDULE_H
#define TBX_HOST_SYSTEM_SCHEDULE_H

#include <stdint.h>

#define TBX_SECOND_NS INT64_C(1000000000)

// The steady clock.
int64_t tbx_now_ns(void);

typedef struct {
    int64_t start_ns, rate;
    int64_t next;    // the number of the next tick
    int64_t skipped; // ticks given up after a stall
} tbx_schedule;

int64_t tbx_schedule_deadline(const tbx_schedule *schedule);

// Returns how many ticks to run now. After a stall, up to a quarter of a second is caught up, and the rest is
// skipped.
int64_t tbx_schedule_take(tbx_schedule *schedule, int64_t now_ns);

#endif
