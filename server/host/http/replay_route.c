#include "host/http/replay_route.h"

#include "host/http/site.h"
#include "replay/disk/folder.h"

#include <string.h>

int tbx_serve_replay(const char *folder, struct lws *socket, const char *path) {
    char file[PATH_MAX];
    bool is_named = folder && tbx_replay_path(folder, path + strlen(TBX_REPLAYS_PATH), file);
    return tbx_site_serve_file(socket, is_named ? file : NULL, "application/octet-stream");
}
