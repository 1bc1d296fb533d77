// A kind's `state` declaration, and an entity's angle and state, on the wire.
#ifndef TBX_WIRE_STATE_H
#define TBX_WIRE_STATE_H

#include "motion/state.h"
#include "wire/pack.h"
#include "wire/unpack.h"

// Writes a map of names to values. `values` has one for each place. With no `numbers`, it has only the
// booleans.
void tbx_write_state_map(tbx_writer *writer, const tbx_state_layout *layout, const double *values,
                         bool numbers);

// Reads such a map as a declaration.
bool tbx_read_state_layout(tbx_span packed, tbx_state_layout *layout);

// Writes [angle, value, ...] without its trailing zeros, or nothing if all are zero. `rounded` ones take 5
// bytes at most, and not 9.
void tbx_write_state(tbx_writer *writer, const double *state, size_t count, bool rounded);

// Fills TBX_STATE_NUMBERS numbers. Fails on one that is not finite.
bool tbx_read_state(tbx_span packed, double *state);

#endif
