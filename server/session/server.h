// One worker's part of the server, without its I/O: connections, the matches that they join, and what each
// client is sent. The owner supplies the packets and the ticks, from one thread at a time.
#ifndef TBX_SESSION_SERVER_H
#define TBX_SESSION_SERVER_H

#include "checkpoint/keeper.h"
#include "replication/link.h"

typedef struct tbx_server tbx_server;
typedef struct tbx_connection tbx_connection;

tbx_server *tbx_server_new(tbx_hub *hub, size_t worker);

// Sends every client a `bye`, and closes its link.
void tbx_server_free(tbx_server *server);

// Before a restart: checkpoints every match, and tells its clients to come back. Then free the server.
void tbx_server_suspend(tbx_server *server);

// Goes on with a match of an earlier run that the directory has adopted, or sets it aside. Frees the
// revival's contents.
void tbx_server_revive(tbx_server *server, tbx_revival *revival);

// Returns NULL after refusing the client, and closing its link.
tbx_connection *tbx_server_accept(tbx_server *server, tbx_link *link);
void tbx_server_receive(tbx_server *server, tbx_connection *connection, tbx_span message);

// An optimisation: prefetches the memory that these connections' messages will touch, so that the cache
// misses overlap.
void tbx_server_prefetch(const tbx_connection *const *connections, size_t count);

// Frees a connection whose link has closed. Unless the client left deliberately, its player may still resume.
void tbx_server_remove_connection(tbx_server *server, tbx_connection *connection, bool deliberate);

// Sends the client a `bye`, counts the refusal and closes the connection. Its player may still resume.
TBX_PRINTF(4)
void tbx_refuse(tbx_server *server, tbx_connection *connection, tbx_refusal refusal, const char *format, ...);

// Like tbx_refuse, but the client also loses its seat.
void tbx_refuse_and_unseat(tbx_server *server, tbx_connection *connection, tbx_refusal refusal,
                           const char *reason);

bool tbx_connection_has_seat(const tbx_connection *connection);
int64_t tbx_connection_opened_at(const tbx_connection *connection); // on the server's tick count

// Whether an ENet disconnect with this data came from the client, and was not forged on the way.
bool tbx_connection_owns_disconnect(const tbx_connection *connection, uint32_t disconnect_data);

// Runs one tick of every match that there is time for, and sends the snapshots.
void tbx_server_tick(tbx_server *server);

// The work that the server has done since the last tbx_server_take_activity.
typedef struct {
    int64_t messages;           // valid input packets from seated clients
    int64_t played, playing_ns; // ticks of matches in play, and the time that simulating them took
    int64_t budgeted_ns;        // on handshakes, joins and waiting messages, which have budgets of their own
} tbx_server_activity;

tbx_server_activity tbx_server_take_activity(tbx_server *server);

#endif
