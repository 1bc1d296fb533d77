// All that a movement step remembers about an entity, and the input that drives it.
#ifndef TBX_MOTION_BODY_H
#define TBX_MOTION_BODY_H

#include "motion/fixed.h"

#include <string.h>

// The step knows these two. A game's own buttons take the bits after them.
enum { TBX_BUTTON_JUMP = 1, TBX_BUTTON_DASH = 2, TBX_MAX_BUTTONS = 32 };

typedef struct {
    int16_t move_x, move_y, aim_x, aim_y; // out of TBX_ONE; the step caps their length
    uint32_t buttons;
    uint16_t view_lag; // ticks from the world that the player was looking at to this input's tick
} tbx_input;

// The state that a step keeps from tick to tick. The wire, the state hash and prediction all follow from this
// list. A row's place is its place on the wire, so new rows go at the end; and each is zero while unused.
// clang-format off
#define TBX_BODY(ROW)                                                                                      \
    ROW(tbx_vec, velocity)                                                                                 \
    ROW(int64_t, held)              /* the step's buttons that are down, to detect a new press */          \
    ROW(tbx_vec, carrier_velocity)  /* added to the next step's motion */                                  \
    ROW(int64_t, coyote_ticks)                                                                             \
    ROW(int64_t, jumping)           /* rising from a jump that releasing the button would cut short */     \
    ROW(int64_t, jump_buffer_ticks)                                                                        \
    ROW(int64_t, air_jumps_used)                                                                           \
    ROW(tbx_vec, heading)           /* the last direction moved in, out of TBX_ONE; for a dash or facing */\
    ROW(int64_t, dash_wait_ticks)                                                                          \
    ROW(int64_t, dash_ticks)                                                                               \
    ROW(int64_t, push_ticks)                                                                               \
    ROW(tbx_vec, push)              /* what is left of impulses, on the axes that input controls */       \
    ROW(int64_t, rest_ticks)        /* for how long a body has been at rest; TBX_ASLEEP once it sleeps */  \
    ROW(tbx_vec, rest_drift)        /* how far it has crept in that time */
// clang-format on

#define TBX_BODY_MEMBER(type, name) type name;
enum { TBX_BODY_NUMBERS = sizeof(struct {TBX_BODY(TBX_BODY_MEMBER)}) / sizeof(int64_t) };

// `at` and `grounded` are apart from the list because every client gets them, to draw with.
typedef struct {
    tbx_vec at; // the top-left corner
    union {
        struct {
            TBX_BODY(TBX_BODY_MEMBER)
        };
        int64_t numbers[TBX_BODY_NUMBERS];
    };
    bool grounded;

    // These last for one step, so they are neither sent nor compared.
    bool steered; // its velocity was set ahead of the step, for its controller
    bool jumped;  // the owner clears it
} tbx_body;

static inline bool tbx_same_body(const tbx_body *a, const tbx_body *b) {
    return tbx_same(a->at, b->at) && a->grounded == b->grounded &&
           memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0;
}

#endif
