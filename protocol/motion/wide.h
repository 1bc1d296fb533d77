// Exact products of lengths. They need up to 180 bits, and MSVC has no __int128.
#ifndef TBX_MOTION_WIDE_H
#define TBX_MOTION_WIDE_H

#include "motion/fixed.h"

typedef struct {
    uint64_t high, low; // two's complement
} tbx_wide;

// Both ways give the same results. WebAssembly takes the portable one, so that the tests compare the two.
#if defined(__SIZEOF_INT128__) && !defined(__wasm__)
#define TBX_HAS_INT128 1
static inline tbx_wide tbx_wide_product(int64_t a, int64_t b) {
    __uint128_t product = (__uint128_t)((__int128_t)a * b);
    return (tbx_wide){(uint64_t)(product >> 64), (uint64_t)product};
}
#else
tbx_wide tbx_wide_product(int64_t a, int64_t b);
#endif

static inline tbx_wide tbx_wide_sum(tbx_wide a, tbx_wide b) {
    uint64_t low = a.low + b.low;
    return (tbx_wide){a.high + b.high + (low < a.low), low};
}

static inline tbx_wide tbx_dot(tbx_vec a, tbx_vec b) {
    return tbx_wide_sum(tbx_wide_product(a.x, b.x), tbx_wide_product(a.y, b.y));
}

static inline bool tbx_wide_negative(tbx_wide a) {
    return a.high >> 63;
}

tbx_wide tbx_cross_size(tbx_vec a, tbx_vec b); // never negative

// These take no negative numbers.
static inline bool tbx_wide_less(tbx_wide a, tbx_wide b) {
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}
bool tbx_wide_products_less(tbx_wide a, tbx_wide b, tbx_wide c, tbx_wide d); // a * b < c * d
int64_t tbx_product_modulo(int64_t a, int64_t b, int64_t modulus);

// These multiply by numerator / denominator, to the nearest. The denominator is positive, and the result must
// fit.
int64_t tbx_multiply_divide(int64_t value, int64_t numerator, int64_t denominator);
tbx_vec tbx_scale(tbx_vec vector, int64_t numerator, int64_t denominator);

// These are rounded down. `guess` is at least the root, and `leg` is from 0 to `hypotenuse`.
tbx_fixed tbx_square_root(tbx_wide square, uint64_t guess);
tbx_fixed tbx_length(tbx_vec vector);
tbx_fixed tbx_other_leg(tbx_fixed hypotenuse, tbx_fixed leg);

// Divides by TBX_FINE_ONE, to the nearest, with halves away from zero.
static inline int64_t tbx_wide_over_fine(tbx_wide value) {
    value = tbx_wide_sum(value, (tbx_wide){0, TBX_FINE_ONE / 2 - tbx_wide_negative(value)});
    return (int64_t)(value.high << (64 - TBX_FINE_BITS) | value.low >> TBX_FINE_BITS);
}

// The direction of a vector that is not zero. Its length is TBX_FINE_ONE.
tbx_vec tbx_direction(tbx_vec vector);

// A vector's length in a direction.
static inline tbx_fixed tbx_along(tbx_vec vector, tbx_vec direction) {
    return tbx_wide_over_fine(tbx_dot(vector, direction));
}

// A share, out of TBX_FINE_ONE, of a value.
static inline int64_t tbx_part(int64_t value, int64_t share) {
    return tbx_wide_over_fine(tbx_wide_product(value, share));
}

// A share of a vector; or a direction at a length.
static inline tbx_vec tbx_times(tbx_vec vector, int64_t factor) {
    return tbx_xy(tbx_part(vector.x, factor), tbx_part(vector.y, factor));
}

#endif
