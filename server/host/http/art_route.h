// Serves the newest version of the game's art, under /art/.
#ifndef TBX_HOST_HTTP_ART_ROUTE_H
#define TBX_HOST_HTTP_ART_ROUTE_H

#include "host/http/request.h"

#define TBX_ART_PATH "/art/"

// Its context is the hub.
tbx_responder tbx_serve_art;

#endif
