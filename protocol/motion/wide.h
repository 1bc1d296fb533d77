// Exact products of lengths. They need up to 180 bits, and MSVC has no __int128.
#ifndef TBX_MOTION_WIDE_H
#define TBX_MOTION_WIDE_H

#include "motion/fixed.h"

typedef struct {
    uint64_t high, low; // two's complement
} tbx_wide;

tbx_wide tbx_wide_product(int64_t a, int64_t b);
tbx_wide tbx_wide_sum(tbx_wide a, tbx_wide b);
tbx_wide tbx_dot(tbx_vec a, tbx_vec b);
tbx_wide tbx_cross_size(tbx_vec a, tbx_vec b); // never negative
bool tbx_wide_negative(tbx_wide a);

// These take no negative numbers.
bool tbx_wide_less(tbx_wide a, tbx_wide b);
bool tbx_wide_products_less(tbx_wide a, tbx_wide b, tbx_wide c, tbx_wide d); // a * b < c * d
int64_t tbx_product_modulo(int64_t a, int64_t b, int64_t modulus);

// These multiply by numerator / denominator, to the nearest. The denominator is positive, and the result must
// fit.
int64_t tbx_multiply_divide(int64_t value, int64_t numerator, int64_t denominator);
tbx_vec tbx_scale(tbx_vec vector, int64_t numerator, int64_t denominator);

// Both are rounded down. `leg` is from 0 to `hypotenuse`.
tbx_fixed tbx_length(tbx_vec vector);
tbx_fixed tbx_other_leg(tbx_fixed hypotenuse, tbx_fixed leg);

// Directions have the length TBX_FINE_ONE.
tbx_vec tbx_direction(tbx_vec vector);                  // of a vector that is not zero
tbx_fixed tbx_along(tbx_vec vector, tbx_vec direction); // the vector's length in that direction
int64_t tbx_part(int64_t value, int64_t share);         // value * share / TBX_FINE_ONE, to the nearest

// A share of a vector; or a direction at a length.
static inline tbx_vec tbx_times(tbx_vec vector, int64_t factor) {
    return tbx_xy(tbx_part(vector.x, factor), tbx_part(vector.y, factor));
}

#endif
