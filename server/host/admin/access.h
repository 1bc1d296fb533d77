// The admin token: reading it, and checking that a request bears it.
#ifndef TBX_HOST_ADMIN_ACCESS_H
#define TBX_HOST_ADMIN_ACCESS_H

#include "host/http/request.h"

#define TBX_HOW_TO_ENABLE_ADMIN "start the server with --admin-token-file or TICKBOX_ADMIN_TOKEN"

// Reads one token from each line of `file` or, if that is NULL, the token in TICKBOX_ADMIN_TOKEN. There may
// be none.
bool tbx_admin_tokens_load(const char *file, tbx_texts *tokens, tbx_error *error);

// Returns false after replying with an error, if the request has no valid token.
bool tbx_require_admin(tbx_http_request *request);

// Whether it has a bearer token, right or wrong.
bool tbx_offers_token(const tbx_http_request *request);

#endif
