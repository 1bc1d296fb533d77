// A token bucket, kept as one number (the generic cell rate algorithm). The caller chooses the unit of time,
// brings the clock, and does any locking.
#ifndef TBX_BASE_RATE_LIMITER_H
#define TBX_BASE_RATE_LIMITER_H

#include <stdbool.h>
#include <stdint.h>

// One action is allowed each `interval`, and `burst / interval` actions may come at once.
typedef struct {
    int64_t interval, burst;
} tbx_rate;

// A zeroed limiter has its whole burst available. Times must not be negative.
typedef struct {
    int64_t full_at; // when the bucket will be full again
} tbx_rate_limiter;

// Counts one action, even if it is past the rate.
static inline void tbx_rate_limiter_charge(tbx_rate_limiter *limiter, tbx_rate rate, int64_t now) {
    limiter->full_at = (limiter->full_at > now ? limiter->full_at : now) + rate.interval;
}

// Whether one more action is within the rate. It counts nothing.
static inline bool tbx_rate_limiter_allows(tbx_rate_limiter limiter, tbx_rate rate, int64_t now) {
    tbx_rate_limiter_charge(&limiter, rate, now);
    return limiter.full_at - now <= rate.burst;
}

// Counts one action if it is within the rate, and returns whether it was.
static inline bool tbx_rate_limiter_take(tbx_rate_limiter *limiter, tbx_rate rate, int64_t now) {
    if (!tbx_rate_limiter_allows(*limiter, rate, now)) return false;
    tbx_rate_limiter_charge(limiter, rate, now);
    return true;
}

#endif
