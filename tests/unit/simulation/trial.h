// Seeded trials of a property. A failure prints the seed of its trial.
#ifndef TBX_TESTS_TRIAL_H
#define TBX_TESTS_TRIAL_H

#include "motion/fixed.h"
#include "support/test.h"

#define FOR_EACH_SEED(count) for (int seed = 1; seed <= (count) && begin_trial(seed); seed++)
#define HOLDS(condition) ((condition) ? (void)0 : fail_trial(#condition, __FILE__, __LINE__))

bool begin_trial(int seed);
_Noreturn void fail_trial(const char *condition, const char *file, int line);

int64_t roll(int64_t low, int64_t high); // both included
tbx_vec roll_vec(int64_t low, int64_t high);

// Of up to `bits` bits, and as likely to be short as long.
int64_t roll_size(int bits);
int64_t roll_signed(int bits);

#endif
