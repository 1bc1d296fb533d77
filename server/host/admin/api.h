// The admin API's table of operations, and the dispatch of requests to their handlers. docs/openapi.yaml
// describes the API.
#ifndef TBX_HOST_ADMIN_API_H
#define TBX_HOST_ADMIN_API_H

#include "host/http/request.h"

tbx_responder tbx_serve_api;

#endif
