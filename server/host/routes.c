#include "host/routes.h"

#include "host/admin/access.h"
#include "host/admin/api.h"
#include "host/admin/health.h"
#include "host/admin/metrics.h"
#include "host/http/replay_route.h"
#include "host/http/site.h"

#include <string.h>

// With the admin token, a replay comes whole.
static void serve_replay(tbx_http_request *request) {
    const tbx_admin *admin = request->context;
    bool offers_token =
        admin->tokens.count && strncasecmp(request->authorization, "Bearer ", strlen("Bearer ")) == 0;
    if (!offers_token || tbx_require_admin(request)) tbx_serve_replay(request, admin->replays, offers_token);
}

// A path that ends in a slash stands for everything under it.
static bool covers(const char *route, const char *path) {
    size_t size = strlen(route);
    return strncmp(path, route, size) == 0 && (!path[size] || route[size - 1] == '/');
}

void tbx_route(tbx_http_request *request) {
    tbx_routes *routes = request->context;
    const struct {
        const char *path;
        tbx_responder *respond;
        void *context;
    } table[] = {
        {"/play", tbx_serve_upgrade, &routes->upgrades}, {"/api/", tbx_serve_api, routes->admin},
        {"/healthz", tbx_serve_health, routes->admin},   {"/readyz", tbx_serve_readiness, routes->admin},
        {"/metrics", tbx_serve_metrics, routes->admin},  {TBX_REPLAYS_PATH, serve_replay, routes->admin},
        {"/", tbx_serve_site, (void *)routes->share},
    };
    size_t row = 0;
    while (row + 1 < TBX_COUNT(table) && !covers(table[row].path, request->path)) row++;
    request->context = table[row].context;
    table[row].respond(request);
}
