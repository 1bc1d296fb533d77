// The server's WebSockets: each has a tunnel to a worker, and one binary message for each of the protocol's.
#ifndef TBX_HOST_HTTP_WEBSOCKET_H
#define TBX_HOST_HTTP_WEBSOCKET_H

#include "host/host.h"

#include <libwebsockets.h>

typedef struct {
    tbx_host *host;
    size_t count;
    bool has_warned_of_proxy;
    tbx_mailbox replies; // from the workers
    uv_async_t bell;
} tbx_websockets;

void tbx_websockets_open(tbx_websockets *all, tbx_host *host);

// Close them once the workers' threads have ended, and free them once every socket has gone.
void tbx_websockets_close(tbx_websockets *all);
void tbx_websockets_free(tbx_websockets *all);

// Takes any of libwebsockets' callbacks, and returns what that should.
int tbx_websocket_handle(tbx_websockets *all, struct lws *socket, enum lws_callback_reasons reason,
                         tbx_span bytes);

#endif
