// Inputs that are sessions. Each step is an action, its subject, a length in two bytes, and that many bytes;
// any input reads as some session. A target that links this is also mutated by steps and by msgpack values.
#ifndef TBX_TESTS_STEPS_H
#define TBX_TESTS_STEPS_H

#include "fuzz.h"

typedef struct {
    uint8_t action, subject;
    tbx_span bytes;
} fuzz_step;

// Removes the first step from `rest`. The step's bytes point into `rest`.
bool fuzz_next_step(tbx_span *rest, fuzz_step *step);

// Each step's bytes get their own allocation for the length of the call, so that ASan sees a stray read.
void fuzz_each_step(tbx_span session, void (*take)(void *context, fuzz_step step), void *context);

void fuzz_add_step(tbx_bytes *session, fuzz_step step);

#endif
