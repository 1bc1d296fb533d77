// Hosting a game: the event loop that gives the server its packets and its ticks.
#ifndef TBX_HOST_HOST_H
#define TBX_HOST_HOST_H

#include "game/game.h"

typedef struct {
    const char *host;
    const char *share; // the folder with the page and the web SDK
    int64_t port, http_port, bots, max_clients, max_matches;
    bool http_port_may_move; // to a free one, if it is in use
    bool watch;
} tbx_host_options;

// Takes what `game` holds, and runs until SIGINT or SIGTERM. Returns false if it could not start.
bool tbx_host_run(tbx_game *game, const tbx_host_options *options, tbx_error *error);

#endif
