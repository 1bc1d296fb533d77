// Tracks the open TCP connections, and evicts the oldest when there are too many. A connection with a seat in
// a match is never evicted. For the main thread.
#ifndef TBX_HOST_HTTP_CONNECTIONS_H
#define TBX_HOST_HTTP_CONNECTIONS_H

#include "host/http/listener.h"
#include "host/net/addresses.h"
#include "host/net/eviction_queue.h"
#include "hub/hub.h"

#include <libwebsockets.h>

typedef struct {
    const tbx_hub *hub;
    const tbx_addresses *addresses;
    int64_t count, descriptors;            // open connections, and the descriptors available to them
    tbx_eviction_queue requests, unseated; // HTTP connections; WebSockets with no seat
} tbx_http_connections;

// A socket's opaque user data.
typedef struct {
    tbx_eviction_entry entry; // first, so that a pointer to it can be cast to this struct
    tbx_eviction_queue *queue;
    tbx_http_connections *all; // NULL once it has been evicted
    struct lws *socket;
    void *websocket;
    int64_t opened_at_ns;
    bool has_request;
} tbx_http_connection;

void tbx_http_connections_init(tbx_http_connections *all, const tbx_hub *hub, const tbx_addresses *addresses,
                               tbx_listener *listener);

void tbx_http_connection_open(tbx_http_connections *all, struct lws *socket, uint32_t ipv4);
void tbx_http_connection_on_request(struct lws *socket); // its headers have arrived
void tbx_http_connection_set_unseated(struct lws *socket,
                                      tbx_source source); // for a WebSocket
void tbx_http_connection_set_seated(struct lws *socket);
void tbx_http_connection_on_close(struct lws *socket);
void tbx_http_connection_free(struct lws *socket);

static inline tbx_http_connection *tbx_http_connection_of(struct lws *socket) {
    return socket ? lws_get_opaque_user_data(socket) : NULL;
}

#endif
