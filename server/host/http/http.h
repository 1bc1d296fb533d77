// The server's HTTP port, on libmicrohttpd and the main thread's loop.
#ifndef TBX_HOST_HTTP_HTTP_H
#define TBX_HOST_HTTP_HTTP_H

#include "host/http/request.h"
#include "host/system/descriptors.h"
#include "host/system/log.h"

#include <uv.h>

enum { TBX_DEFAULT_HTTP_PORT = 7780 };

typedef struct tbx_http tbx_http;

// Everything that these point to must outlive the server.
typedef struct {
    uv_loop_t *loop;
    const tbx_hub *hub;
    tbx_log *log;
    const tbx_addresses *addresses;
    const char *host;
    int port;
    bool port_may_move; // to a free port, if `port` is in use
    tbx_descriptor_budget descriptors;
    tbx_responder *respond;
    void *context; // of each request
} tbx_http_options;

tbx_http *tbx_http_open(const tbx_http_options *options, tbx_error *error);
int tbx_http_port(const tbx_http *http);

// Stops serving. Free the server once the loop has finished, when every responder has replied.
void tbx_http_close(tbx_http *http);
void tbx_http_free(tbx_http *http);

#endif
