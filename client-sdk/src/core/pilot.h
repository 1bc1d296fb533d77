// The player's input, tick by tick, on a clock that runs just far enough ahead of the server's.
#ifndef TBX_CORE_PILOT_H
#define TBX_CORE_PILOT_H

#include "base/memory.h"
#include "core/margin.h"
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
    double guess;          // the offset from the local clock, until the server has said anything of it
    tbx_margin margin;     // and after
    int64_t first, newest; // the ticks that have inputs
    int64_t due;           // `newest`, less one that was made early
    int64_t sent;          // the newest that has been in a packet
    int64_t server_tick;   // of the newest snapshot
    int64_t arrived;       // the newest input that it said had arrived
    int64_t confirmed;     // the newest that a snapshot has shown the effect of
    int64_t on_time_from;  // the first that was made in sync; 0 before
} tbx_pilot;

// For a new stage. What the player holds stays.
void tbx_pilot_reset(tbx_pilot *pilot, int tick_rate);
void tbx_pilot_free(tbx_pilot *pilot);

// Learns from a snapshot's tick and lead.
void tbx_pilot_hear(tbx_pilot *pilot, double now, int64_t tick, int64_t lead, tbx_stats *stats);

// Makes the inputs that are due. `drawn_time` is the tick that the player was looking at. Returns whether
// there is anything new to send.
bool tbx_pilot_advance(tbx_pilot *pilot, double now, double elapsed, double drawn_time);

// Puts in those that have not arrived. Returns whether some that were never sent need another packet.
bool tbx_pilot_fill(tbx_pilot *pilot, tbx_input_packet *packet);

// No input for a tick that has none.
const tbx_input *tbx_pilot_input(const tbx_pilot *pilot, int64_t tick);

static inline bool tbx_pilot_in_sync(const tbx_pilot *pilot) {
    return pilot->margin.count > 0;
}

#endif
