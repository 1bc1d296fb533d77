#include "host/admin/health.h"

#include "host/admin/answer.h"

void tbx_answer_health(tbx_exchange *exchange) {
    if (!tbx_require_get(exchange)) return;
    if (tbx_host_is_ticking(exchange->host))
        tbx_answer(exchange, HTTP_STATUS_OK, json_pack("{ss}", "status", "ok"));
    else
        tbx_answer_error(exchange, HTTP_STATUS_SERVICE_UNAVAILABLE, "stalled",
                         "a thread has finished no tick for two seconds");
}

void tbx_answer_readiness(tbx_exchange *exchange) {
    if (exchange->host->phase == TBX_SERVING)
        tbx_answer_health(exchange);
    else if (tbx_require_get(exchange))
        tbx_answer_error(exchange, HTTP_STATUS_SERVICE_UNAVAILABLE, "draining", TBX_SHUTTING_DOWN);
}
