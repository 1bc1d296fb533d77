// Serves a replay to whoever knows its name.
#ifndef TBX_HOST_HTTP_REPLAY_ROUTE_H
#define TBX_HOST_HTTP_REPLAY_ROUTE_H

#include "host/http/request.h"

#define TBX_REPLAYS_PATH "/replays/"

// Unless `is_whole`, only the public blocks are sent. `folder` may be NULL.
void tbx_serve_replay(tbx_http_request *request, const char *folder, bool is_whole);

#endif
