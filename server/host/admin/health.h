// /healthz and /readyz, which anyone may ask.
#ifndef TBX_ADMIN_HEALTH_H
#define TBX_ADMIN_HEALTH_H

#include "host/http/exchange.h"

tbx_responder tbx_answer_health, tbx_answer_readiness;

#endif
