// /metrics, in Prometheus' text format. It takes nothing from a worker, so it answers while one is stuck.
#ifndef TBX_ADMIN_METRICS_H
#define TBX_ADMIN_METRICS_H

#include "host/http/exchange.h"

tbx_responder tbx_answer_metrics;

#endif
