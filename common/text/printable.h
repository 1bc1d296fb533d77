// Checking and cleaning untrusted text before it is shown.
#ifndef TBX_TEXT_PRINTABLE_H
#define TBX_TEXT_PRINTABLE_H

#include <stdbool.h>
#include <stddef.h>

bool tbx_is_utf8(const char *text, size_t size);

// UTF-8 with no control characters, so that it cannot forge a log line or drive a terminal.
bool tbx_is_printable(const char *text, size_t size);

// Cleans text in place: a tab becomes a space, and any other offending byte a question mark.
void tbx_make_printable(char *text);

#endif
