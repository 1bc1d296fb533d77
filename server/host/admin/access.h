// The admin token: reading it, and checking that a request bears it.
#ifndef TBX_ADMIN_ACCESS_H
#define TBX_ADMIN_ACCESS_H

#include "host/http/exchange.h"

#define TBX_HOW_TO_ENABLE_ADMIN "start the server with --admin-token-file or TICKBOX_ADMIN_TOKEN"

// A line each from `file` or, if that is NULL, the one in TICKBOX_ADMIN_TOKEN. There may be none.
bool tbx_admin_tokens_load(const char *file, tbx_texts *tokens, tbx_error *error);

// Gives false after answering a request that bears none of them.
bool tbx_require_admin(tbx_exchange *exchange);

#endif
