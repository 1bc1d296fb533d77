// The load tester's WebSocket transport, over libwebsockets.
#include "load/websocket.h"

#include "base/memory.h"
#include "load/clock.h"
#include "wire/control.h"

#include <arpa/inet.h>
#include <libwebsockets.h>
#include <netdb.h>
#include <string.h>

enum {
    MAX_UNSENT_BYTES = 4096, // past this, inputs are dropped: the next packet repeats them
    CLOSED_TO_RESUME = 4000, // the server keeps the seat
    FAREWELL_S = 2,
};

struct tbx_websocket_context {
    const tbx_websocket_address *address;
    struct lws_context *context;
};

typedef struct {
    int type;
    size_t size; // of the bytes that follow
} arrival_header;

typedef struct {
    tbx_bytes bytes;
    size_t taken;
} arrival_queue;

typedef struct {
    tbx_transport transport; // first, so that a tbx_transport pointer casts to this
    tbx_websocket_context *websockets;
    struct lws *socket;
    bool linked;
    arrival_queue arrivals, unsent;
    tbx_bytes message; // the pieces so far
} websocket;

static void put(arrival_queue *entries, int type, tbx_span bytes) {
    TBX_ERASE(&entries->bytes, 0, entries->taken);
    entries->taken = 0;
    tbx_bytes_append(&entries->bytes, &(arrival_header){type, bytes.size}, sizeof(arrival_header));
    tbx_bytes_append(&entries->bytes, bytes.data, bytes.size);
}

static bool is_empty(const arrival_queue *entries) {
    return entries->taken == entries->bytes.count;
}

// The returned bytes are valid until the next `put`.
static tbx_arrival take(arrival_queue *entries) {
    arrival_header head;
    const uint8_t *next = entries->bytes.items + entries->taken;
    memcpy(&head, next, sizeof head);
    entries->taken += sizeof head + head.size;
    return (tbx_arrival){head.type, .bytes = {next + sizeof head, head.size}};
}

// A message that is too long becomes an empty one, which the core rejects as malformed.
static void take_piece(websocket *self, tbx_span piece) {
    if (self->message.count <= TBX_MAX_CONTROL) tbx_bytes_append(&self->message, piece.data, piece.size);
    if (!lws_is_final_fragment(self->socket)) return;
    size_t size = self->message.count <= TBX_MAX_CONTROL ? self->message.count : 0;
    put(&self->arrivals, TBX_ARRIVAL_MESSAGE, (tbx_span){self->message.items, size});
    self->message.count = 0;
}

static bool write_next(websocket *self) {
    if (is_empty(&self->unsent)) return true;
    uint8_t frame[LWS_PRE + TBX_MAX_PACKET];
    tbx_span message = take(&self->unsent).bytes;
    memcpy(frame + LWS_PRE, message.data, message.size);
    if (!is_empty(&self->unsent)) lws_callback_on_writable(self->socket);
    return lws_write(self->socket, frame + LWS_PRE, message.size, LWS_WRITE_BINARY) >= 0;
}

static void lose_socket(websocket *self, const char *why) {
    char text[512];
    snprintf(text, sizeof text, "could not connect to %.300s: %.100s", self->websockets->address->url,
             why ? why : "is the server running?");
    put(&self->arrivals, self->linked ? TBX_ARRIVAL_UNLINKED : TBX_ARRIVAL_FAILED, tbx_span_of(text));
    if (self->socket) lws_set_opaque_user_data(self->socket, NULL);
    self->socket = NULL;
    self->linked = false;
}

static int handle(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    (void)user;
    websocket *self = socket ? lws_get_opaque_user_data(socket) : NULL;
    // A socket whose transport has released it closes as soon as it is writable, with the close code already
    // set.
    if (!self) return reason == LWS_CALLBACK_CLIENT_WRITEABLE ? -1 : 0;
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        self->linked = true;
        put(&self->arrivals, TBX_ARRIVAL_LINKED, tbx_span_of(""));
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE: take_piece(self, (tbx_span){in, size}); return 0;
    case LWS_CALLBACK_CLIENT_WRITEABLE: return write_next(self) ? 0 : -1;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR: lose_socket(self, in); return 0;
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY: lose_socket(self, NULL); return 0;
    default: return 0;
    }
}

static double now(tbx_transport *transport) {
    (void)transport;
    return tbx_steady_seconds();
}

static void open_link(tbx_transport *transport) {
    websocket *self = (websocket *)transport;
    const tbx_websocket_address *address = self->websockets->address;
    struct lws_client_connect_info settings = {
        .context = self->websockets->context,
        .address = address->ip,
        .port = address->port,
        .host = address->host,
        .path = address->path,
        .ssl_connection = (address->tls ? LCCSCF_USE_SSL : 0) | LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
        .alpn = "http/1.1",
        .opaque_user_data = self,
    };
    self->socket = lws_client_connect_via_info(&settings);
    if (!self->socket && is_empty(&self->arrivals)) lose_socket(self, NULL);
}

static void close_link(tbx_transport *transport, bool tell_server) {
    websocket *self = (websocket *)transport;
    if (self->socket) {
        lws_set_opaque_user_data(self->socket, NULL);
        lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, self->linked ? FAREWELL_S : LWS_TO_KILL_ASYNC);
    }
    if (self->linked) {
        lws_close_reason(self->socket, tell_server ? LWS_CLOSE_STATUS_NORMAL : CLOSED_TO_RESUME, NULL, 0);
        lws_callback_on_writable(self->socket);
    }
    self->socket = NULL;
    self->linked = false;
    self->arrivals.taken = self->arrivals.bytes.count;
    self->unsent.taken = self->unsent.bytes.count;
    self->message.count = 0;
}

static void send_message(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    websocket *self = (websocket *)transport;
    bool choked = self->unsent.bytes.count - self->unsent.taken > MAX_UNSENT_BYTES;
    if (!self->linked || message.size > TBX_MAX_PACKET || (channel == TBX_CHANNEL_STREAM && choked)) return;
    put(&self->unsent, TBX_ARRIVAL_MESSAGE, message);
    lws_callback_on_writable(self->socket);
}

// A WebSocket has no channels, and needs none: only the stream's messages are arrays.
static bool receive(tbx_transport *transport, tbx_arrival *arrival) {
    websocket *self = (websocket *)transport;
    if (is_empty(&self->arrivals)) return false;
    *arrival = take(&self->arrivals);
    tbx_reader reader = tbx_reader_of(arrival->bytes);
    if (arrival->type == TBX_ARRIVAL_MESSAGE && tbx_read_item(&reader).type == TBX_MSGPACK_ARRAY)
        arrival->channel = TBX_CHANNEL_STREAM;
    return true;
}

static void flush(tbx_transport *transport) {
    (void)transport;
}

static void free_transport(tbx_transport *transport) {
    websocket *self = (websocket *)transport;
    close_link(transport, false);
    free(self->arrivals.bytes.items);
    free(self->unsent.bytes.items);
    free(self->message.items);
    free(self);
}

tbx_transport *tbx_websocket_context_transport(tbx_websocket_context *websockets) {
    websocket fresh = {{now, open_link, close_link, send_message, receive, flush, free_transport},
                       websockets};
    return tbx_clone(&fresh, sizeof fresh);
}

tbx_websocket_context *tbx_websocket_context_open(const tbx_websocket_address *address, tbx_error *error) {
    static const struct lws_protocols protocols[] = {{"tickbox", handle}, {0}};
    struct lws_context_creation_info settings = {
        .options = address->tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .http_proxy_address = "", // otherwise it takes a proxy from the environment
        .uid = -1,
        .gid = -1,
    };
    lws_set_log_level(0, NULL);
    tbx_websocket_context fresh = {address, lws_create_context(&settings)};
    if (fresh.context) return tbx_clone(&fresh, sizeof fresh);
    tbx_error_set(error, "libwebsockets did not start");
    return NULL;
}

void tbx_websocket_context_service(tbx_websocket_context *websockets) {
    lws_service(websockets->context, -1);
}

void tbx_websocket_context_free(tbx_websocket_context *websockets) {
    if (websockets) lws_context_destroy(websockets->context);
    free(websockets);
}

bool tbx_is_websocket_url(const char *text) {
    return strncmp(text, "ws://", strlen("ws://")) == 0 || strncmp(text, "wss://", strlen("wss://")) == 0;
}

bool tbx_websocket_resolve(const char *url, tbx_websocket_address *address, tbx_error *error) {
    char parts[sizeof address->path - 1];
    const char *scheme, *host, *path;
    if (snprintf(parts, sizeof parts, "%s", url) >= (int)sizeof parts ||
        lws_parse_uri(parts, &scheme, &host, &address->port, &path) != 0 || address->port < 1 ||
        address->port > UINT16_MAX)
        return TBX_FAIL(error, "expected a URL such as ws://example.com:7780/play, found \"%s\"", url);
    address->url = url;
    address->tls = strcmp(scheme, "wss") == 0;
    snprintf(address->host, sizeof address->host, "%s", host);
    snprintf(address->path, sizeof address->path, "/%s", *path && strcmp(path, "/") != 0 ? path : "play");

    struct addrinfo *found;
    if (getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) != 0)
        return TBX_FAIL(error, "found no IPv4 address for \"%s\"", host);
    inet_ntop(AF_INET, &((struct sockaddr_in *)found->ai_addr)->sin_addr, address->ip, sizeof address->ip);
    freeaddrinfo(found);
    return true;
}
