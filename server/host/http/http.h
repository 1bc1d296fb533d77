// The server's HTTP port, on libwebsockets: it hands each request to a route or to the WebSockets.
#ifndef TBX_HOST_HTTP_HTTP_H
#define TBX_HOST_HTTP_HTTP_H

#include "host/http/websocket.h"

enum { TBX_DEFAULT_HTTP_PORT = 7780 };

typedef struct tbx_http tbx_http;

tbx_http *tbx_http_open(tbx_host *host, tbx_error *error);
int tbx_http_port(const tbx_http *http);
tbx_websockets *tbx_http_websockets(tbx_http *http);

// Whether any client has yet to hear its goodbye.
bool tbx_http_is_busy(const tbx_http *http);

// Closes every socket. Free it once the loop has run out.
void tbx_http_close(tbx_http *http);
void tbx_http_free(tbx_http *http);

#endif
