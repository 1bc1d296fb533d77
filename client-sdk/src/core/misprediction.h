// Compares the own player as it was predicted for a tick with what the server says of that tick.
#ifndef TBX_CORE_MISPREDICTION_H
#define TBX_CORE_MISPREDICTION_H

#include "motion/actor.h"

// What a controller can change besides the body.
typedef struct {
    tbx_fixed height;
    double state[TBX_STATE_NUMBERS];
} tbx_controlled_values;

// `controlled` is NULL for a player with no controller. If they differ, it returns true, and writes into
// `text` the value that is most likely to be the cause, as "state.fuel: predicted 3, server 5".
bool tbx_find_misprediction(const tbx_body *body, const tbx_controlled_values *controlled,
                            const tbx_actor *truth, int tick_rate, char *text, size_t capacity);

#endif
