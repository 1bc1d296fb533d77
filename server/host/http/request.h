// One HTTP request and its reply, wrapped so that responders need not call libwebsockets. For the main
// thread.
#ifndef TBX_HOST_HTTP_REQUEST_H
#define TBX_HOST_HTTP_REQUEST_H

#include "base/memory.h"
#include "host/http/request_origin.h"
#include "wire/unpack.h"

#include <libwebsockets.h>

enum { TBX_MAX_BODY = 4096 };

typedef struct tbx_http_request tbx_http_request;

// A responder must reply exactly once, now or later. The request stays valid until then, even if its client
// has gone.
typedef void tbx_responder(tbx_http_request *request);

struct tbx_http_request {
    void *context; // the responder's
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
void tbx_reply_header(tbx_http_request *request, const char *name, const char *value);
void tbx_reply(tbx_http_request *request, unsigned status, const char *type, tbx_span body);

// These return the value for libwebsockets' callback to return. `respond` is called once the body has
// arrived.
int tbx_http_request_begin(const tbx_addresses *addresses, struct lws *socket, const char *path,
                           tbx_responder *respond, void *context);
int tbx_http_request_handle(struct lws *socket, enum lws_callback_reasons reason, tbx_span bytes);

#endif
