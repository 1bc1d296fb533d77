// The player's input, tick by tick, on a clock that runs just far enough ahead of the server's.
#ifndef TBX_CORE_INPUT_CLOCK_H
#define TBX_CORE_INPUT_CLOCK_H

#include "base/memory.h"
#include "core/jitter_estimator.h"
#include "tickbox.h"
#include "wire/inputs.h"

typedef struct {
    tbx_input input;
    double sent_at;
} tbx_logged_input;

typedef struct {
    tbx_input held;   // as the game last set it
    uint32_t presses; // not yet in any tick's input

    int tick_rate;
    TBX_ARRAY(tbx_logged_input) log; // a ring of the last two seconds
    bool running;                    // a snapshot has come
    double time;                     // in ticks: each input is due as this reaches its tick
    double guess;                // the offset from the local clock, until the server has said anything of it
    tbx_jitter_estimator jitter; // and after
    int64_t first, newest;       // the ticks that have inputs
    int64_t due;                 // `newest`, less one that was made early
    int64_t sent;                // the newest that has been in a packet
    int64_t server_tick;         // of the newest snapshot
    int64_t arrived;             // the newest input that it said had arrived
    int64_t confirmed;           // the newest that a snapshot has shown the effect of
    int64_t on_time_from;        // the first that was made in sync; 0 before
} tbx_input_clock;

// For a new stage. What the player holds stays.
void tbx_input_clock_reset(tbx_input_clock *input_clock, int tick_rate);
void tbx_input_clock_free(tbx_input_clock *input_clock);

// Learns from a snapshot's tick and lead.
void tbx_input_clock_on_snapshot(tbx_input_clock *input_clock, double now, int64_t tick, int64_t lead,
                                 tbx_stats *stats);

// Makes the inputs that are due. `drawn_time` is the tick that the player was looking at. Returns whether
// there is anything new to send.
bool tbx_input_clock_advance(tbx_input_clock *input_clock, double now, double elapsed, double drawn_time);

// Puts in those that have not arrived. Returns whether some that were never sent need another packet.
bool tbx_input_clock_fill(tbx_input_clock *input_clock, tbx_input_packet *packet);

// No input for a tick that has none.
const tbx_input *tbx_input_clock_input(const tbx_input_clock *input_clock, int64_t tick);

static inline bool tbx_input_clock_in_sync(const tbx_input_clock *input_clock) {
    return input_clock->jitter.count > 0;
}

#endif
