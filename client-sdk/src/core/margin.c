#include "core/margin.h"

enum { MOST_IGNORED = TBX_MARGIN_SAMPLES / 32, SAMPLES_A_REVIEW = 8 };
static const double WINDOW = 2.5, FALLING_HASTE = 3;

// Covers all recent samples but the worst few, so that one stall does not cost seconds of lag.
static double review(const tbx_margin *margin, double now) {
    double worst[MOST_IGNORED + 1];
    size_t seen = 0;
    for (; seen < margin->count && seen < TBX_MARGIN_SAMPLES; seen++) {
        size_t index = (margin->count - 1 - seen) % TBX_MARGIN_SAMPLES,
               place = seen < MOST_IGNORED + 1 ? seen : MOST_IGNORED + 1;
        if (now - margin->samples[index].at > WINDOW) break;
        double needed = margin->samples[index].needed;
        for (; place > 0 && worst[place - 1] < needed; place--)
            if (place <= MOST_IGNORED) worst[place] = worst[place - 1];
        if (place <= MOST_IGNORED) worst[place] = needed;
    }
    size_t ignored = seen < 4 ? 0 : seen < 64 ? 1 : seen / 32;
    return seen ? worst[ignored] : margin->target;
}

void tbx_margin_sample(tbx_margin *margin, double now, double needed) {
    size_t index = margin->count++ % TBX_MARGIN_SAMPLES;
    margin->samples[index].at = now;
    margin->samples[index].needed = needed;
    if (margin->count == 1) margin->value = margin->target = needed;
    if (needed <= margin->target && margin->count % SAMPLES_A_REVIEW != 0) return;
    double target = review(margin, now);
    if (target > margin->target || target < margin->target - margin->slack) margin->target = target;
}

void tbx_margin_ease(tbx_margin *margin, double elapsed, double haste) {
    double gap = margin->target - margin->value, share = elapsed * (gap > 0 ? haste : FALLING_HASTE);
    double step = gap * (share < 1 ? share : 1);
    margin->value += step > elapsed ? elapsed : step < -elapsed ? -elapsed : step;
}
