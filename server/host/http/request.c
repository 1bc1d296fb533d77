#include "host/http/request.h"

#include <string.h>

// Nothing is cached unless a responder says so. A browser then never mixes a page with a WebAssembly core of
// another version.
static const char *const USUAL_HEADERS[][2] = {
    {"content-security-policy",
     "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; object-src 'none'; "
     "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"},
    {"x-content-type-options", "nosniff"},
    {"referrer-policy", "no-referrer"}, // an invitation's address holds the match's code
    {"cache-control", "no-store"},
};

const char *tbx_request_header(const tbx_http_request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

bool tbx_request_is_get(const tbx_http_request *request) {
    return strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
}

// A zero byte becomes another control character, so that it is refused and does not cut the text short.
static enum MHD_Result add_argument(void *context, enum MHD_ValueKind kind, const char *name,
                                    size_t name_size, const char *value, size_t value_size) {
    (void)kind;
    tbx_bytes pair = {0};
    if (name_size + value_size == 0) return MHD_YES;
    tbx_bytes_append(&pair, name, name_size);
    TBX_PUSH(&pair, '=');
    tbx_bytes_append(&pair, value, value_size);
    TBX_EACH (uint8_t, byte, &pair) *byte = *byte ? *byte : 1;
    TBX_PUSH(&pair, 0);
    TBX_PUSH(&((tbx_http_request *)context)->query, (char *)pair.items);
    return MHD_YES;
}

tbx_http_request *tbx_request_new(struct MHD_Connection *connection, const char *method, const char *path,
                                  const tbx_addresses *addresses) {
    tbx_http_request *self =
        tbx_clone(&(tbx_http_request){NULL, method, path, .connection = connection}, sizeof *self);
    const char *authorization = tbx_request_header(self, "authorization");
    const char *length = tbx_request_header(self, "content-length");
    self->authorization = authorization ? authorization : "";
    self->body_is_too_large = length && strtoull(length, NULL, 10) > TBX_MAX_BODY;
    self->origin = tbx_request_origin_of(addresses, connection);
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, add_argument, self);
    return self;
}

void tbx_request_add_to_body(tbx_http_request *request, tbx_span bytes) {
    request->body_is_too_large |= request->body.count + bytes.size > TBX_MAX_BODY;
    if (!request->body_is_too_large) tbx_bytes_append(&request->body, bytes.data, bytes.size);
}

enum MHD_Result tbx_request_answer(tbx_http_request *request, tbx_responder *respond) {
    if (request->stage == TBX_READING) {
        request->stage = TBX_RESPONDING;
        respond(request);
    }
    if (request->stage == TBX_REPLIED)
        return MHD_queue_response(request->connection, request->status, request->response);
    request->stage = TBX_SUSPENDED;
    MHD_suspend_connection(request->connection);
    return MHD_YES;
}

void tbx_request_free(tbx_http_request *request) {
    if (!request) return;
    if (request->response) MHD_destroy_response(request->response);
    tbx_texts_free(&request->query);
    tbx_texts_free(&request->headers);
    free(request->body.items);
    free(request);
}

void tbx_reply_header(tbx_http_request *request, const char *name, const char *value) {
    TBX_PUSH(&request->headers, tbx_clone_text(name));
    TBX_PUSH(&request->headers, tbx_clone_text(value));
}

void tbx_reply_with(tbx_http_request *request, unsigned status, const char *type,
                    struct MHD_Response *response) {
    if (!response) abort();
    if (type) MHD_add_response_header(response, "content-type", type);
    for (size_t index = 0; index < request->headers.count; index += 2)
        MHD_add_response_header(response, request->headers.items[index], request->headers.items[index + 1]);
    for (size_t index = 0; index < TBX_COUNT(USUAL_HEADERS); index++)
        if (!MHD_get_response_header(response, USUAL_HEADERS[index][0]))
            MHD_add_response_header(response, USUAL_HEADERS[index][0], USUAL_HEADERS[index][1]);
    if (request->stage == TBX_SUSPENDED) MHD_resume_connection(request->connection);
    request->response = response;
    request->status = status;
    request->stage = TBX_REPLIED;
}

// Only files share a connection, since a page needs dozens of them.
void tbx_reply(tbx_http_request *request, unsigned status, const char *type, tbx_span body) {
    tbx_reply_header(request, "connection", "close");
    tbx_reply_with(request, status, type,
                   MHD_create_response_from_buffer(body.size, (void *)body.data, MHD_RESPMEM_MUST_COPY));
}

void tbx_reply_text(tbx_http_request *request, unsigned status, const char *text) {
    tbx_reply(request, status, "text/plain; charset=utf-8", tbx_span_of(text));
}
