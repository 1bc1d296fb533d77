// Replies in JSON. Each of these ends the request.
#ifndef TBX_HOST_ADMIN_JSON_REPLY_H
#define TBX_HOST_ADMIN_JSON_REPLY_H

#include "host/http/request.h"

#include <jansson.h>

// Takes ownership of the value.
void tbx_reply_json(tbx_http_request *request, unsigned status, json_t *value);

// `code` is for programs, and the message for people.
TBX_PRINTF(4)
void tbx_reply_error(tbx_http_request *request, unsigned status, const char *code, const char *format, ...);

void tbx_reply_wrong_method(tbx_http_request *request, const char *allowed);

// Returns false after answering any method but GET and HEAD.
bool tbx_require_get(tbx_http_request *request);

#endif
