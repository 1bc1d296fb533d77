// A link from a socket on the main thread to a worker's server, by letters.
//
// The main thread makes it, and its last letter is HANG_UP. The worker answers that with RELEASED, and the
// main thread then frees it: so no letter outlives its tunnel.
#ifndef TBX_HOST_TUNNEL_H
#define TBX_HOST_TUNNEL_H

#include "host/mailbox.h"
#include "session/server.h"

enum {
    // To a worker
    TBX_LETTER_OPEN,
    TBX_LETTER_MESSAGE,
    TBX_LETTER_HANG_UP, // `number` is whether the client meant it
    // To the main thread
    TBX_LETTER_CONTROL,
    TBX_LETTER_SNAPSHOT, // `number` is the batch: a later one's snapshots replace any still waiting
    TBX_LETTER_CLOSE,
    TBX_LETTER_MOVE, // to the worker `number`, with a ticket
    TBX_LETTER_RELEASED,
};

// A worker's end of all its tunnels.
typedef struct {
    tbx_mailbox inbox;
    tbx_mailbox *replies; // the main thread's, and what wakes it:
    uv_async_t *bell;
    tbx_server *server; // NULL while it takes nobody
    uint64_t batch;
    bool has_replied;
} tbx_tunnels;

typedef struct {
    tbx_link link; // first, so that the server's pointer is one to this
    tbx_tunnels *end;
    tbx_connection *connection; // the worker's alone
    void *socket;               // the main thread's alone; NULL once it has hung up
    // Bytes on their way: messages up, control messages down until they are written, and snapshots down.
    atomic_size_t unread, backlog, unsent;
} tbx_tunnel;

// For the main thread. Sending fails if too much is unread.
tbx_tunnel *tbx_tunnel_open(tbx_tunnels *end, void *socket, tbx_source source, bool is_private);
bool tbx_tunnel_send(tbx_tunnel *tunnel, tbx_span message);
void tbx_tunnel_hang_up(tbx_tunnel *tunnel, bool deliberate);

// For the worker: before its ticks, and after them.
void tbx_tunnels_drain(tbx_tunnels *end);
void tbx_tunnels_flush(tbx_tunnels *end);

#endif
