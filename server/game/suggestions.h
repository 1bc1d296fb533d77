// "Did you mean" suggestions for misspelt names.
#ifndef TBX_GAME_SUGGESTIONS_H
#define TBX_GAME_SUGGESTIONS_H

#include <stddef.h>

// Start with only `wanted` set, then pass each known word to tbx_suggestion_consider.
typedef struct {
    const char *wanted, *nearest;
    size_t distance;
} tbx_suggestion;

void tbx_suggestion_consider(tbx_suggestion *suggestion, const char *known);

// Returns the index of the wanted word in `names`. If it is absent, considers every name and returns -1.
int tbx_find_or_suggest(tbx_suggestion *suggestion, const char *const *names, size_t count);

#endif
