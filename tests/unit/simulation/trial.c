// The seed and the random values of a property test's current trial.
#include "trial.h"

#include "base/random.h"

#include <stdlib.h>

static int current_seed;
static tbx_random dice;

bool begin_trial(int seed) {
    current_seed = seed;
    dice.state = tbx_hash(0, seed);
    return true;
}

_Noreturn void fail_trial(const char *condition, const char *file, int line) {
    print_error("with the seed %d, this does not hold: %s\n", current_seed, condition);
    _fail(file, line);
    abort();
}

int64_t roll(int64_t low, int64_t high) {
    return tbx_random_between(&dice, low, high);
}

tbx_vec roll_vec(int64_t low, int64_t high) {
    int64_t x = roll(low, high);
    return tbx_xy(x, roll(low, high));
}

int64_t roll_size(int bits) {
    int64_t most = (INT64_C(1) << roll(0, bits)) - 1;
    return roll(0, 7) ? roll(0, most) : most;
}

int64_t roll_signed(int bits) {
    return roll(0, 1) ? roll_size(bits) : -roll_size(bits);
}
