#include "host/http/http.h"

#include "host/http/connections.h"
#include "host/http/listener.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum { EXPIRY_MS = 100 };

struct tbx_http {
    tbx_http_options options;
    tbx_listener listener;
    struct MHD_Daemon *daemon;
    tbx_http_connections connections;
    uv_poll_t poll; // on the library's epoll descriptor
    uv_idle_t idle; // active while the library has work left over
    uv_timer_t timer;
};

static enum MHD_Result handle_request(void *context, struct MHD_Connection *connection, const char *path,
                                      const char *method, const char *version, const char *body, size_t *size,
                                      void **slot) {
    (void)version;
    tbx_http *http = context;
    tbx_http_request *request = *slot;
    if (!request) {
        size_t head_size =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size;
        if ((int64_t)head_size > http->options.hub->options.limits.header_size ||
            strcmp(method, "CONNECT") == 0)
            return MHD_NO;
        request = *slot = tbx_request_new(connection, method, path, http->options.addresses);
        request->context = http->options.context;
        tbx_http_connection_enter(&http->connections, connection, TBX_AWAITS_BYTES);
        if (!request->body_is_too_large) return MHD_YES;
    } else if (*size > 0) {
        tbx_request_add_to_body(request, (tbx_span){(const uint8_t *)body, *size});
        *size = 0;
        return MHD_YES;
    }
    tbx_http_connection_enter(&http->connections, connection, TBX_IS_ANSWERED);
    return tbx_request_answer(request, http->options.respond);
}

static void end_request(void *context, struct MHD_Connection *connection, void **slot,
                        enum MHD_RequestTerminationCode code) {
    const tbx_http_request *request = *slot;
    if (request && code == MHD_REQUEST_TERMINATED_COMPLETED_OK &&
        request->status != MHD_HTTP_SWITCHING_PROTOCOLS)
        tbx_http_connection_enter(&((tbx_http *)context)->connections, connection, TBX_AWAITS_BYTES);
    tbx_request_free(*slot);
    *slot = NULL;
}

static void run(uv_idle_t *idle) {
    const tbx_http *http = idle->data;
    MHD_UNSIGNED_LONG_LONG wait_ms;
    MHD_run(http->daemon);
    if (MHD_get_timeout(http->daemon, &wait_ms) == MHD_YES && wait_ms == 0)
        uv_idle_start(idle, run);
    else
        uv_idle_stop(idle);
}

static void run_when_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    run(&((tbx_http *)poll->data)->idle);
}

static void expire(uv_timer_t *timer) {
    tbx_http *http = timer->data;
    tbx_http_connections_expire(&http->connections);
    run(&http->idle);
}

// The library closes a socket that it cannot take.
static void adopt(void *context, int descriptor, const struct sockaddr *peer, socklen_t size) {
    tbx_http *http = context;
    MHD_add_connection(http->daemon, descriptor, peer, size);
    uv_idle_start(&http->idle, run);
}

// The library could listen by itself, but it does not say why a port was refused, and when it is full it
// keeps the oldest connections.
static bool open_port(tbx_listener *listener, const tbx_http_options *options, tbx_error *error) {
    tbx_listen_outcome outcome = tbx_listener_open(listener, options->host, options->port, error);
    if (outcome != TBX_PORT_IN_USE || !options->port_may_move) return outcome == TBX_LISTENING;
    if (tbx_listener_open(listener, options->host, 0, error) != TBX_LISTENING) return false;
    tbx_log_write(options->log, TBX_LOG_WARNING, "TCP port %d is in use, so browsers get port %d",
                  options->port, listener->port);
    return true;
}

static struct MHD_Daemon *start_library(tbx_http *http) {
    // A connection's memory holds its head, a copy of its cookies, and the head of the reply.
    size_t memory = 2 * (size_t)http->options.hub->options.limits.header_size + 8192;
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME |
                                MHD_ALLOW_UPGRADE,
                            0, NULL, NULL, handle_request, http,            //
                            MHD_OPTION_NOTIFY_COMPLETED, end_request, http, //
                            MHD_OPTION_NOTIFY_CONNECTION, tbx_http_connections_notify, &http->connections,
                            MHD_OPTION_CONNECTION_LIMIT, UINT_MAX,      //
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, memory, //
                            MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, MHD_OPTION_END);
}

tbx_http *tbx_http_open(const tbx_http_options *options, tbx_error *error) {
    tbx_http *http = tbx_alloc(1, sizeof *http);
    http->options = *options;
    http->connections.hub = options->hub;
    http->connections.addresses = options->addresses;
    http->connections.queue.maximum = options->descriptors.http_connections;
    http->connections.queue.maximum_per_source = options->hub->options.limits.address_sockets;
    if (open_port(&http->listener, options, error) && !(http->daemon = start_library(http)))
        tbx_error_set(error, "cannot serve HTTP: %s", strerror(errno));
    if (!http->daemon) {
        tbx_listener_close(&http->listener);
        free(http);
        return NULL;
    }
    uv_poll_init(options->loop, &http->poll,
                 MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_idle_init(options->loop, &http->idle);
    uv_timer_init(options->loop, &http->timer);
    http->poll.data = http->idle.data = http->timer.data = http;
    uv_poll_start(&http->poll, UV_READABLE, run_when_ready);
    uv_timer_start(&http->timer, expire, EXPIRY_MS, EXPIRY_MS);
    tbx_listener_start(&http->listener, options->loop, options->descriptors.highest_socket, adopt, http);
    return http;
}

int tbx_http_port(const tbx_http *http) {
    return http->listener.port;
}

void tbx_http_close(tbx_http *http) {
    tbx_listener_close(&http->listener);
    uv_close((uv_handle_t *)&http->poll, NULL);
    uv_close((uv_handle_t *)&http->idle, NULL);
    uv_close((uv_handle_t *)&http->timer, NULL);
}

void tbx_http_free(tbx_http *http) {
    MHD_run(http->daemon); // sends the last replies
    MHD_stop_daemon(http->daemon);
    free(http);
}
