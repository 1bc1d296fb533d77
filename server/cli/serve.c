// `tickbox serve`.
#include "cli/commands.h"
#include "host/host.h"
#include "host/udp.h"

int tbx_serve_command(int argc, char **argv) {
    tbx_host_options options = {
        .host = "127.0.0.1", .port = TBX_DEFAULT_PORT, .max_clients = 2048, .max_matches = 1024};
    int64_t threads = 1;
    const tbx_flag flags[] = {
        {"host", "ADDRESS", "Listen here; 0.0.0.0 is every network", .text = &options.host},
        {"port", "N", "UDP port; 0 takes any free one", .whole = &options.port, .highest = 65535},
        {"bots", "N", "Bots in each match, while no person needs the seat", .whole = &options.bots,
         .highest = TBX_MAX_PLAYERS},
        {"watch", NULL, "Reload the game for the next round when one of its files is saved",
         .on = &options.watch},
        {"max-clients", "N", "Connections at once", .whole = &options.max_clients, .lowest = 1,
         .highest = TBX_MAX_PEERS},
        {"max-matches", "N", "Matches at once", .whole = &options.max_matches, .lowest = 1, .highest = 65536},
        {"threads", "N", "Threads that run matches; 1 is the only choice", .whole = &threads, .lowest = 1,
         .highest = 1},
    };
    const tbx_command command = {"tickbox serve",
                                 "GAME",
                                 "Hosts matches. Joining players fill them, and new ones open as needed.\n"
                                 "GAME is a folder, or the name of a bundled game.",
                                 1,
                                 flags,
                                 TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;

    tbx_game game;
    tbx_error error;
    bool sound = tbx_open_game(operands[0], &game, &error);
    tbx_print_warnings(&game);
    sound = sound && tbx_host_run(&game, &options, &error);
    tbx_game_free(&game);
    return sound ? TBX_EXIT_DONE : tbx_print_error(&error);
}
