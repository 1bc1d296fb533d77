#include "flags/flags.h"

#include <assert.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_FLAGS = 48, FIRST_CODE = 256 };

int tbx_usage_error(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", command);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nSee '%s --help'.\n", command);
    va_end(arguments);
    return TBX_EXIT_USAGE;
}

static void print_help(const tbx_command *command) {
    printf("Usage: %s %s [options]\n\n%s\n\nOptions:\n", command->name, command->operands, command->about);
    for (const tbx_flag *flag = command->flags; flag < command->flags + command->flag_count; flag++) {
        char left[64];
        snprintf(left, sizeof left, "--%s %s", flag->name, flag->value_name ? flag->value_name : "");
        printf("  %-22s%s", left, flag->help);
        if (flag->text && *flag->text) printf(" (default %s)", *flag->text);
        if (flag->whole && *flag->whole > 0) printf(" (default %lld)", (long long)*flag->whole);
        if (flag->real && *flag->real > 0) printf(" (default %g)", *flag->real);
        putchar('\n');
    }
    printf("  %-22s%s\n", "--help", "Show this");
}

static bool set_flag(const tbx_flag *flag, const char *value) {
    if (flag->on) *flag->on = true;
    if (flag->text) *flag->text = value;
    if (flag->on || flag->text) return true;
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !(number >= flag->lowest && number <= flag->highest)) return false;
    if (flag->real) *flag->real = number;
    if (flag->whole) *flag->whole = (int64_t)number;
    return !flag->whole || (double)*flag->whole == number;
}

// Returns the status to exit with, or -1 to go on.
static int take_flag(const tbx_command *command, int code, const char *word) {
    if (code == 'h') {
        print_help(command);
        return TBX_EXIT_DONE;
    }
    if (code == ':') return tbx_usage_error(command->name, "%s needs a value", word);
    if (code < FIRST_CODE) return tbx_usage_error(command->name, "unknown option %s", word);
    const tbx_flag *flag = &command->flags[code - FIRST_CODE];
    if (set_flag(flag, optarg)) return -1;
    return tbx_usage_error(command->name, "--%s: expected a %snumber from %.16g to %.16g, found \"%s\"",
                           flag->name, flag->whole ? "whole " : "", flag->lowest, flag->highest, optarg);
}

char **tbx_parse_flags(const tbx_command *command, int argc, char **argv, int *status) {
    assert(command->flag_count <= MAX_FLAGS);
    struct option options[MAX_FLAGS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t index = 0; index < command->flag_count; index++) {
        const tbx_flag *flag = &command->flags[index];
        options[index + 1] = (struct option){flag->name, flag->on ? no_argument : required_argument, NULL,
                                             FIRST_CODE + (int)index};
    }
    for (int code; (code = getopt_long(argc, argv, ":h", options, NULL)) != -1;)
        if ((*status = take_flag(command, code, argv[optind - 1])) >= 0) return NULL;
    if (argc - optind == command->operand_count) return argv + optind;
    *status = tbx_usage_error(command->name, "expected %s", command->operands);
    return NULL;
}
