#include "host/http/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    ACCEPTS_PER_WAKEUP = 64,  // so that open connections are served during a flood
    CLOSING_DESCRIPTORS = 32, // for evicted sockets that are not yet closed
    SPARE_DESCRIPTORS = 64,   // for the server's own files
    UNSENT_BYTES = 64 << 10,  // the kernel would hold megabytes for a client that does not read
};

static bool listen_at(tbx_listener *listener, struct sockaddr_in address) {
    socklen_t size = sizeof address;
    int fd = listener->socket = socket(AF_INET, SOCK_STREAM, 0);
    // Without SO_REUSEADDR, the last run's closed connections would hold the port for a minute.
    bool listening = fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                     bind(fd, (struct sockaddr *)&address, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
                     getsockname(fd, (struct sockaddr *)&address, &size) == 0;
    listener->port = ntohs(address.sin_port);
    return listening;
}

tbx_listen_outcome tbx_listener_open(tbx_listener *listener, const char *host, int port, tbx_error *error) {
    *listener = (tbx_listener){-1};
    struct addrinfo *found;
    if (getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) != 0) {
        tbx_error_set(error, "--host %s: expected an IPv4 address, or a name that has one", host);
        return TBX_CANNOT_LISTEN;
    }
    struct sockaddr_in address;
    memcpy(&address, found->ai_addr, sizeof address);
    freeaddrinfo(found);
    address.sin_port = htons((uint16_t)port);
    if (listen_at(listener, address)) return TBX_LISTENING;

    bool in_use = errno == EADDRINUSE;
    if (in_use)
        tbx_error_set(
            error, "TCP port %d on %s is already in use: stop the other program, or give another --http-port",
            port, host);
    else
        tbx_error_set(error, "cannot listen for HTTP on %s:%d: %s", host, port, strerror(errno));
    tbx_listener_close(listener);
    return in_use ? TBX_PORT_IN_USE : TBX_CANNOT_LISTEN;
}

// The limit may also be lowered: libwebsockets sizes its tables by it, and some systems set it at a billion.
int64_t tbx_listener_reserve_descriptors(tbx_listener *listener, size_t max_sockets) {
    struct rlimit files;
    rlim_t wanted = (rlim_t)listener->socket + max_sockets + CLOSING_DESCRIPTORS + SPARE_DESCRIPTORS;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = wanted < files.rlim_max ? wanted : files.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &files) != 0) getrlimit(RLIMIT_NOFILE, &files);
    listener->descriptor_limit = (int)files.rlim_cur - SPARE_DESCRIPTORS;
    return listener->descriptor_limit - listener->socket - CLOSING_DESCRIPTORS;
}

static bool configure_socket(int fd) {
    return fcntl(fd, F_SETFL, O_NONBLOCK) == 0 &&
           setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES}, sizeof(int)) == 0 &&
           setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0;
}

static void accept_waiting(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    const tbx_listener *listener = poll->data;
    for (int count = 0; count < ACCEPTS_PER_WAKEUP; count++) {
        struct sockaddr_in from;
        int fd = accept(listener->socket, (struct sockaddr *)&from, &(socklen_t){sizeof from});
        if (fd < 0) return;
        // A new descriptor is the lowest free one, so its number says how many are open.
        if (fd < listener->descriptor_limit && configure_socket(fd))
            listener->on_accept(listener->context, fd, from.sin_addr.s_addr);
        else
            close(fd);
        // Near the limit, accept one socket each turn of the loop, because evicted sockets take a few turns
        // to close.
        if (fd >= listener->descriptor_limit - CLOSING_DESCRIPTORS) return;
    }
}

void tbx_listener_start(tbx_listener *listener, uv_loop_t *loop, tbx_accept_callback *on_accept,
                        void *context) {
    listener->on_accept = on_accept;
    listener->context = context;
    uv_poll_init_socket(loop, &listener->poll, listener->socket);
    listener->poll.data = listener;
    uv_poll_start(&listener->poll, UV_READABLE, accept_waiting);
}

void tbx_listener_close(tbx_listener *listener) {
    if (listener->socket < 0) return;
    if (listener->on_accept) uv_close((uv_handle_t *)&listener->poll, NULL);
    close(listener->socket);
    listener->socket = -1;
}
