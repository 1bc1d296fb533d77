// Command lines for both programs: the parser, its checks and the help all follow from one table.
// Each flag has an environment variable too, which the command line overrules.
#ifndef TBX_FLAGS_FLAGS_H
#define TBX_FLAGS_FLAGS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { TBX_EXIT_DONE, TBX_EXIT_FAILED, TBX_EXIT_USAGE };

// Exactly one target is set. Its initial value is the default.
typedef struct {
    const char *name, *value_name, *help;
    bool *on;
    const char **text;
    int64_t *whole;
    double *real;
    double lowest, highest;
    const char *variable; // overrides the environment variable's default name
} tbx_flag;

typedef struct {
    const char *name;     // such as "tickbox serve"
    const char *operands; // such as "GAME"
    const char *about;
    int operand_count;
    const tbx_flag *flags;
    size_t flag_count;
    const char *variable_prefix; // by default, the name: TICKBOX_CHECK_ for "tickbox check"
} tbx_command;

// Returns the operands. Returns NULL, with the status to exit with, after printing the help or what is wrong.
char **tbx_parse_flags(const tbx_command *command, int argc, char **argv, int *status);

// Says what is wrong with the command line, and returns TBX_EXIT_USAGE.
TBX_PRINTF(2) int tbx_usage_error(const char *command, const char *format, ...);

#endif
