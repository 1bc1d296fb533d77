// Trigonometry, `exp` and `log` with the same result on every machine. C libraries differ in their last bits,
// so these use only operations that IEEE 754 defines exactly. They are accurate to about 1e-15.
#include "controller/runtime.h"

#include <math.h>

#define PI (TBX_TURN / 2)
enum { CALL_COST = 2 };

// Each constant is split, so that its first part times a count is exact.
static const double QUARTER_TURN = 0x1.921fb544p0, QUARTER_TURN_REST = 6.077100506506192e-11;
static const double LN2 = 0x1.62e42feep-1, LN2_REST = 1.9082149292705877e-10;

// Taylor series, for at most an eighth of a turn.
static double small_sine(double x) {
    double square = x * x, sum = 1;
    static const double ratios[] = {1 / 272.0, 1 / 210.0, 1 / 156.0, 1 / 110.0,
                                    1 / 72.0,  1 / 42.0,  1 / 20.0,  1 / 6.0};
    for (size_t term = 0; term < TBX_COUNT(ratios); term++) sum = 1 - sum * (square * ratios[term]);
    return x * sum;
}

static double small_cosine(double x) {
    double square = x * x, sum = 1;
    static const double ratios[] = {1 / 240.0, 1 / 182.0, 1 / 132.0, 1 / 90.0,
                                    1 / 56.0,  1 / 30.0,  1 / 12.0,  1 / 2.0};
    for (size_t term = 0; term < TBX_COUNT(ratios); term++) sum = 1 - sum * (square * ratios[term]);
    return sum;
}

// The sine of x plus some quarter turns.
static double sine(double x, int quarters) {
    if (!isfinite(x)) return NAN;
    if (fabs(x) > TBX_MAX_ANGLE) x = fmod(x, TBX_TURN);
    int64_t count = tbx_round(x / QUARTER_TURN);
    double rest = x - (double)count * QUARTER_TURN - (double)count * QUARTER_TURN_REST;
    uint64_t quadrant = (uint64_t)(count + quarters) % 4;
    double value = quadrant % 2 ? small_cosine(rest) : small_sine(rest);
    return quadrant < 2 ? value : -value;
}

// 1 + power/3 + power²/5 + ..., for a power below 0.04 in size.
static double odd_series(double power) {
    double sum = 0;
    for (int divisor = 25; divisor > 0; divisor -= 2) sum = sum * power + 1.0 / divisor;
    return sum;
}

// For a slope from 0 to 1. Halving the angle twice makes the series short.
static double small_arctangent(double slope) {
    if (slope == 1) return PI / 4;
    for (int halving = 0; halving < 2; halving++) slope /= 1 + sqrt(1 + slope * slope);
    return 4 * slope * odd_series(-slope * slope);
}

static double arctangent(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    double rise = fabs(y), run = fabs(x);
    double angle = rise == 0     ? 0
                   : rise == run ? PI / 4
                   : rise < run  ? small_arctangent(rise / run)
                                 : PI / 2 - small_arctangent(run / rise);
    return copysign(signbit(x) ? PI - angle : angle, y);
}

static double exponential(double x) {
    if (!(fabs(x) < 1000)) return x < 0 ? 0 : x * INFINITY;
    int64_t doublings = tbx_round(x / LN2);
    double rest = x - (double)doublings * LN2 - (double)doublings * LN2_REST, sum = 1;
    for (int term = 14; term > 0; term--) sum = 1 + sum * rest / term;
    return ldexp(sum, (int)doublings);
}

static double logarithm(double x) {
    if (!(x > 0 && x < INFINITY)) return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int doublings;
    double fraction = frexp(x, &doublings);
    if (fraction * fraction < 0.5) {
        fraction *= 2;
        doublings--;
    }
    double ratio = (fraction - 1) / (fraction + 1);
    return doublings * LN2 + (doublings * LN2_REST + 2 * ratio * odd_series(ratio * ratio));
}

// A whole power of the base gives a whole result, so that `math.floor` counts digits and bits rightly.
static double logarithm_to(double x, double base) {
    double power = logarithm(x) / logarithm(base), product = 1;
    if (!(power > 0 && power < 64)) return power;
    int64_t whole = tbx_round(power);
    for (int64_t count = 0; count < whole; count++) product *= base;
    return product == x ? (double)whole : power;
}

#define FUNCTION(name, result)               \
    static int math_##name(lua_State *lua) { \
        double x = luaL_checknumber(lua, 1); \
        tbx_sandbox_charge(lua, CALL_COST);  \
        lua_pushnumber(lua, result);         \
        return 1;                            \
    }

FUNCTION(sin, sine(x, 0))
FUNCTION(cos, sine(x, 1))
FUNCTION(tan, sine(x, 0) / sine(x, 1))
FUNCTION(asin, arctangent(x, sqrt((1 - x) * (1 + x))))
FUNCTION(acos, arctangent(sqrt((1 - x) * (1 + x)), x))
FUNCTION(atan, arctangent(x, luaL_optnumber(lua, 2, 1)))
FUNCTION(exp, exponential(x))
FUNCTION(log, lua_isnoneornil(lua, 2) ? logarithm(x) : logarithm_to(x, luaL_checknumber(lua, 2)))

const luaL_Reg tbx_portable_math[] = {{"sin", math_sin},   {"cos", math_cos},   {"tan", math_tan},
                                      {"asin", math_asin}, {"acos", math_acos}, {"atan", math_atan},
                                      {"exp", math_exp},   {"log", math_log},   {NULL, NULL}};
