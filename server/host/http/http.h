// The server's HTTP port, on libwebsockets: it hands each request to a route or to the WebSockets.
#ifndef TBX_HOST_HTTP_HTTP_H
#define TBX_HOST_HTTP_HTTP_H

#include "host/http/websocket.h"

enum { TBX_DEFAULT_HTTP_PORT = 7780 };

typedef struct tbx_http tbx_http;

// Answers a request that is not a WebSocket. Returns the value for libwebsockets' callback to return.
typedef int tbx_router(void *context, struct lws *socket, const char *path);

// Everything that these point to must outlive the server.
typedef struct {
    uv_loop_t *loop;
    const tbx_hub *hub;
    tbx_log *log;
    const tbx_addresses *addresses;
    tbx_worker *const *workers; // one for each of the hub's; they must be running before the loop is
    const char *host;
    int port;
    bool port_may_move;  // to a free port, if `port` is in use
    const char *origins; // sites that may open a WebSocket, separated by commas; NULL for any
    tbx_router *route;
    void *route_context;
} tbx_http_options;

tbx_http *tbx_http_open(const tbx_http_options *options, tbx_error *error);
int tbx_http_port(const tbx_http *http);
tbx_websockets *tbx_http_websockets(tbx_http *http);

// Whether any WebSocket is still open.
bool tbx_http_is_busy(const tbx_http *http);

// Closes every socket. Free the server once the loop has finished.
void tbx_http_close(tbx_http *http);
void tbx_http_free(tbx_http *http);

#endif
