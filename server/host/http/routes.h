// Which part of the server answers an HTTP request.
#ifndef TBX_HOST_HTTP_ROUTES_H
#define TBX_HOST_HTTP_ROUTES_H

#include "host/host.h"

#include <libwebsockets.h>

// Returns what libwebsockets' callback should.
int tbx_route(tbx_host *host, struct lws *socket, const char *path);

#endif
