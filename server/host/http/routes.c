#include "host/http/routes.h"

#include "host/admin/api.h"
#include "host/admin/health.h"
#include "host/admin/metrics.h"
#include "host/http/replay_route.h"
#include "host/http/site.h"

#include <string.h>

// A path that ends in a slash stands for everything under it. The site has what no row does.
static const struct {
    const char *path;
    tbx_responder *respond;
} ROUTES[] = {
    {"/api/", tbx_answer_api},
    {"/healthz", tbx_answer_health},
    {"/readyz", tbx_answer_readiness},
    {"/metrics", tbx_answer_metrics},
};

static bool covers(const char *route, const char *path) {
    size_t size = strlen(route);
    return strncmp(path, route, size) == 0 && (!path[size] || route[size - 1] == '/');
}

int tbx_route(tbx_host *host, struct lws *socket, const char *path) {
    for (size_t index = 0; index < TBX_COUNT(ROUTES); index++)
        if (covers(ROUTES[index].path, path))
            return tbx_exchange_begin(host, socket, path, ROUTES[index].respond);
    if (covers(TBX_REPLAYS_PATH, path)) return tbx_serve_replay(host, socket, path);
    return tbx_site_serve(socket, host->options->share, path);
}
