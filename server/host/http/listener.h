// A listening TCP socket, which hands each connection to its owner and refuses those past a limit.
#ifndef TBX_HOST_HTTP_LISTENER_H
#define TBX_HOST_HTTP_LISTENER_H

#include "base/error.h"

#include <uv.h>

typedef void tbx_accept_callback(void *context, int socket, uint32_t ipv4);

typedef struct {
    int socket, port;
    int descriptor_limit;
    uv_poll_t poll;
    tbx_accept_callback *on_accept;
    void *context;
} tbx_listener;

typedef enum { TBX_LISTENING, TBX_PORT_IN_USE, TBX_CANNOT_LISTEN } tbx_listen_outcome;

// Port 0 takes any free one.
tbx_listen_outcome tbx_listener_open(tbx_listener *listener, const char *host, int port, tbx_error *error);

// Sets the process's limit on open files to fit `max_sockets`, as far as the system allows. Returns how many
// sockets fit.
int64_t tbx_listener_reserve_descriptors(tbx_listener *listener, size_t max_sockets);

void tbx_listener_start(tbx_listener *listener, uv_loop_t *loop, tbx_accept_callback *on_accept,
                        void *context);

// Once started, the listener must outlive the loop's run.
void tbx_listener_close(tbx_listener *listener);

#endif
