// One worker's part of the server, without its I/O: connections, the matches that they join, and what each
// is sent. Its owner brings the packets and the ticks, from one thread at a time.
#ifndef TBX_SESSION_SERVER_H
#define TBX_SESSION_SERVER_H

#include "hub/hub.h"
#include "replication/link.h"

typedef struct tbx_server tbx_server;
typedef struct tbx_connection tbx_connection;

tbx_server *tbx_server_new(tbx_hub *hub, size_t worker);

// Tells every client, and closes its link.
void tbx_server_free(tbx_server *server);

// Gives NULL after refusing the client, and closing its link.
tbx_connection *tbx_server_accept(tbx_server *server, tbx_link *link);
void tbx_server_receive(tbx_server *server, tbx_connection *connection, tbx_span message);

// Only for speed: fetches what messages from these will touch, so that their cache misses overlap.
void tbx_server_prefetch(const tbx_connection *const *connections, size_t count);

// The link has gone, and its connection goes too. Unless the client meant it, its player may still resume.
void tbx_server_hang_up(tbx_server *server, tbx_connection *connection, bool deliberate);

// Whether a disconnect that came with this number is the client's own, and not forged on the way.
bool tbx_server_is_farewell(const tbx_connection *connection, uint32_t said);

// Runs one tick of every match, and sends the snapshots.
void tbx_server_tick(tbx_server *server);

// What it has done since the last call.
typedef struct {
    int64_t messages;           // from clients who were in their rights
    int64_t played, playing_ns; // ticks of matches in play, and the time that simulating them took
    int64_t admitting_ns;       // on handshakes and joins
} tbx_server_activity;

tbx_server_activity tbx_server_take_activity(tbx_server *server);

#endif
