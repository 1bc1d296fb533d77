#include "core/jitter_estimator.h"

enum { MOST_IGNORED = TBX_JITTER_SAMPLES / 32, SAMPLES_A_REVIEW = 8 };
static const double WINDOW = 2.5, FALL_RATE = 3;

// Covers all recent samples but the worst few, so that one stall does not cost seconds of lag.
static double review(const tbx_jitter_estimator *jitter, double now) {
    double worst[MOST_IGNORED + 1];
    size_t seen = 0;
    for (; seen < jitter->count && seen < TBX_JITTER_SAMPLES; seen++) {
        size_t index = (jitter->count - 1 - seen) % TBX_JITTER_SAMPLES,
               place = seen < MOST_IGNORED + 1 ? seen : MOST_IGNORED + 1;
        if (now - jitter->samples[index].at > WINDOW) break;
        double needed = jitter->samples[index].needed;
        for (; place > 0 && worst[place - 1] < needed; place--)
            if (place <= MOST_IGNORED) worst[place] = worst[place - 1];
        if (place <= MOST_IGNORED) worst[place] = needed;
    }
    size_t ignored = seen < 4 ? 0 : seen < 64 ? 1 : seen / 32;
    return seen ? worst[ignored] : jitter->target;
}

void tbx_jitter_sample(tbx_jitter_estimator *jitter, double now, double needed) {
    size_t index = jitter->count++ % TBX_JITTER_SAMPLES;
    jitter->samples[index].at = now;
    jitter->samples[index].needed = needed;
    if (jitter->count == 1) jitter->value = jitter->target = needed;
    if (needed <= jitter->target && jitter->count % SAMPLES_A_REVIEW != 0) return;
    double target = review(jitter, now);
    if (target > jitter->target || target < jitter->target - jitter->slack) jitter->target = target;
}

void tbx_jitter_ease(tbx_jitter_estimator *jitter, double elapsed, double rate) {
    double gap = jitter->target - jitter->value, share = elapsed * (gap > 0 ? rate : FALL_RATE);
    double step = gap * (share < 1 ? share : 1);
    jitter->value += step > elapsed ? elapsed : step < -elapsed ? -elapsed : step;
}
