// A player's inputs, held by the tick that they are for. A tick takes one, so sending more gains nothing.
#ifndef TBX_SESSION_INPUT_BUFFER_H
#define TBX_SESSION_INPUT_BUFFER_H

#include "base/memory.h"
#include "wire/inputs.h"

typedef struct {
    int64_t tick;
    tbx_input input;
    uint32_t presses; // buttons that were up in the client's input before
} tbx_timed_input;

typedef struct {
    TBX_ARRAY(tbx_timed_input) ring; // a second of ticks
    bool started;
    tbx_timed_input newest; // of all that have arrived
    tbx_input last;         // what a tick with no input repeats,
    int64_t repeat_until;   // until this one
    uint32_t given_buttons; // at the last tick
    uint32_t owed;          // buttons that the client has pressed more often than the match has seen,
    uint8_t owed_count[TBX_MAX_BUTTONS]; // and by how many
    int64_t late;                        // ticks that had no input, since the first that had
    int64_t due;                         // ticks since that one, until its reader resets it
    bool was_on_time;
} tbx_input_buffer;

void tbx_input_buffer_reset(tbx_input_buffer *buffer, int tick_rate);
void tbx_input_buffer_free(tbx_input_buffer *buffer);

void tbx_input_buffer_prefetch(const tbx_input_buffer *buffer); // the places of the next put and take

// `next_tick` is the first that has yet to run.
void tbx_input_buffer_put(tbx_input_buffer *buffer, const tbx_input_packet *packet, int64_t next_tick);
tbx_input tbx_input_buffer_take(tbx_input_buffer *buffer, int64_t tick);

// For the snapshot of `tick`: what the client sets its clock by.
int64_t tbx_input_buffer_lead(const tbx_input_buffer *buffer, int64_t tick);

#endif
