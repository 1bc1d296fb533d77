// The server's end of encryption. It answers a `hello`, and then wraps the connection's link to seal what is
// sent.
#ifndef TBX_SESSION_SEALING_H
#define TBX_SESSION_SEALING_H

#include "secure/handshake.h"
#include "session/server.h"

typedef struct {
    tbx_link link; // first, so that a pointer to it can be cast to this struct
    tbx_link *inner;
    tbx_seals seals;
    tbx_bytes hello; // until it is answered
} tbx_sealing;

// A handshake takes as long as hundreds of sealed messages, so a rush of them is spread over the next ticks.
typedef struct {
    TBX_ARRAY(tbx_connection *) waiting; // oldest first
    int64_t answered;                    // since the last tick
} tbx_handshakes;

// Queues a handshake. The connection must have no seat, and no `sealing` yet.
void tbx_sealing_begin(tbx_server *server, tbx_connection *connection, tbx_span hello);
void tbx_sealing_end(tbx_server *server, tbx_connection *connection);
void tbx_handshakes_tick(tbx_server *server);

#endif
