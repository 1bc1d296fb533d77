// A TCP port, on IPv4 and IPv6, which hands each connection to its owner.
#ifndef TBX_HOST_HTTP_LISTENER_H
#define TBX_HOST_HTTP_LISTENER_H

#include "base/error.h"

#include <uv.h>

typedef void tbx_accept_callback(void *context, int socket, const struct sockaddr *peer, socklen_t size);

typedef struct {
    int sockets[2]; // IPv4's and IPv6's, or -1
    uv_poll_t polls[2];
    int port, highest_socket;
    tbx_accept_callback *on_accept;
    void *context;
} tbx_listener;

typedef enum { TBX_LISTENING, TBX_PORT_IN_USE, TBX_CANNOT_LISTEN } tbx_listen_outcome;

// Port 0 takes any free one. 0.0.0.0 and 127.0.0.1 also stand for :: and ::1, where the machine has IPv6.
tbx_listen_outcome tbx_listener_open(tbx_listener *listener, const char *host, int port, tbx_error *error);

// A connection whose descriptor is above `highest_socket` is closed at once.
void tbx_listener_start(tbx_listener *listener, uv_loop_t *loop, int highest_socket,
                        tbx_accept_callback *on_accept, void *context);

// Once started, the listener must outlive the loop's run.
void tbx_listener_close(tbx_listener *listener);

#endif
