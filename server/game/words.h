// Which known word a misspelling meant.
#ifndef TBX_GAME_WORDS_H
#define TBX_GAME_WORDS_H

#include <stddef.h>

// Start with only `wanted` set, and offer each known word.
typedef struct {
    const char *wanted, *nearest;
    size_t distance;
} tbx_guess;

void tbx_guess_offer(tbx_guess *guess, const char *known);

// The place of the wanted word among `names`; or -1, after offering them all.
int tbx_guess_among(tbx_guess *guess, const char *const *names, size_t count);

#endif
