// Which responder answers each HTTP path.
#ifndef TBX_HOST_ROUTES_H
#define TBX_HOST_ROUTES_H

#include "host/admin/admin.h"
#include "host/http/upgrade.h"

// The context of tbx_route.
typedef struct {
    tbx_admin *admin;
    tbx_upgrades upgrades;
    const char *share; // the folder with the page and the web SDK
} tbx_routes;

tbx_responder tbx_route;

#endif
