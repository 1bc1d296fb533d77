#include "host/routes.h"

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
    {"/api/", tbx_serve_api},
    {"/healthz", tbx_serve_health},
    {"/readyz", tbx_serve_readiness},
    {"/metrics", tbx_serve_metrics},
};

static bool covers(const char *route, const char *path) {
    size_t size = strlen(route);
    return strncmp(path, route, size) == 0 && (!path[size] || route[size - 1] == '/');
}

int tbx_route(void *context, struct lws *socket, const char *path) {
    const tbx_routes *routes = context;
    for (size_t index = 0; index < TBX_COUNT(ROUTES); index++)
        if (covers(ROUTES[index].path, path))
            return tbx_http_request_begin(routes->addresses, socket, path, ROUTES[index].respond,
                                          routes->admin);
    if (covers(TBX_REPLAYS_PATH, path)) return tbx_serve_replay(routes->replays, socket, path);
    return tbx_site_serve(socket, routes->share, path);
}
