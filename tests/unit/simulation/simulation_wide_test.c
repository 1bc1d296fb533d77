// Wide arithmetic, against the compiler's own 128-bit integers.
#include "motion/wide.h"
#include "trial.h"

enum { TRIALS = 100000, LIMBS = 8 };

static __int128 whole(tbx_wide value) {
    return (__int128)((unsigned __int128)value.high << 64 | value.low);
}

static __int128 size_of(__int128 value) {
    return value < 0 ? -value : value;
}

static tbx_vec roll_long_vec(void) {
    int64_t x = roll_signed(60);
    return tbx_xy(x, roll_signed(60));
}

TEST(products_and_their_sums_are_exact) {
    FOR_EACH_SEED(TRIALS) {
        tbx_vec a = roll_long_vec(), b = roll_long_vec();
        __int128 dot = (__int128)a.x * b.x + (__int128)a.y * b.y;
        HOLDS(whole(tbx_wide_product(a.x, b.y)) == (__int128)a.x * b.y);
        HOLDS(whole(tbx_dot(a, b)) == dot);
        HOLDS(tbx_wide_negative(tbx_dot(a, b)) == (dot < 0));
        HOLDS(whole(tbx_cross_size(a, b)) == size_of((__int128)a.x * b.y - (__int128)a.y * b.x));
        HOLDS(tbx_wide_less(tbx_dot(a, a), tbx_dot(b, b)) == (whole(tbx_dot(a, a)) < whole(tbx_dot(b, b))));
    }
}

// Long multiplication, 32 bits a limb, the lowest first.
static void multiply(__int128 a, __int128 b, uint32_t *product) {
    for (int i = 0; i < LIMBS / 2; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < LIMBS / 2; j++, carry >>= 32) {
            carry += (uint64_t)(uint32_t)(a >> 32 * i) * (uint32_t)(b >> 32 * j) + product[i + j];
            product[i + j] = (uint32_t)carry;
        }
        product[i + LIMBS / 2] = (uint32_t)carry;
    }
}

static bool products_less(tbx_wide a, tbx_wide b, tbx_wide c, tbx_wide d) {
    uint32_t left[LIMBS] = {0}, right[LIMBS] = {0};
    multiply(whole(a), whole(b), left);
    multiply(whole(c), whole(d), right);
    int limb = LIMBS - 1;
    while (limb > 0 && left[limb] == right[limb]) limb--;
    return left[limb] < right[limb];
}

TEST(products_of_four_lengths_compare_exactly_even_when_nearly_equal) {
    FOR_EACH_SEED(TRIALS) {
        int64_t p = roll_size(62), q = roll_size(62), r = roll_size(62), s = roll_size(62);
        tbx_wide a = tbx_wide_product(p, q), b = tbx_wide_product(r, s), c = tbx_wide_product(p, r);
        tbx_wide d = tbx_wide_sum(tbx_wide_product(q, s), (tbx_wide){0, roll_size(seed % 2 ? 1 : 62)});
        HOLDS(tbx_wide_products_less(a, b, c, d) == products_less(a, b, c, d));
        HOLDS(tbx_wide_products_less(c, d, a, b) == products_less(c, d, a, b));
    }
}

TEST(scaling_rounds_to_the_nearest_and_favours_no_direction) {
    FOR_EACH_SEED(TRIALS) {
        int64_t value = roll_size(60), denominator = 1 + roll_size(60), numerator = roll(0, denominator);
        __int128 nearest = ((__int128)value * numerator + denominator / 2) / denominator;
        tbx_vec scaled = tbx_scale(tbx_xy(value, -value), numerator, denominator);
        HOLDS(scaled.x == nearest && scaled.y == -nearest);
        HOLDS(tbx_scale(tbx_xy(value, 0), -numerator, denominator).x == -nearest);
        HOLDS(tbx_divide(-value, denominator) == -tbx_divide(value, denominator));
    }
}

TEST(a_product_modulo_a_length_is_exact) {
    FOR_EACH_SEED(TRIALS) {
        int64_t a = roll_size(62), b = roll_size(62), modulus = 1 + roll_size(62);
        HOLDS(tbx_product_modulo(a, b, modulus) == (__int128)a * b % modulus);
    }
}

TEST(a_length_is_the_root_rounded_down) {
    FOR_EACH_SEED(TRIALS) {
        tbx_vec vector = roll_long_vec();
        __int128 root = tbx_length(vector), square = whole(tbx_dot(vector, vector));
        HOLDS(root * root <= square && square < (root + 1) * (root + 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_and_their_sums_are_exact),
        cmocka_unit_test(products_of_four_lengths_compare_exactly_even_when_nearly_equal),
        cmocka_unit_test(scaling_rounds_to_the_nearest_and_favours_no_direction),
        cmocka_unit_test(a_product_modulo_a_length_is_exact),
        cmocka_unit_test(a_length_is_the_root_rounded_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
