// Finds the client behind an HTTP request, using the headers of trusted proxies.
#ifndef TBX_HOST_HTTP_REQUEST_ORIGIN_H
#define TBX_HOST_HTTP_REQUEST_ORIGIN_H

#include "host/net/addresses.h"

#include <microhttpd.h>

typedef struct {
    tbx_source source;
    bool is_local;         // from loopback, with no sign that a proxy passed it on
    bool is_private;       // local, or from a trusted proxy that does not report plain HTTP
    bool is_misconfigured; // a proxy on this machine passed it on, and is not trusted
} tbx_request_origin;

tbx_request_origin tbx_request_origin_of(const tbx_addresses *addresses, struct MHD_Connection *connection);

// Whether the page that made the request is the server's own, or on one of `origins`. A request with no
// Origin header is not from a browser, and is allowed.
bool tbx_request_page_is_allowed(struct MHD_Connection *connection, const char *origins);
bool tbx_check_origins(const char *origins, tbx_error *error);

#endif
