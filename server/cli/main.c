// `tickbox`: picks a subcommand.
#include "cli/commands.h"
#include "cli/library_versions.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *about;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"serve", "Host matches of a game", tbx_serve_command},
    {"new", "Write a working game to start from", tbx_new_command},
    {"check", "Validate a game or a map, and summarise or draw it", tbx_check_command},
    {"simulate", "Play a script with no network or clock, and print the outcome", tbx_simulate_command},
    {"token", "Mint a token that admits a player", tbx_token_command},
    {"keygen", "Make a lasting key for a server, which clients can pin", tbx_keygen_command},
    {"replay", "Summarise a recorded round, or verify it", tbx_replay_command},
};

static void print_help(FILE *out) {
    fputs("Usage: tickbox COMMAND [options]\n\nAn authoritative server for 2D multiplayer "
          "games.\n\nCommands:\n",
          out);
    for (size_t index = 0; index < TBX_COUNT(commands); index++)
        fprintf(out, "  %-10s%s\n", commands[index].name, commands[index].about);
    fputs("\nEach has --help. 'tickbox --version' prints the version.\n", out);
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return TBX_EXIT_USAGE;
    }
    for (size_t index = 0; index < TBX_COUNT(commands); index++)
        if (strcmp(argv[1], commands[index].name) == 0) return commands[index].run(argc - 1, argv + 1);
    if (strcmp(argv[1], "--version") == 0)
        printf("tickbox %s, protocol %d\n", TBX_VERSION, TBX_PROTOCOL_VERSION);
    else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        print_help(stdout);
    else
        return tbx_usage_error("tickbox", "unknown command \"%s\"", argv[1]);
    return TBX_EXIT_DONE;
}

int main(int argc, char **argv) {
    tbx_error error;
    if (!tbx_check_library_versions(&error)) {
        fprintf(stderr, "tickbox: %s\n", error.text);
        return TBX_EXIT_FAILED;
    }
    int status = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fputs("tickbox: could not write the output\n", stderr);
    return TBX_EXIT_FAILED;
}
