#include "host/http/http.h"

#include "host/http/connections.h"
#include "host/http/listener.h"
#include "host/http/request.h"
#include "host/http/request_origin.h"
#include "host/http/site.h"

#include <string.h>

struct tbx_http {
    tbx_listener listener;
    struct lws_context *context;
    struct lws_vhost *vhost;
    tbx_http_options options;
    tbx_websockets websockets;
    tbx_http_connections connections;
};

static tbx_http *http_of(struct lws *socket) {
    return lws_context_user(lws_get_context(socket));
}

static int refuse(struct lws *socket, unsigned status, const char *reason) {
    lws_return_http_status(socket, status, reason);
    return -1;
}

// Only WebSocket, and only at /play: the library would also take cleartext HTTP/2.
static int confirm_upgrade(struct lws *socket, const char *protocol) {
    const tbx_http_options *options = &http_of(socket)->options;
    char path[sizeof "/play"];
    if (strcasecmp(protocol, "websocket") != 0 ||
        lws_hdr_copy(socket, path, sizeof path, WSI_TOKEN_GET_URI) <= 0 || strcmp(path, "/play") != 0)
        return refuse(socket, HTTP_STATUS_NOT_FOUND, NULL);
    if (tbx_request_page_is_allowed(socket, options->origins)) return 0;
    tbx_metric_add(&tbx_hub_main_metrics(options->hub)->refusals[TBX_REFUSED_ORIGIN], 1);
    tbx_log_write(options->log, TBX_LOG_REFUSAL, "refused a browser: its page's origin is not in --origins");
    return refuse(socket, HTTP_STATUS_FORBIDDEN, "This page's origin is not in the server's --origins.");
}

static int handle_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in,
                        size_t size) {
    if (reason == LWS_CALLBACK_HTTP || reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        tbx_http_connection_on_request(socket);
    if (reason == LWS_CALLBACK_CLOSED_HTTP || reason == LWS_CALLBACK_RAW_ADOPT)
        tbx_http_connection_on_close(socket);
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return http_of(socket)->options.route(http_of(socket)->options.route_context, socket, in);
    case LWS_CALLBACK_HTTP_BODY:
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
    case LWS_CALLBACK_HTTP_WRITEABLE:
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP: return tbx_http_request_handle(socket, reason, (tbx_span){in, size});
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return confirm_upgrade(socket, in);
    case LWS_CALLBACK_RAW_ADOPT: return -1; // after CONNECT, which the library would keep open for ever
    case LWS_CALLBACK_ESTABLISHED:
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
    case LWS_CALLBACK_CLOSED:
        return tbx_websocket_handle(&http_of(socket)->websockets, socket, reason, (tbx_span){in, size});
    case LWS_CALLBACK_WSI_DESTROY:
        tbx_websocket_handle(&http_of(socket)->websockets, socket, reason, (tbx_span){0});
        tbx_http_connection_free(socket);
        return 0;
    default: return lws_callback_http_dummy(socket, reason, user, in, size);
    }
}

// The library closes a socket that it cannot take.
static void adopt(void *context, int descriptor, uint32_t ipv4) {
    tbx_http *http = context;
    struct lws *socket = lws_adopt_socket_vhost(http->vhost, descriptor);
    if (socket) tbx_http_connection_open(&http->connections, socket, ipv4);
}

// The library could listen by itself, but it does not say why a port was refused.
static bool open_port(tbx_listener *listener, const tbx_http_options *options, tbx_error *error) {
    tbx_listen_outcome outcome = tbx_listener_open(listener, options->host, options->port, error);
    if (outcome != TBX_PORT_IN_USE || !options->port_may_move) return outcome == TBX_LISTENING;
    if (tbx_listener_open(listener, options->host, 0, error) != TBX_LISTENING) return false;
    tbx_log_write(options->log, TBX_LOG_WARNING, "TCP port %d is in use, so browsers get port %d",
                  options->port, listener->port);
    return true;
}

static bool start_library(tbx_http *http, uv_loop_t *loop) {
    static const struct lws_protocols protocols[] = {{"tickbox", handle_event, sizeof(tbx_http_request *)},
                                                     {0}};
    const tbx_limits *limits = &http->options.hub->options.limits;
    // This time-out also applies to waiting for the next request, for more of a body, and for a client to
    // read.
    unsigned timeout_s = (unsigned)limits->header_timeout_s;
    struct lws_context_creation_info settings = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
        .foreign_loops = (void *[]){loop},
        .pcontext = &http->context,
        .user = http,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .headers = tbx_site_headers,
        .max_http_header_data = (unsigned short)limits->header_size,
        .timeout_secs = timeout_s,
        .timeout_secs_ah_idle = timeout_s,
        .keepalive_timeout = (int)timeout_s,
        .uid = -1,
        .gid = -1,
    };
    lws_set_log_level(0, NULL); // any client could fill the log through it
    http->context = lws_create_context(&settings);
    return http->context && (http->vhost = lws_create_vhost(http->context, &settings));
}

tbx_http *tbx_http_open(const tbx_http_options *options, tbx_error *error) {
    uv_loop_t *loop = options->loop;
    tbx_http *http = tbx_alloc(1, sizeof *http);
    http->options = *options;
    http->websockets = (tbx_websockets){options->hub, options->log, options->addresses, options->workers};
    tbx_websockets_open(&http->websockets, loop);
    if (open_port(&http->listener, options, error)) {
        tbx_http_connections_init(&http->connections, options->hub, options->addresses, &http->listener);
        if (start_library(http, loop)) {
            tbx_listener_start(&http->listener, loop, adopt, http);
            return http;
        }
        tbx_error_set(
            error, "libwebsockets did not start: is its libuv plug-in (libwebsockets-evlib-uv) installed?");
    }
    tbx_http_close(http);
    uv_run(loop, UV_RUN_NOWAIT);
    tbx_http_free(http);
    return NULL;
}

int tbx_http_port(const tbx_http *http) {
    return http->listener.port;
}

tbx_websockets *tbx_http_websockets(tbx_http *http) {
    return &http->websockets;
}

bool tbx_http_is_busy(const tbx_http *http) {
    return http->websockets.count > 0;
}

void tbx_http_close(tbx_http *http) {
    tbx_listener_close(&http->listener);
    tbx_websockets_close(&http->websockets);
    if (http->context) lws_context_destroy(http->context);
}

// On a loop that is not its own, the library takes two calls: one closes its handles, and one frees it.
void tbx_http_free(tbx_http *http) {
    if (http->context) lws_context_destroy(http->context);
    tbx_websockets_free(&http->websockets);
    free(http);
}
