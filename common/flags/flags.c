// Parses a command line and its environment variables from a table of flags, and prints the help.
#include "flags/flags.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_FLAGS = 64, MAX_VARIABLE = 96, FIRST_CODE = 256 };

int tbx_usage_error(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", command);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nSee '%s --help'.\n", command);
    va_end(arguments);
    return TBX_EXIT_USAGE;
}

static const char *variable_of(const tbx_command *command, const tbx_flag *flag, char name[MAX_VARIABLE]) {
    if (flag->variable) return flag->variable;
    snprintf(name, MAX_VARIABLE, "%s_%s", command->variable_prefix ? command->variable_prefix : command->name,
             flag->name);
    for (char *at = name; *at; at++) *at = (char)(isalnum(*at) ? toupper(*at) : '_');
    return name;
}

static void print_help(const tbx_command *command) {
    printf("Usage: %s %s [options]\n\n%s\n\nOptions:\n", command->name, command->operands, command->about);
    for (const tbx_flag *flag = command->flags; flag < command->flags + command->flag_count; flag++) {
        char left[64];
        snprintf(left, sizeof left, "--%s %s", flag->name, flag->value_name ? flag->value_name : "");
        printf(strlen(left) < 22 ? "  %-22s" : "  %s\n                        ", left);
        fputs(flag->help, stdout);
        if (flag->text && *flag->text) printf(" (default %s)", *flag->text);
        if (flag->whole && *flag->whole > 0) printf(" (default %lld)", (long long)*flag->whole);
        if (flag->real && *flag->real > 0) printf(" (default %g)", *flag->real);
        putchar('\n');
    }
    printf("  %-22s%s\n", "--help", "Show this");
    char name[MAX_VARIABLE];
    if (command->flag_count)
        printf("\nEach can also be set in the environment: --%s is %s.\n", command->flags->name,
               variable_of(command, command->flags, name));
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

static int refuse_number(const tbx_command *command, const tbx_flag *flag, const char *variable,
                         const char *value) {
    return tbx_usage_error(command->name, "%s%s: expected a %snumber from %.16g to %.16g, found \"%s\"",
                           variable ? "" : "--", variable ? variable : flag->name,
                           flag->whole ? "whole " : "", flag->lowest, flag->highest, value);
}

// These return the exit status, or -1 to continue. An empty variable counts as unset.
static int take_variable(const tbx_command *command, const tbx_flag *flag) {
    static const char *const switches[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    char name[MAX_VARIABLE];
    const char *variable = variable_of(command, flag, name), *value = getenv(variable);
    if (!value || !*value) return -1;
    if (!flag->on) return set_flag(flag, value) ? -1 : refuse_number(command, flag, variable, value);
    for (size_t index = 0; index < sizeof switches / sizeof *switches; index++) {
        if (strcasecmp(value, switches[index]) != 0) continue;
        *flag->on = index % 2;
        return -1;
    }
    return tbx_usage_error(command->name, "%s: expected true or false, found \"%s\"", variable, value);
}

static int take_flag(const tbx_command *command, int code, const char *word) {
    if (code == 'h') {
        print_help(command);
        return TBX_EXIT_DONE;
    }
    if (code == ':') return tbx_usage_error(command->name, "%s needs a value", word);
    if (code < FIRST_CODE) return tbx_usage_error(command->name, "unknown option %s", word);
    const tbx_flag *flag = &command->flags[code - FIRST_CODE];
    return set_flag(flag, optarg) ? -1 : refuse_number(command, flag, NULL, optarg);
}

char **tbx_parse_flags(const tbx_command *command, int argc, char **argv, int *status) {
    assert(command->flag_count <= MAX_FLAGS);
    struct option options[MAX_FLAGS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t index = 0; index < command->flag_count; index++) {
        const tbx_flag *flag = &command->flags[index];
        options[index + 1] = (struct option){flag->name, flag->on ? no_argument : required_argument, NULL,
                                             FIRST_CODE + (int)index};
    }
    bool given[MAX_FLAGS] = {0};
    for (int code; (code = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if ((*status = take_flag(command, code, argv[optind - 1])) >= 0) return NULL;
        given[code - FIRST_CODE] = true;
    }
    for (size_t index = 0; index < command->flag_count; index++)
        if (!given[index] && (*status = take_variable(command, &command->flags[index])) >= 0) return NULL;
    if (argc - optind == command->operand_count) return argv + optind;
    *status = tbx_usage_error(command->name, "expected %s", command->operands);
    return NULL;
}
