// Compares texts whatever their letters' case, in any alphabet.
#ifndef TBX_HOST_ADMIN_ANY_CASE_H
#define TBX_HOST_ADMIN_ANY_CASE_H

#include <stdbool.h>

// Looks at the first 255 characters of each.
bool tbx_contains_in_any_case(const char *text, const char *part);

#endif
