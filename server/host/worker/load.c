#include "host/worker/load.h"

#include "host/system/schedule.h"
#include "rules/rules.h"

enum { SMOOTHING_TICKS = 16, DRY_RUN_TICKS = 6 };

static int64_t share_ppm(int64_t time_ns, int64_t tick_rate, int64_t ticks) {
    return tbx_min(time_ns * tick_rate / ticks / 1000, TBX_WHOLE_PPM);
}

void tbx_load_calibrate(tbx_hub *hub) {
    tbx_game_version *version = tbx_hub_game_version(hub);
    tbx_match *dry_run = tbx_match_start(&version->game, &(tbx_match_options){0});
    if (!dry_run->failure) tbx_match_join(dry_run, &(tbx_joiner){.name = "Player"});
    tbx_match_request(dry_run, TBX_PLAYING);
    int64_t least = TBX_WHOLE_PPM, give_up_ns = tbx_now_ns() + TBX_SECOND_NS / 10, began_ns;
    for (int tick = 0; tick < DRY_RUN_TICKS && !dry_run->failure && (began_ns = tbx_now_ns()) < give_up_ns;
         tick++) {
        tbx_match_tick(dry_run);
        least = tbx_min(least, share_ppm(tbx_now_ns() - began_ns, hub->tick_rate, 1));
    }
    for (size_t worker = 0; worker < hub->options.workers && !dry_run->failure; worker++)
        tbx_metric_set(&hub->metrics[worker].match_ppm, least);
    tbx_match_free(dry_run);
    tbx_game_version_release(version);
}

tbx_load tbx_load_new(const tbx_metrics *metrics) {
    tbx_load load = {.calibrated_ppm = tbx_metric_read(&metrics->match_ppm)};
    for (size_t index = 0; index < TBX_COUNT(load.recent_match_ppm); index++)
        load.recent_match_ppm[index] = load.calibrated_ppm;
    return load;
}

static void blend(tbx_metric *metric, int64_t value) {
    tbx_metric_add(metric, (value - tbx_metric_read(metric)) / SMOOTHING_TICKS);
}

void tbx_load_add(tbx_load *load, const tbx_load_sample *sample, tbx_metrics *metrics) {
    const tbx_server_activity *activity = &sample->activity;
    // Work that has its own budget is left out. Counting it would refuse matches during a burst of joins or
    // messages.
    int64_t busy_ns = tbx_max(sample->busy_ns - activity->budgeted_ns, activity->playing_ns);
    blend(&metrics->load_ppm, share_ppm(busy_ns, sample->tick_rate, sample->ticks));
    blend(&metrics->other_ppm, share_ppm(busy_ns - activity->playing_ns, sample->tick_rate, sample->ticks));
    if (activity->played == 0) {
        // With no match in play, the last one's cost is forgotten within a few seconds.
        int64_t gap_ppm = load->calibrated_ppm - tbx_metric_read(&metrics->match_ppm);
        tbx_metric_add(&metrics->match_ppm, gap_ppm * sample->ticks / sample->tick_rate);
        return;
    }
    // Uses the lowest recent sample, so that one slow tick (a round's first, or a preempted one) does not
    // refuse new matches.
    load->recent_match_ppm[load->next++ % TBX_COUNT(load->recent_match_ppm)] =
        share_ppm(activity->playing_ns, sample->tick_rate, activity->played);
    int64_t least = TBX_WHOLE_PPM;
    for (size_t index = 0; index < TBX_COUNT(load->recent_match_ppm); index++)
        least = tbx_min(least, load->recent_match_ppm[index]);
    tbx_metric_set(&metrics->match_ppm, least);
}
