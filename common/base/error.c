// Formats an error's text.
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void tbx_error_set(tbx_error *error, const char *format, ...) {
    tbx_error next;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.text, sizeof next.text, format, arguments);
    va_end(arguments);
    *error = next;
}
