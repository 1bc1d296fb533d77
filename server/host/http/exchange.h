// One HTTP request and its reply, so that what answers it needs nothing of libwebsockets. For the main
// thread.
#ifndef TBX_HOST_HTTP_EXCHANGE_H
#define TBX_HOST_HTTP_EXCHANGE_H

#include "host/host.h"
#include "host/http/request_origin.h"

#include <libwebsockets.h>

enum { TBX_MAX_BODY = 4096 };

typedef struct tbx_exchange tbx_exchange;

// Must reply exactly once, now or later. The exchange lasts until then, even if its client has gone.
typedef void tbx_responder(tbx_exchange *exchange);

struct tbx_exchange {
    tbx_host *host;
    const char *method;
    char *path;
    tbx_texts query;     // each "name=value", decoded
    char *authorization; // the header, or empty
    tbx_bytes body;
    enum { TBX_BODY_WHOLE, TBX_BODY_TOO_LARGE, TBX_BODY_UNSIZED } body_state; // unless whole, it is empty
    tbx_request_origin origin;

    struct lws *socket; // NULL once the client has gone
    tbx_responder *respond;
    enum { TBX_READING, TBX_RESPONDING, TBX_REPLIED, TBX_SENT } stage;
    tbx_bytes headers, reply;
    unsigned status;
};

// `name` is in lower case. The value must not be a client's text.
void tbx_reply_header(tbx_exchange *exchange, const char *name, const char *value);
void tbx_reply(tbx_exchange *exchange, unsigned status, const char *type, tbx_span body);

// For libwebsockets' callback: each returns what that should. `respond` is called once the body has come.
int tbx_exchange_begin(tbx_host *host, struct lws *socket, const char *path, tbx_responder *respond);
int tbx_exchange_handle(struct lws *socket, enum lws_callback_reasons reason, tbx_span bytes);

#endif
