// The server's WebSockets: each is a link, with one binary message for each of the protocol's.
#ifndef TBX_HOST_WEBSOCKET_H
#define TBX_HOST_WEBSOCKET_H

#include "session/server.h"

#include <libwebsockets.h>

typedef struct {
    tbx_server *server; // NULL while it takes nobody
    size_t count;
    uint64_t batch; // raise it after each run of ticks: a later batch's snapshots replace any still waiting
} tbx_websockets;

// Takes any of libwebsockets' callbacks, and returns what that should.
int tbx_websocket_handle(tbx_websockets *all, struct lws *socket, enum lws_callback_reasons reason,
                         tbx_span bytes);

#endif
