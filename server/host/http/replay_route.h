// GET /replays/NAME. A name is unguessable, and is all that it takes.
#ifndef TBX_HOST_HTTP_REPLAY_ROUTE_H
#define TBX_HOST_HTTP_REPLAY_ROUTE_H

#include "host/http/routes.h"

#define TBX_REPLAYS_PATH "/replays/"

int tbx_serve_replay(tbx_host *host, struct lws *socket, const char *path);

#endif
