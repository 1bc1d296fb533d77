#include "motion/wide.h"

static tbx_wide negated(tbx_wide a) {
    return (tbx_wide){~a.high + (a.low == 0), 0 - a.low};
}

#ifdef TBX_HAS_INT128
static tbx_wide multiply(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)a * b;
    return (tbx_wide){(uint64_t)(product >> 64), (uint64_t)product};
}

static uint64_t divide_wide(tbx_wide dividend, uint64_t divisor) {
    return (uint64_t)(((__uint128_t)dividend.high << 64 | dividend.low) / divisor);
}
#else
static tbx_wide multiply(uint64_t a, uint64_t b) {
    uint64_t a_low = a & UINT32_MAX, a_high = a >> 32, b_low = b & UINT32_MAX, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (first & UINT32_MAX);
    return (tbx_wide){a_high * b_high + (first >> 32) + (second >> 32), a * b};
}

static uint64_t divide_wide(tbx_wide dividend, uint64_t divisor) {
    uint64_t rest = dividend.high % divisor, quotient = 0;
    for (int bit = 63; bit >= 0; bit--) {
        rest = rest << 1 | (dividend.low >> bit & 1);
        quotient = quotient << 1 | (rest >= divisor);
        if (rest >= divisor) rest -= divisor;
    }
    return quotient;
}

tbx_wide tbx_wide_product(int64_t a, int64_t b) {
    tbx_wide size = multiply(tbx_abs(a), tbx_abs(b));
    return (a < 0) != (b < 0) ? negated(size) : size;
}
#endif

// The low 64 bits of the quotient. The divisor is below 2^63.
static uint64_t divide(tbx_wide dividend, uint64_t divisor) {
    return dividend.high == 0 ? dividend.low / divisor : divide_wide(dividend, divisor);
}

tbx_wide tbx_cross_size(tbx_vec a, tbx_vec b) {
    tbx_wide cross = tbx_dot(a, tbx_xy(b.y, -b.x));
    return tbx_wide_negative(cross) ? negated(cross) : cross;
}

// Returns the low half of the 256-bit product; the high half goes to `top`.
static tbx_wide multiply_wide(tbx_wide a, tbx_wide b, tbx_wide *top) {
    tbx_wide lowest = multiply(a.low, b.low);
    tbx_wide first = tbx_wide_sum(multiply(a.high, b.low), (tbx_wide){0, lowest.high});
    tbx_wide second = tbx_wide_sum(multiply(a.low, b.high), (tbx_wide){0, first.low});
    *top = tbx_wide_sum(tbx_wide_sum(multiply(a.high, b.high), (tbx_wide){0, first.high}),
                        (tbx_wide){0, second.high});
    return (tbx_wide){second.low, lowest.low};
}

bool tbx_wide_products_less(tbx_wide a, tbx_wide b, tbx_wide c, tbx_wide d) {
    tbx_wide left_top, right_top;
    tbx_wide left = multiply_wide(a, b, &left_top), right = multiply_wide(c, d, &right_top);
    if (tbx_wide_less(right_top, left_top)) return false;
    return tbx_wide_less(left_top, right_top) || tbx_wide_less(left, right);
}

int64_t tbx_product_modulo(int64_t a, int64_t b, int64_t modulus) {
    tbx_wide product = multiply(a, b);
    return (int64_t)(product.low - divide(product, modulus) * modulus);
}

int64_t tbx_multiply_divide(int64_t value, int64_t numerator, int64_t denominator) {
    if (value == 0) return 0;
    tbx_wide product = multiply(tbx_abs(value), tbx_abs(numerator));
    tbx_wide half = {0, (uint64_t)denominator / 2};
    int64_t size = (int64_t)divide(tbx_wide_sum(product, half), denominator);
    return (value < 0) != (numerator < 0) ? -size : size;
}

tbx_vec tbx_scale(tbx_vec vector, int64_t numerator, int64_t denominator) {
    return tbx_xy(tbx_multiply_divide(vector.x, numerator, denominator),
                  tbx_multiply_divide(vector.y, numerator, denominator));
}

// Newton's method.
tbx_fixed tbx_square_root(tbx_wide square, uint64_t guess) {
    for (uint64_t next; guess && (next = (guess + divide(square, guess)) / 2) < guess;) guess = next;
    return (tbx_fixed)guess;
}

tbx_fixed tbx_length(tbx_vec vector) {
    uint64_t longer = tbx_max(tbx_abs(vector.x), tbx_abs(vector.y));
    uint64_t shorter = tbx_min(tbx_abs(vector.x), tbx_abs(vector.y));
    return shorter ? tbx_square_root(tbx_dot(vector, vector), longer + shorter / 2 + 1) : (tbx_fixed)longer;
}

tbx_fixed tbx_other_leg(tbx_fixed hypotenuse, tbx_fixed leg) {
    return tbx_square_root(multiply(hypotenuse - leg, hypotenuse + leg), hypotenuse);
}

tbx_vec tbx_direction(tbx_vec vector) {
    // Scale a short vector up first, since its length is too coarse to divide by.
    int64_t longer = tbx_max(tbx_abs(vector.x), tbx_abs(vector.y)), times = 1;
    while (longer * times < 1 << 27) times *= 16;
    vector = tbx_xy(vector.x * times, vector.y * times);
    return tbx_scale(vector, TBX_FINE_ONE, tbx_max(tbx_length(vector), 1));
}
