// The assertions that cmocka lacks.
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

bool in_quick_tier(void) {
    return getenv("TICKBOX_QUICK_TIER") != NULL;
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part)) return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

void check_near(double value, double expected, double margin, const char *file, int line) {
    if (value >= expected - margin && value <= expected + margin) return;
    print_error("%.6f is not within %g of %.6f\n", value, margin, expected);
    _fail(file, line);
}
