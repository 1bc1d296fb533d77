// Each connection closes after one request, because libwebsockets cannot tell where a refused or unsized body
// ends and the next request begins.
#include "host/http/request.h"

#include <string.h>

enum { MAX_HEAD = 2048, RESPONSE_TIMEOUT_S = 30, SEND_TIMEOUT_S = 10 };

static const char *const METHODS[] = {
    [LWSHUMETH_GET] = "GET",         [LWSHUMETH_POST] = "POST",   [LWSHUMETH_OPTIONS] = "OPTIONS",
    [LWSHUMETH_PUT] = "PUT",         [LWSHUMETH_PATCH] = "PATCH", [LWSHUMETH_DELETE] = "DELETE",
    [LWSHUMETH_CONNECT] = "CONNECT", [LWSHUMETH_HEAD] = "HEAD"};

static tbx_http_request **slot_of(struct lws *socket) {
    return lws_wsi_user(socket);
}

static void destroy(tbx_http_request *self) {
    free(self->path);
    tbx_texts_free(&self->query);
    free(self->authorization);
    free(self->body.items);
    free(self->headers.items);
    free(self->reply.items);
    free(self);
}

static char *copy_header(struct lws *socket, enum lws_token_indexes header) {
    int size = lws_hdr_total_length(socket, header) + 2;
    char *text = tbx_alloc((size_t)size, 1);
    lws_hdr_copy(socket, text, size, header);
    return text;
}

static void read_head(tbx_http_request *self, struct lws *socket) {
    char *uri;
    int uri_size, method = lws_http_get_uri_and_method(socket, &uri, &uri_size);
    self->method = (size_t)method < TBX_COUNT(METHODS) ? METHODS[method] : "";
    self->authorization = copy_header(socket, WSI_TOKEN_HTTP_AUTHORIZATION);
    char *part = copy_header(socket, WSI_TOKEN_HTTP_URI_ARGS);
    int room = lws_hdr_total_length(socket, WSI_TOKEN_HTTP_URI_ARGS) + 2;
    for (int index = 0; lws_hdr_copy_fragment(socket, part, room, WSI_TOKEN_HTTP_URI_ARGS, index) >= 0;
         index++)
        if (*part) TBX_PUSH(&self->query, tbx_clone_text(part));
    free(part);
}

static void call_responder(tbx_http_request *self) {
    self->stage = TBX_RESPONDING;
    lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, RESPONSE_TIMEOUT_S);
    self->respond(self);
}

// Some clients hold a body back, for a second or so, until they are told to send it.
static bool send_continue(struct lws *socket) {
    static const char status_line[] = "HTTP/1.1 100 Continue\r\n\r\n";
    uint8_t buffer[LWS_PRE + sizeof status_line];
    memcpy(buffer + LWS_PRE, status_line, sizeof status_line);
    return !lws_hdr_total_length(socket, WSI_TOKEN_HTTP_EXPECT) ||
           lws_write(socket, buffer + LWS_PRE, sizeof status_line - 1, LWS_WRITE_HTTP_HEADERS) >= 0;
}

int tbx_http_request_begin(const tbx_addresses *addresses, struct lws *socket, const char *path,
                           tbx_responder *respond, void *context) {
    if (!slot_of(socket) || *slot_of(socket)) return -1;
    tbx_http_request *self = *slot_of(socket) = tbx_alloc(1, sizeof *self);
    *self = (tbx_http_request){context, .path = tbx_clone_text(path), .socket = socket, .respond = respond};
    read_head(self, socket);
    self->origin = tbx_request_origin_of(addresses, socket);
    char *length = copy_header(socket, WSI_TOKEN_HTTP_CONTENT_LENGTH);
    unsigned long long size = strtoull(length, NULL, 10);
    free(length);
    if (size > TBX_MAX_BODY) self->body_state = TBX_BODY_TOO_LARGE;
    if (lws_hdr_total_length(socket, WSI_TOKEN_HTTP_TRANSFER_ENCODING)) self->body_state = TBX_BODY_UNSIZED;
    if (size > 0 && self->body_state == TBX_BODY_WHOLE) return send_continue(socket) ? 0 : -1;
    call_responder(self);
    return 0;
}

void tbx_reply_header(tbx_http_request *request, const char *name, const char *value) {
    const char *parts[] = {name, ": ", value, "\r\n"};
    for (size_t index = 0; index < TBX_COUNT(parts); index++)
        tbx_bytes_append(&request->headers, parts[index], strlen(parts[index]));
}

void tbx_reply(tbx_http_request *request, unsigned status, const char *type, tbx_span body) {
    if (!request->socket) {
        destroy(request);
        return;
    }
    char length[24];
    snprintf(length, sizeof length, "%zu", body.size);
    tbx_reply_header(request, "content-type", type);
    tbx_reply_header(request, "content-length", length);
    tbx_reply_header(request, "cache-control", "no-store");
    tbx_reply_header(request, "connection", "close");
    TBX_RESIZE(&request->reply, LWS_PRE);
    tbx_bytes_append(&request->reply, request->headers.items, request->headers.count);
    tbx_bytes_append(&request->reply, "\r\n", 2);
    if (strcmp(request->method, "HEAD") != 0) tbx_bytes_append(&request->reply, body.data, body.size);
    request->status = status;
    request->stage = TBX_REPLIED;
    lws_set_timeout(request->socket, PENDING_TIMEOUT_USER_OK, SEND_TIMEOUT_S);
    lws_callback_on_writable(request->socket);
}

// libwebsockets buffers what the socket does not accept, and calls back once that has been sent.
static bool send_reply(tbx_http_request *self) {
    uint8_t buffer[LWS_PRE + MAX_HEAD], *head = buffer + LWS_PRE, *end = head;
    self->stage = TBX_SENT;
    return lws_add_http_header_status(self->socket, self->status, &end, head + MAX_HEAD) == 0 &&
           lws_write(self->socket, head, (size_t)(end - head), LWS_WRITE_HTTP_HEADERS) >= 0 &&
           lws_write(self->socket, self->reply.items + LWS_PRE, self->reply.count - LWS_PRE,
                     LWS_WRITE_HTTP_FINAL) >= 0 &&
           lws_callback_on_writable(self->socket) >= 0;
}

int tbx_http_request_handle(struct lws *socket, enum lws_callback_reasons reason, tbx_span bytes) {
    tbx_http_request *self = slot_of(socket) ? *slot_of(socket) : NULL;
    if (!self) return 0;
    switch (reason) {
    case LWS_CALLBACK_HTTP_BODY:
        if (self->stage != TBX_READING) return 0;
        tbx_bytes_append(&self->body, bytes.data, bytes.size);
        return self->body.count > TBX_MAX_BODY ? -1 : 0;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
        if (self->stage == TBX_READING) call_responder(self);
        return 0;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        if (self->stage == TBX_REPLIED) return send_reply(self) ? 0 : -1;
        return self->stage == TBX_SENT ? -1 : 0;
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP:
        *slot_of(socket) = NULL;
        self->socket = NULL;
        if (self->stage != TBX_RESPONDING) destroy(self);
        return 0;
    default: return 0;
    }
}
