// GET /replays/NAME. It needs no token, because a replay's name is unguessable.
#ifndef TBX_HOST_HTTP_REPLAY_ROUTE_H
#define TBX_HOST_HTTP_REPLAY_ROUTE_H

#include <libwebsockets.h>

#define TBX_REPLAYS_PATH "/replays/"

// `folder` holds the replays, or is NULL if none are kept.
int tbx_serve_replay(const char *folder, struct lws *socket, const char *path);

#endif
