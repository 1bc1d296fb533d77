#include "host/routes.h"

#include "host/admin/access.h"
#include "host/admin/api.h"
#include "host/admin/health.h"
#include "host/admin/metrics.h"
#include "host/http/art_route.h"
#include "host/http/replay_route.h"
#include "host/http/site.h"

#include "host/admin/json_reply.h"
#include <stdio.h>
#include <string.h>

// A replay's name holds its match's code and its round's number.
static bool is_being_recorded(tbx_hub *hub, const char *name) {
    bool is_running = false;
    tbx_match_entries entries = tbx_directory_list(hub);
    TBX_EACH (const tbx_match_entry, entry, &entries) {
        char part[48];
        snprintf(part, sizeof part, "-%s-%lld-", entry->code, (long long)entry->status.round);
        is_running |= strstr(name, part) != NULL;
    }
    free(entries.items);
    return is_running;
}

// With the admin token, a replay comes whole.
static void serve_replay(tbx_http_request *request) {
    const tbx_admin *admin = request->context;
    bool offers_token = admin->tokens.count && tbx_offers_token(request);
    if (is_being_recorded(admin->hub, request->path)) tbx_reply_header(request, "tickbox-recording", "1");
    if (!offers_token || tbx_require_admin(request)) tbx_serve_replay(request, admin->replays, offers_token);
}

static void serve_admission(tbx_http_request *request) {
    if (tbx_require_get(request))
        tbx_reply_json(request, MHD_HTTP_OK,
                       json_pack("{sb}", "needs_token", tbx_hub_needs_tokens(request->context)));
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
        {"/play", tbx_serve_upgrade, &routes->upgrades},
        {"/api/", tbx_serve_api, routes->admin},
        {"/healthz", tbx_serve_health, routes->admin},
        {"/readyz", tbx_serve_readiness, routes->admin},
        {"/metrics", tbx_serve_metrics, routes->admin},
        {TBX_REPLAYS_PATH, serve_replay, routes->admin},
        {"/play.json", serve_admission, routes->admin->hub},
        {TBX_ART_PATH, tbx_serve_art, routes->admin->hub},
        {"/", tbx_serve_site, (void *)routes->share},
    };
    size_t row = 0;
    while (row + 1 < TBX_COUNT(table) && !covers(table[row].path, request->path)) row++;
    request->context = table[row].context;
    table[row].respond(request);
}
