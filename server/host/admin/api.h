// The admin API: its operations, and the way from a request to one's handler. docs/openapi.yaml describes it.
#ifndef TBX_ADMIN_API_H
#define TBX_ADMIN_API_H

#include "host/http/exchange.h"

tbx_responder tbx_answer_api;

#endif
