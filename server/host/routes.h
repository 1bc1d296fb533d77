// Which part of the server answers an HTTP request.
#ifndef TBX_HOST_ROUTES_H
#define TBX_HOST_ROUTES_H

#include "host/admin/admin.h"
#include "host/http/http.h"

typedef struct {
    const tbx_addresses *addresses;
    tbx_admin *admin;
    const char *share;   // the folder with the page and the web SDK
    const char *replays; // their folder, or NULL
} tbx_routes;

// Its context is a tbx_routes.
tbx_router tbx_route;

#endif
