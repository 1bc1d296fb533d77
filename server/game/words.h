// Names that users write: whether one is fit to show, and which known one a misspelling meant.
#ifndef TBX_GAME_WORDS_H
#define TBX_GAME_WORDS_H

#include <stdbool.h>
#include <stddef.h>

bool tbx_is_utf8(const char *text, size_t size);

// UTF-8 with no control characters, so that it cannot forge a log line or drive a terminal.
bool tbx_is_printable(const char *text, size_t size);

// Makes it so in place: a tab becomes a space, and any other offending byte a question mark.
void tbx_make_printable(char *text);

// Start with only `wanted` set, and offer each known word.
typedef struct {
    const char *wanted, *nearest;
    size_t distance;
} tbx_guess;

void tbx_guess_offer(tbx_guess *guess, const char *known);

// The place of the wanted word among `names`; or -1, after offering them all.
int tbx_guess_among(tbx_guess *guess, const char *const *names, size_t count);

#endif
