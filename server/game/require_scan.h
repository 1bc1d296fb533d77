// Finds the uses of `require` in Lua source without running it, so that no match has to read a file.
#ifndef TBX_GAME_REQUIRE_SCAN_H
#define TBX_GAME_REQUIRE_SCAN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name; // points into the source
    size_t size;
    bool is_prefix; // the rest of the name is computed
} tbx_required;

// `source` ends with a NUL. Returns where to go on from, or NULL if there are no more.
const char *tbx_next_require(const char *source, const char *end, tbx_required *found);

#endif
