// One HTTP request and its reply. For the main thread.
#ifndef TBX_HOST_HTTP_REQUEST_H
#define TBX_HOST_HTTP_REQUEST_H

#include "host/http/request_origin.h"

#include "base/memory.h"
#include "wire/control.h"
#include <microhttpd.h>

enum { TBX_MAX_BODY = 4096 };

typedef struct tbx_http_request tbx_http_request;

// A responder must reply exactly once, now or later. The request stays valid until then, even if its client
// has gone.
typedef void tbx_responder(tbx_http_request *request);

struct tbx_http_request {
    void *context; // the responder's
    const char *method, *path;
    tbx_texts query;           // each "name=value", decoded
    const char *authorization; // the header, or empty
    tbx_bytes body;
    bool body_is_too_large; // and so is not in `body`
    tbx_request_origin origin;

    struct MHD_Connection *connection;
    enum { TBX_READING, TBX_RESPONDING, TBX_SUSPENDED, TBX_REPLIED } stage;
    tbx_texts headers; // of the reply: names and values in turn
    struct MHD_Response *response;
    unsigned status;
};

// Returns NULL if the request has no such header.
const char *tbx_request_header(const tbx_http_request *request, const char *name);
bool tbx_request_is_get(const tbx_http_request *request); // or HEAD

// The value must not be a client's text.
void tbx_reply_header(tbx_http_request *request, const char *name, const char *value);
void tbx_reply(tbx_http_request *request, unsigned status, const char *type, tbx_span body);
void tbx_reply_text(tbx_http_request *request, unsigned status, const char *text);

// Takes the response. `type` may be NULL.
void tbx_reply_with(tbx_http_request *request, unsigned status, const char *type,
                    struct MHD_Response *response);

// For the server. Answering calls `respond` the first time, and is called again once a late reply is ready.
tbx_http_request *tbx_request_new(struct MHD_Connection *connection, const char *method, const char *path,
                                  const tbx_addresses *addresses);
void tbx_request_add_to_body(tbx_http_request *request, tbx_span bytes);
enum MHD_Result tbx_request_answer(tbx_http_request *request, tbx_responder *respond);
void tbx_request_free(tbx_http_request *request);

#endif
