// What is wrong with a run even if no threshold says so. A warning never changes the exit status.
#ifndef TBX_LOAD_WARNINGS_H
#define TBX_LOAD_WARNINGS_H

#include "load/runner.h"

enum { TBX_MAX_LOAD_WARNINGS = 5 };

typedef struct {
    const char *code;
    char text[160]; // a sentence, with nothing in it from the user or the server
} tbx_load_warning;

typedef struct {
    tbx_load_warning items[TBX_MAX_LOAD_WARNINGS + 1]; // ends in one with no code
    size_t count;
} tbx_load_warnings;

tbx_load_warnings tbx_warnings_of(const tbx_plan *plan, const tbx_load_result *run);

#endif
