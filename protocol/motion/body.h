// All that a movement step remembers about an entity, and the input that drives it.
#ifndef TBX_MOTION_BODY_H
#define TBX_MOTION_BODY_H

#include "motion/fixed.h"

// The step knows these two. A game's own buttons take the bits after them.
enum { TBX_BUTTON_JUMP = 1, TBX_BUTTON_DASH = 2, TBX_MAX_BUTTONS = 32 };

typedef struct {
    int16_t move_x, move_y, aim_x, aim_y; // out of TBX_ONE; the step caps their length
    uint32_t buttons;
    uint16_t view_lag; // ticks from the world that the player was looking at to this input's tick
} tbx_input;

typedef struct {
    tbx_vec at; // the top-left corner
    tbx_vec velocity;
    tbx_vec carrier_velocity; // lent by a carrier, for the next step
    tbx_vec push;             // what is left of impulses, on the axes where input sets the velocity
    tbx_vec heading;          // the last direction moved in, out of TBX_ONE; kept only for a dash or facing
    int64_t push_ticks, coyote_ticks, jump_buffer_ticks, dash_ticks, dash_wait_ticks;
    int64_t air_jumps_used;
    int64_t held; // the step's buttons, to tell a new press
    bool grounded;
    bool jumping; // rising from a jump that a release may cut
} tbx_body;

#endif
