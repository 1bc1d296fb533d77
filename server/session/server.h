// The server without its I/O: connections, the matches that they join, and what each is sent. Its owner
// brings the packets, the ticks and the randomness.
#ifndef TBX_SESSION_SERVER_H
#define TBX_SESSION_SERVER_H

#include "game/game.h"
#include "wire/unpack.h"

typedef struct tbx_server tbx_server;
typedef struct tbx_connection tbx_connection;

// One client's transport. None of these may call back into the server.
typedef struct tbx_link tbx_link;
struct tbx_link {
    void (*send)(tbx_link *link, tbx_channel channel, tbx_span message);
    size_t (*backlog)(tbx_link *link); // bytes of control messages not yet delivered
    void (*close)(tbx_link *link);     // deliver what is queued, then hang up: the connection is gone
};

typedef struct {
    int64_t bots; // in each match, while no person needs the seat
    int64_t max_matches;
    int64_t first_tick;                                      // of each match
    void (*random)(void *context, void *bytes, size_t size); // unguessable
    void (*log)(void *context, const char *text);
    void *context;
    int64_t max_clients; // players and spectators, over all matches; 0 for any number
} tbx_server_options;

// The server takes what `game` holds, here and on a reload that succeeds.
tbx_server *tbx_server_new(tbx_game *game, const tbx_server_options *options);

// New matches get this version at once, and running ones at their next round.
bool tbx_server_reload(tbx_server *server, tbx_game *game, tbx_error *error);

// Tells every client, and closes its link.
void tbx_server_free(tbx_server *server);

tbx_connection *tbx_server_accept(tbx_server *server, tbx_link *link);
void tbx_server_receive(tbx_server *server, tbx_connection *connection, tbx_span message);

// The link has gone, and its connection goes too. Unless the client meant it, its player may still resume.
void tbx_server_hang_up(tbx_server *server, tbx_connection *connection, bool deliberate);

// Runs one tick of every match, and sends the snapshots.
void tbx_server_tick(tbx_server *server);

#endif
