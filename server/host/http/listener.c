#define _GNU_SOURCE
#include "host/http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    ACCEPTS_PER_WAKEUP = 64, // so that open connections are served during a flood
    UNSENT_BYTES = 64 << 10, // the kernel would hold megabytes for a client that does not read
    IPV4 = 0,
    IPV6,
};

// Returns the socket, or -1. errno is 0 if the host has no address of that family.
static int listen_at(const char *host, int family, int *port) {
    char service[8];
    struct addrinfo *found;
    snprintf(service, sizeof service, "%d", *port);
    int failure = getaddrinfo(host, service,
                              &(struct addrinfo){.ai_family = family, .ai_socktype = SOCK_STREAM}, &found);
    errno = 0;
    if (failure) return -1;
    struct sockaddr_in6 bound = {0}; // whose port lies where IPv4's does
    int fd = socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    // Without SO_REUSEADDR, the last run's closed connections would hold the port for a minute. Connections
    // inherit the TCP options.
    bool listens =
        fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES}, sizeof(int)) == 0 &&
        (family == AF_INET || setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){1}, sizeof(int)) == 0) &&
        bind(fd, found->ai_addr, found->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)&bound, &(socklen_t){sizeof bound}) == 0;
    failure = errno;
    freeaddrinfo(found);
    if (!listens && fd >= 0) close(fd);
    if (listens) *port = ntohs(bound.sin6_port);
    errno = failure;
    return listens ? fd : -1;
}

tbx_listen_outcome tbx_listener_open(tbx_listener *listener, const char *host, int port, tbx_error *error) {
    bool is_any = strcmp(host, "0.0.0.0") == 0 || strcmp(host, "::") == 0;
    *listener = (tbx_listener){{-1, -1}, .port = port};
    listener->sockets[IPV4] = listen_at(is_any ? "0.0.0.0" : host, AF_INET, &listener->port);
    if (listener->sockets[IPV4] >= 0 || errno == 0)
        listener->sockets[IPV6] = listen_at(is_any                           ? "::"
                                            : strcmp(host, "127.0.0.1") == 0 ? "::1"
                                                                             : host,
                                            AF_INET6, &listener->port);
    if (listener->sockets[IPV4] >= 0 || listener->sockets[IPV6] >= 0) return TBX_LISTENING;
    if (errno == EADDRINUSE) {
        tbx_error_set(
            error, "TCP port %d on %s is already in use: stop the other program, or give another --http-port",
            port, host);
        return TBX_PORT_IN_USE;
    }
    tbx_error_set(error, "cannot listen for HTTP on %s:%d: %s", host, port,
                  errno ? strerror(errno) : "--http-host expects an address, or a name that has one");
    return TBX_CANNOT_LISTEN;
}

static void accept_waiting(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    const tbx_listener *listener = poll->data;
    for (int count = 0; count < ACCEPTS_PER_WAKEUP; count++) {
        struct sockaddr_storage peer;
        socklen_t size = sizeof peer;
        int fd = accept4(listener->sockets[poll - listener->polls], (struct sockaddr *)&peer, &size,
                         SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0) return;
        // A new descriptor is the lowest free one, so its number says how many are open.
        if (fd <= listener->highest_socket)
            listener->on_accept(listener->context, fd, (struct sockaddr *)&peer, size);
        else
            close(fd);
        // Near the limit, evicted sockets need a turn of the loop to close.
        if (fd >= listener->highest_socket - ACCEPTS_PER_WAKEUP) return;
    }
}

void tbx_listener_start(tbx_listener *listener, uv_loop_t *loop, int highest_socket,
                        tbx_accept_callback *on_accept, void *context) {
    listener->highest_socket = highest_socket;
    listener->on_accept = on_accept;
    listener->context = context;
    for (int family = IPV4; family <= IPV6; family++) {
        if (listener->sockets[family] < 0) continue;
        uv_poll_init_socket(loop, &listener->polls[family], listener->sockets[family]);
        listener->polls[family].data = listener;
        uv_poll_start(&listener->polls[family], UV_READABLE, accept_waiting);
    }
}

void tbx_listener_close(tbx_listener *listener) {
    for (int family = IPV4; family <= IPV6; family++) {
        if (listener->sockets[family] < 0) continue;
        if (listener->on_accept) uv_close((uv_handle_t *)&listener->polls[family], NULL);
        close(listener->sockets[family]);
        listener->sockets[family] = -1;
    }
}
