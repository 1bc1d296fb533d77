#include "host/admin/health.h"

#include "host/admin/admin.h"
#include "host/admin/json_reply.h"

void tbx_serve_health(tbx_http_request *request) {
    const tbx_admin *admin = request->context;
    if (!tbx_require_get(request)) return;
    if (tbx_hub_is_ticking(admin->hub))
        tbx_reply_json(request, MHD_HTTP_OK, json_pack("{ss}", "status", "ok"));
    else
        tbx_reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "stalled",
                        "a thread has finished no tick for two seconds");
}

void tbx_serve_readiness(tbx_http_request *request) {
    const tbx_admin *admin = request->context;
    if (!admin->hub->draining)
        tbx_serve_health(request);
    else if (tbx_require_get(request))
        tbx_reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "draining", TBX_SHUTTING_DOWN);
}
