// cmocka, with the headers that it needs first.
#ifndef TBX_TESTS_TEST_H
#define TBX_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// As the first statement of a slow test, leaves it to `./run test all`.
#define skip_in_quick_tier()         \
    do {                             \
        if (in_quick_tier()) skip(); \
    } while (0)

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_near(value, expected, margin) check_near(value, expected, margin, __FILE__, __LINE__)

bool in_quick_tier(void);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_near(double value, double expected, double margin, const char *file, int line);

#endif
