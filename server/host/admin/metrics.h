// /metrics, in Prometheus' text format. It takes nothing from a worker, so it answers while one is stuck.
#ifndef TBX_HOST_ADMIN_METRICS_H
#define TBX_HOST_ADMIN_METRICS_H

#include "host/http/request.h"

tbx_responder tbx_serve_metrics;

#endif
