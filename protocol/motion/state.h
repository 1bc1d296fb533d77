// An entity's `state`: the numbers and booleans that its kind declares. With its angle, they are a
// controller's only memory. An array of doubles holds them, the angle first.
#ifndef TBX_MOTION_STATE_H
#define TBX_MOTION_STATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TBX_MAX_STATE = 32, TBX_MAX_STATE_NAME = 32, TBX_STATE_NUMBERS = 1 + TBX_MAX_STATE };

#define TBX_TURN 6.283185307179586
#define TBX_MAX_ANGLE 1e6

typedef struct {
    size_t count;
    uint32_t booleans; // a bit for each place
    double initial[TBX_MAX_STATE];
    char names[TBX_MAX_STATE][TBX_MAX_STATE_NAME + 1];
} tbx_state_layout;

// A NULL layout declares nothing.
static inline size_t tbx_state_count(const tbx_state_layout *layout) {
    return layout ? layout->count : 0;
}

static inline bool tbx_state_is_boolean(const tbx_state_layout *layout, size_t place) {
    return layout->booleans >> place & 1;
}

static inline void tbx_state_restart(const tbx_state_layout *layout, double *state) {
    for (size_t place = 0; place < tbx_state_count(layout); place++)
        state[1 + place] = layout->initial[place];
}

// Whether an integer can hold it exactly.
static inline bool tbx_is_whole(double value) {
    return value > -0x1p53 && value < 0x1p53 && value == (double)(int64_t)value;
}

#endif
