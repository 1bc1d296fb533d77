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
    double guess;                    // the offset from the local clock, until the server reports a lead
    tbx_jitter_estimator jitter;     // the offset after that
    int64_t first, newest;           // the ticks that have inputs
    int64_t due;                     // `newest`, less one that was made early
    int64_t sent;                    // the newest that has been in a packet
    int64_t server_tick;             // of the newest snapshot
    int64_t arrived;                 // the newest input that the server has received
    int64_t confirmed;               // the newest that a snapshot has shown the effect of
    int64_t on_time_from;            // the first input made with the clock in sync; 0 until then
} tbx_input_clock;

// Resets the clock for a new level. The held input is kept.
void tbx_input_clock_reset(tbx_input_clock *input_clock, int tick_rate);
void tbx_input_clock_free(tbx_input_clock *input_clock);

// Learns from a snapshot's tick and lead.
void tbx_input_clock_on_snapshot(tbx_input_clock *input_clock, double now, int64_t tick, int64_t lead,
                                 tbx_stats *stats);

// Makes the inputs that are due. `drawn_time` is the tick that the player was looking at. Returns whether
// there is anything new to send.
bool tbx_input_clock_advance(tbx_input_clock *input_clock, double now, double elapsed, double drawn_time);

// Adds the inputs that the server has not received. Returns whether unsent inputs remain for another packet.
bool tbx_input_clock_fill(tbx_input_clock *input_clock, tbx_input_packet *packet);

// Returns an empty input for a tick that has none.
const tbx_input *tbx_input_clock_input(const tbx_input_clock *input_clock, int64_t tick);

static inline bool tbx_input_clock_in_sync(const tbx_input_clock *input_clock) {
    return input_clock->jitter.count > 0;
}

#endif
