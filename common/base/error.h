// An error message, as a sentence for the user.
#ifndef TBX_BASE_ERROR_H
#define TBX_BASE_ERROR_H

#include <stdbool.h>

#if defined(__GNUC__)
#define TBX_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define TBX_PRINTF(format_at)
#endif

typedef struct {
    char text[2048]; // room for a Lua traceback
} tbx_error;

// Sets the text. The arguments may include the error's own text, to add context.
TBX_PRINTF(2) void tbx_error_set(tbx_error *error, const char *format, ...);

// For `return TBX_FAIL(error, ...)`.
#define TBX_FAIL(...) (tbx_error_set(__VA_ARGS__), false)

#endif
