// `tickbox serve`.
#include "cli/commands.h"
#include "host/host.h"
#include "host/http.h"
#include "host/udp.h"

enum { NOT_GIVEN = -1 };

int tbx_serve_command(int argc, char **argv) {
    tbx_host_options options = {.host = "127.0.0.1",
                                .port = TBX_DEFAULT_PORT,
                                .http_port = NOT_GIVEN,
                                .max_clients = 2048,
                                .max_matches = 1024};
    int64_t threads = 1;
    const tbx_flag flags[] = {
        {"host", "ADDRESS", "Listen here; 0.0.0.0 is every network", .text = &options.host},
        {"port", "N", "UDP port; 0 takes any free one", .whole = &options.port, .highest = 65535},
        {"http-port", "N",
         "TCP port for browsers; 0 takes any free one (default 7780, or any if that is in use)",
         .whole = &options.http_port, .highest = 65535},
        {"bots", "N", "Bots in each match, while no person needs the seat", .whole = &options.bots,
         .highest = TBX_MAX_PLAYERS},
        {"watch", NULL, "Reload the game for the next round when one of its files is saved",
         .on = &options.watch},
        {"max-clients", "N", "Players and spectators at once", .whole = &options.max_clients, .lowest = 1,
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
    options.http_port_may_move = options.http_port == NOT_GIVEN;
    if (options.http_port_may_move) options.http_port = TBX_DEFAULT_HTTP_PORT;
    char *share = tbx_share_folder();
    options.share = share;

    tbx_game game;
    tbx_error error;
    bool sound = tbx_open_game(operands[0], &game, &error);
    tbx_print_warnings(&game);
    sound = sound && tbx_host_run(&game, &options, &error);
    tbx_game_free(&game);
    free(share);
    return sound ? TBX_EXIT_DONE : tbx_print_error(&error);
}
