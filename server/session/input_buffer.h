// A player's inputs, stored by the tick that they are for. Each tick uses one, so a client gains nothing by
// sending more.
#ifndef TBX_SESSION_INPUT_BUFFER_H
#define TBX_SESSION_INPUT_BUFFER_H

#include "base/memory.h"
#include "wire/inputs.h"

typedef struct {
    int64_t tick;
    tbx_input input;
    uint32_t presses; // buttons that went down since the client's previous input
} tbx_timed_input;

typedef struct {
    TBX_ARRAY(tbx_timed_input) ring; // a second of ticks
    bool started;
    tbx_timed_input newest;                 // of all that have arrived
    tbx_input last;                         // repeated by a tick that has no input
    int64_t repeat_until;                   // the tick at which repeating stops
    uint32_t given_buttons;                 // at the last tick
    uint32_t pending_presses;               // buttons with presses that the match has not seen
    uint8_t pending_count[TBX_MAX_BUTTONS]; // how many presses each has
    int64_t late;                           // ticks with no input, after the first on time
    int64_t due;                            // ticks since then; the metrics reset it
    bool was_on_time;
    int64_t least_lead; // since the last snapshot
} tbx_input_buffer;

void tbx_input_buffer_reset(tbx_input_buffer *buffer, int tick_rate);
void tbx_input_buffer_free(tbx_input_buffer *buffer);

void tbx_input_buffer_prefetch_put(const tbx_input_buffer *buffer);
void tbx_input_buffer_prefetch_take(const tbx_input_buffer *buffer, int64_t tick);

// `next_tick` is the first tick that has yet to run.
void tbx_input_buffer_put(tbx_input_buffer *buffer, const tbx_input_packet *packet, int64_t next_tick);
tbx_input tbx_input_buffer_take(tbx_input_buffer *buffer, int64_t tick);

// How many ticks the newest input is ahead of `tick`. Snapshots carry this, and the client adjusts its clock
// by it. Rare snapshots would miss most of the jitter, so they carry the worst lead since the last call.
int64_t tbx_input_buffer_take_lead(tbx_input_buffer *buffer, int64_t tick, bool at_worst);

#endif
