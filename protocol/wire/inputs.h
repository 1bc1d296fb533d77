// The packet that a client sends every tick: what it has received, and its unacknowledged inputs.
#ifndef TBX_WIRE_INPUTS_H
#define TBX_WIRE_INPUTS_H

#include "motion/body.h"
#include "wire/pack.h"
#include "wire/unpack.h"

enum { TBX_INPUT_WINDOW = 32 };

// Ticks and sequence numbers are shortened.
typedef struct {
    int64_t epoch;      // of the setup that the client has
    int64_t ack;        // the newest snapshot packet decoded
    uint32_t ack_bits;  // bit n: packet `ack` - n was decoded
    int64_t next_event; // the first that the client lacks
    int64_t first_tick;
    size_t count;
    tbx_input inputs[TBX_INPUT_WINDOW]; // for consecutive ticks
} tbx_input_packet;

void tbx_write_inputs(tbx_writer *writer, const tbx_input_packet *packet);
bool tbx_read_inputs(tbx_span bytes, tbx_input_packet *packet);

#endif
