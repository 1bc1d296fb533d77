// What the fuzz targets share: their entry points, checks and seeds.
#ifndef TBX_TESTS_FUZZ_H
#define TBX_TESTS_FUZZ_H

#include "base/memory.h"
#include "base/random.h"
#include "game/game.h"
#include "wire/control.h"

// Each target defines these. The first runs once, and may save seeds.
void fuzz_set_up(void);
void fuzz_one(tbx_span input);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *what, const char *file, int line);

// Saves to the folder that TICKBOX_FUZZ_SEEDS names, if any. Empties `seed`.
void fuzz_save_seed(tbx_bytes *seed);

tbx_game fuzz_load_game(const char *folder);
void fuzz_fill(tbx_random *random, void *bytes, size_t size);
bool fuzz_same(tbx_span a, tbx_span b);

static inline tbx_span fuzz_span(const tbx_bytes *bytes) {
    return (tbx_span){bytes->items, bytes->count};
}

#endif
