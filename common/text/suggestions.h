// "Did you mean" suggestions for misspelt names.
#ifndef TBX_GAME_SUGGESTIONS_H
#define TBX_GAME_SUGGESTIONS_H

#include <stddef.h>

enum { TBX_FEW_CHOICES = 8 };

// Start with only `wanted` set, then pass each known word to tbx_suggestion_consider.
typedef struct {
    const char *wanted;
    const char *nearest; // NULL unless a known word is near
    size_t distance, count;
    const char *choices[TBX_FEW_CHOICES]; // the first of the `count` known words
} tbx_suggestion;

void tbx_suggestion_consider(tbx_suggestion *suggestion, const char *known);

// Returns the index of the wanted word in `names`. If it is absent, considers every name and returns -1.
int tbx_find_or_suggest(tbx_suggestion *suggestion, const char *const *names, size_t count);

typedef struct {
    char text[256];
} tbx_hint;

// The end of a message about an unknown word: the nearest known one, or else the choices if they are few, or
// else nothing.
tbx_hint tbx_suggestion_hint(const tbx_suggestion *suggestion);

#endif
