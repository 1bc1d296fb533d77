// The server's HTTP port, on libwebsockets: it routes each request to the files or to the WebSockets.
#ifndef TBX_HOST_HTTP_H
#define TBX_HOST_HTTP_H

#include "session/server.h"

#include <uv.h>

enum { TBX_DEFAULT_HTTP_PORT = 7780 };

typedef struct tbx_http tbx_http;

typedef struct {
    const char *host;
    int port;          // 0 takes any free one
    bool may_move;     // to a free port, with a warning, if that one is in use
    const char *share; // the folder with page/ and sdk/; it must outlive the port
    size_t max_clients;
} tbx_http_options;

tbx_http *tbx_http_open(uv_loop_t *loop, const tbx_http_options *options, tbx_error *error);
int tbx_http_port(const tbx_http *http);

// Gives WebSocket clients to this server or, for NULL, turns them away.
void tbx_http_serve(tbx_http *http, tbx_server *server);

// Call it after each run of ticks.
void tbx_http_flush(tbx_http *http);

// Whether any client has yet to hear its goodbye.
bool tbx_http_is_busy(const tbx_http *http);

// Closes every socket. Free it once the loop has run out.
void tbx_http_close(tbx_http *http);
void tbx_http_free(tbx_http *http);

#endif
