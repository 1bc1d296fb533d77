// A game's own data, between msgpack and Variants.
#ifndef TBX_GODOT_DATA_H
#define TBX_GODOT_DATA_H

#include "variant.h"

#include <tickbox.h>

enum { MAX_DATA = 256 }; // bytes, from a client

// Whole numbers become ints. Empty data becomes null.
variant variant_of_data(tbx_data data);

// Returns false after reporting why it cannot be sent.
bool variant_data(const variant *value, uint8_t buffer[MAX_DATA], tbx_data *data);

#endif
