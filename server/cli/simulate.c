// `tickbox simulate`.
#include "cli/commands.h"
#include "scenario/scenario.h"

#include <stdio.h>

static void print_line(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

int tbx_simulate_command(int argc, char **argv) {
    bool summary = false;
    const tbx_flag flags[] = {{"summary", NULL, "Print only state, hash and event_count", .on = &summary}};
    const tbx_command command = {"tickbox simulate",
                                 "GAME SCRIPT.json",
                                 "Plays a script with no network or clock, and prints the outcome as JSON.\n"
                                 "GAME is a folder, or the name of a bundled game.",
                                 2,
                                 flags,
                                 TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;

    tbx_game game;
    tbx_scenario scenario = {0};
    tbx_bytes outcome = {0};
    tbx_error error;
    bool sound = tbx_open_game(operands[0], &game, &error);
    tbx_print_warnings(&game);
    sound = sound && tbx_scenario_read(operands[1], tbx_scenario_limits_of(&game), &scenario, &error) &&
            tbx_scenario_play(&scenario, &game, &(tbx_play_options){summary, print_line}, &outcome, &error);
    if (sound) fwrite(outcome.items, 1, outcome.count, stdout);
    free(outcome.items);
    tbx_scenario_free(&scenario);
    tbx_game_free(&game);
    return sound ? TBX_EXIT_DONE : tbx_print_error(&error);
}
