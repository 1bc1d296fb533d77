// A player's saved value: a packed map that JSON can hold too. No bytes at all mean an empty one.
#ifndef TBX_WIRE_SAVED_VALUE_H
#define TBX_WIRE_SAVED_VALUE_H

#include "base/error.h"
#include "wire/unpack.h"

enum {
    TBX_MAX_SAVED = 32 << 10, // packed bytes
    TBX_MAX_SAVED_DEPTH = 16, // tables, the outermost included
};

// UTF-8 with no zero byte, which many JSON readers and databases refuse.
bool tbx_is_saved_text(const char *text, size_t size);

// A value from outside must pass this before a player joins with it.
bool tbx_check_saved(tbx_span saved, tbx_error *error);

#endif
