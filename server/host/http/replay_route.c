#include "host/http/replay_route.h"

#include "host/http/site.h"
#include "host/replays/folder.h"

#include <string.h>

int tbx_serve_replay(tbx_host *host, struct lws *socket, const char *path) {
    char file[PATH_MAX];
    bool is_named = host->replays && tbx_replay_path(host->replays, path + strlen(TBX_REPLAYS_PATH), file);
    return tbx_site_serve_file(socket, is_named ? file : NULL, "application/octet-stream");
}
