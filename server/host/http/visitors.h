// The TCP connections that are open, and which of them gives way when there are too many. One that holds a
// seat in a match never does. For the main thread.
#ifndef TBX_HOST_HTTP_VISITORS_H
#define TBX_HOST_HTTP_VISITORS_H

#include "host/host.h"
#include "host/http/listener.h"
#include "host/line.h"

#include <libwebsockets.h>

typedef struct {
    tbx_host *host;
    int64_t count, descriptors;  // open; and the most that the process may use for them
    tbx_line requests, unseated; // HTTP connections; WebSockets with no seat
} tbx_visitors;

// A socket's opaque user data.
typedef struct {
    tbx_place place; // first, so that a pointer to it is one to this
    tbx_line *line;
    tbx_visitors *all; // NULL once it has been shown out
    struct lws *socket;
    void *websocket;
    int64_t opened_at_ns;
    bool has_asked;
} tbx_visitor;

void tbx_visitors_init(tbx_visitors *all, tbx_host *host, tbx_listener *listener);

void tbx_visitor_arrives(tbx_visitors *all, struct lws *socket, uint32_t ipv4);
void tbx_visitor_asks(struct lws *socket);                      // a request's head has come
void tbx_visitor_stands(struct lws *socket, tbx_source source); // it is a WebSocket with no seat
void tbx_visitor_sits(struct lws *socket);
void tbx_visitor_closes(struct lws *socket);
void tbx_visitor_is_gone(struct lws *socket);

static inline tbx_visitor *tbx_visitor_of(struct lws *socket) {
    return socket ? lws_get_opaque_user_data(socket) : NULL;
}

#endif
