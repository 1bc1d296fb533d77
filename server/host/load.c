#include "host/load.h"

#include "host/schedule.h"
#include "rules/rules.h"

enum { MEMORY_TICKS = 16, TRIAL_TICKS = 6 };

static int64_t share_ppm(int64_t time_ns, int64_t tick_rate, int64_t ticks) {
    return tbx_min(time_ns * tick_rate / ticks / 1000, TBX_WHOLE_PPM);
}

void tbx_load_foresee(tbx_hub *hub) {
    tbx_game_version *version = tbx_hub_game_version(hub);
    tbx_match *trial = tbx_match_start(&version->game, &(tbx_match_options){0});
    if (!trial->failure) tbx_match_join(trial, &(tbx_joiner){.name = "Player"});
    tbx_match_request(trial, TBX_PLAYING);
    int64_t least = TBX_WHOLE_PPM, give_up_ns = tbx_now_ns() + TBX_SECOND_NS / 10, began_ns;
    for (int tick = 0; tick < TRIAL_TICKS && !trial->failure && (began_ns = tbx_now_ns()) < give_up_ns;
         tick++) {
        tbx_match_tick(trial);
        least = tbx_min(least, share_ppm(tbx_now_ns() - began_ns, hub->tick_rate, 1));
    }
    for (size_t worker = 0; worker < hub->options.workers && !trial->failure; worker++)
        tbx_metric_set(&hub->metrics[worker].match_ppm, least);
    tbx_match_free(trial);
    tbx_game_version_release(version);
}

tbx_load tbx_load_new(const tbx_metrics *metrics) {
    tbx_load load = {0};
    for (size_t index = 0; index < TBX_COUNT(load.recent_match_ppm); index++)
        load.recent_match_ppm[index] = tbx_metric_read(&metrics->match_ppm);
    return load;
}

static void blend(tbx_metric *metric, int64_t value) {
    tbx_metric_add(metric, (value - tbx_metric_read(metric)) / MEMORY_TICKS);
}

void tbx_load_add(tbx_load *load, const tbx_load_sample *sample, tbx_metrics *metrics) {
    const tbx_server_activity *work = &sample->work;
    // Admitting has limits of its own, and ends with the rush: counted, it would cut the rush short.
    int64_t busy_ns = tbx_max(sample->busy_ns - work->admitting_ns, work->playing_ns);
    blend(&metrics->load_ppm, share_ppm(busy_ns, sample->tick_rate, sample->ticks));
    blend(&metrics->other_ppm, share_ppm(busy_ns - work->playing_ns, sample->tick_rate, sample->ticks));
    if (work->played == 0) return;
    // The least of the last few: a round's first tick, or one that lost the core, must not shut players out.
    load->recent_match_ppm[load->next++ % TBX_COUNT(load->recent_match_ppm)] =
        share_ppm(work->playing_ns, sample->tick_rate, work->played);
    int64_t least = TBX_WHOLE_PPM;
    for (size_t index = 0; index < TBX_COUNT(load->recent_match_ppm); index++)
        least = tbx_min(least, load->recent_match_ppm[index]);
    tbx_metric_set(&metrics->match_ppm, least);
}
