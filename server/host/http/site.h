// The files that the HTTP port serves: the page at /, the status page at /status, and the web SDK at /sdk/.
#ifndef TBX_HOST_HTTP_SITE_H
#define TBX_HOST_HTTP_SITE_H

#include "host/http/request.h"

// Its context is the folder that holds them.
tbx_responder tbx_serve_site;

bool tbx_require_plain_get(tbx_http_request *request); // or HEAD; refuses any other

// Opens the regular file that a GET asks for. Otherwise it replies with a refusal, and returns -1. `file` may
// be NULL.
int tbx_open_requested_file(tbx_http_request *request, const char *file, uint64_t *size);

#endif
