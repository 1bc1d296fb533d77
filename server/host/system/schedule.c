#include "host/system/schedule.h"

#include <uv.h>

int64_t tbx_now_ns(void) {
    return (int64_t)uv_hrtime();
}

int64_t tbx_schedule_deadline(const tbx_schedule *schedule) {
    int64_t seconds = schedule->next / schedule->rate, rest = schedule->next % schedule->rate;
    return schedule->start_ns + seconds * TBX_SECOND_NS +
           (rest * TBX_SECOND_NS + schedule->rate - 1) / schedule->rate;
}

int64_t tbx_schedule_take(tbx_schedule *schedule, int64_t now_ns) {
    if (now_ns < tbx_schedule_deadline(schedule)) return 0;
    int64_t elapsed = now_ns - schedule->start_ns, maximum = schedule->rate / 4;
    int64_t reached =
        elapsed / TBX_SECOND_NS * schedule->rate + elapsed % TBX_SECOND_NS * schedule->rate / TBX_SECOND_NS;
    int64_t due = reached + 1 - schedule->next;
    schedule->next += due;
    if (due <= maximum) return due;
    schedule->skipped += due - maximum;
    return maximum;
}
