// A tunnel links a WebSocket on the main thread to a worker's server, through a queue in each direction.
//
// The main thread creates the tunnel, and its last message is DISCONNECT. The worker answers with RELEASED,
// and the main thread then frees the tunnel, so no message outlives it.
#ifndef TBX_HOST_WORKER_TUNNEL_H
#define TBX_HOST_WORKER_TUNNEL_H

#include "session/server.h"
#include "threads/queue.h"

enum {
    // To a worker
    TBX_TUNNEL_OPEN,
    TBX_TUNNEL_DATA,
    TBX_TUNNEL_DISCONNECT, // `number` is whether the client left deliberately
    // To the main thread
    TBX_TUNNEL_CONTROL,
    TBX_TUNNEL_SNAPSHOT, // `number` is the batch; a later batch replaces unsent snapshots
    TBX_TUNNEL_CLOSE,
    TBX_TUNNEL_MOVE, // to the worker `number`, with a ticket
    TBX_TUNNEL_RELEASED,
};

// A worker's end of all its tunnels.
typedef struct {
    tbx_queue inbox;
    tbx_queue *replies; // the main thread's queue
    uv_async_t *wakeup;
    tbx_server *server; // NULL once the worker is stopping
    uint64_t batch;
    bool has_replied;
} tbx_tunnels;

typedef struct {
    tbx_link link; // first, so that a pointer to it can be cast to this struct
    tbx_tunnels *end;
    tbx_connection *connection; // used only by the worker
    void *socket;               // used only by the main thread; NULL once closed
    // Bytes in transit: messages to the worker, control messages not yet written to the socket, and snapshots
    // to the main thread.
    atomic_size_t unread, backlog, unsent;
} tbx_tunnel;

// The header of each item in an inbox or in `replies`. The item's payload is the message's bytes.
typedef struct {
    int type;
    tbx_tunnel *tunnel;
    uint64_t number;
} tbx_tunnel_message;

// Each tunnel limits its own bytes, so these queues need no bound of their own.
static inline void tbx_tunnel_queue_init(tbx_queue *queue) {
    tbx_queue_init(queue, sizeof(tbx_tunnel_message), 0);
}

// For the main thread. Sending fails if the worker has too many unread bytes.
tbx_tunnel *tbx_tunnel_open(tbx_tunnels *end, void *socket, tbx_source source, bool is_private);
bool tbx_tunnel_send(tbx_tunnel *tunnel, tbx_span message);
void tbx_tunnel_close(tbx_tunnel *tunnel, bool deliberate);

// For the worker, which receives before its ticks and flushes after them.
void tbx_tunnels_receive(tbx_tunnels *end);
void tbx_tunnels_flush(tbx_tunnels *end);

#endif
