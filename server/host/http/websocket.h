// The server's WebSockets. Each has a tunnel to a worker, and carries one protocol message in each binary
// message.
#ifndef TBX_HOST_HTTP_WEBSOCKET_H
#define TBX_HOST_HTTP_WEBSOCKET_H

#include "host/net/addresses.h"
#include "host/worker/worker.h"

#include <libwebsockets.h>

// Set the first four members, and zero the rest, before opening it.
typedef struct {
    const tbx_hub *hub;
    tbx_log *log;
    const tbx_addresses *addresses;
    tbx_worker *const *workers;

    size_t count;
    bool is_stopping; // new WebSockets are refused
    bool has_warned_of_proxy;
    tbx_queue replies; // from the workers
    uv_async_t wakeup;
} tbx_websockets;

void tbx_websockets_open(tbx_websockets *all, uv_loop_t *loop);

// Close them once the workers' threads have ended, and free them once every socket has gone.
void tbx_websockets_close(tbx_websockets *all);
void tbx_websockets_free(tbx_websockets *all);

// Takes any of libwebsockets' callbacks, and returns what that should.
int tbx_websocket_handle(tbx_websockets *all, struct lws *socket, enum lws_callback_reasons reason,
                         tbx_span bytes);

#endif
