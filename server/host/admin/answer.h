// Replies in JSON. Each of these ends the exchange.
#ifndef TBX_ADMIN_ANSWER_H
#define TBX_ADMIN_ANSWER_H

#include "host/http/exchange.h"

#include <jansson.h>

// Takes the value.
void tbx_answer(tbx_exchange *exchange, unsigned status, json_t *value);

// `code` is for programs, and the message for people.
TBX_PRINTF(4)
void tbx_answer_error(tbx_exchange *exchange, unsigned status, const char *code, const char *format, ...);

void tbx_answer_wrong_method(tbx_exchange *exchange, const char *allowed);

// Gives false after answering any method but GET and HEAD.
bool tbx_require_get(tbx_exchange *exchange);

#endif
