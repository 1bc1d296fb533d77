#include "host/load.h"

enum { MEMORY_TICKS = 16, WHOLE_PPM = 1000000 };

static int64_t share_ppm(int64_t time_ns, int64_t tick_rate, int64_t ticks) {
    return tbx_min(time_ns * tick_rate / ticks / 1000, WHOLE_PPM);
}

static void blend(tbx_meter *meter, int64_t value) {
    tbx_meter_add(meter, (value - tbx_meter_read(meter)) / MEMORY_TICKS);
}

void tbx_load_add(tbx_load *load, const tbx_load_sample *sample, tbx_meters *meters) {
    const tbx_work *work = &sample->work;
    blend(&meters->load_ppm, share_ppm(sample->busy_ns, sample->tick_rate, sample->ticks));
    blend(&meters->other_ppm,
          share_ppm(sample->busy_ns - work->playing_ns, sample->tick_rate, sample->ticks));
    if (work->played == 0) return;
    // The least of the last few: a round's first tick, or one that lost the core, must not shut players out.
    load->recent_match_ppm[load->next++ % TBX_COUNT(load->recent_match_ppm)] =
        share_ppm(work->playing_ns, sample->tick_rate, work->played);
    int64_t least = WHOLE_PPM;
    for (size_t index = 0; index < TBX_COUNT(load->recent_match_ppm); index++)
        least = tbx_min(least, load->recent_match_ppm[index]);
    tbx_meter_set(&meters->match_ppm, least);
}
