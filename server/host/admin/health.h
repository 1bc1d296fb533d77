// /healthz and /readyz, which anyone may ask.
#ifndef TBX_HOST_ADMIN_HEALTH_H
#define TBX_HOST_ADMIN_HEALTH_H

#include "host/http/request.h"

tbx_responder tbx_serve_health, tbx_serve_readiness;

#endif
