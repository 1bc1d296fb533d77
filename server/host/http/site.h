// The files that the HTTP port serves: the page at /, the status page at /status, and the web SDK at /sdk/.
#ifndef TBX_HOST_HTTP_SITE_H
#define TBX_HOST_HTTP_SITE_H

#include <libwebsockets.h>

// The security headers of every response.
extern const struct lws_protocol_vhost_options *const tbx_site_headers;

// Answers a request from the folder `share`. Returns the value for libwebsockets' callback.
int tbx_site_serve(struct lws *socket, const char *share, const char *path);

// Answers a request with one file, or with 404 if `file` is NULL or not a regular file.
int tbx_site_serve_file(struct lws *socket, const char *file, const char *type);

#endif
