// One WebSocket as a link: each binary message is one message of the protocol.
#ifndef TBX_HOST_WEBSOCKET_SOCKET_H
#define TBX_HOST_WEBSOCKET_SOCKET_H

#include "base/rate_limiter.h"
#include "host/net/eviction_queue.h"
#include "session/server.h"

// What a worker's sockets share.
typedef struct {
    tbx_server *server;
    const tbx_limits *limits;
    tbx_metrics *metrics;
    int64_t now_ns;
    size_t frames;
    tbx_eviction_queue unseated;
} tbx_socket_owner;

typedef struct {
    tbx_link link; // first, so that a pointer to it can be cast to this struct
    tbx_socket_owner *owner;
    tbx_connection *connection; // NULL while it moves or closes
    struct wslay_event_context *framing;
    int descriptor;
    enum { TBX_SOCKET_OPEN, TBX_SOCKET_MOVING, TBX_SOCKET_CLOSING, TBX_SOCKET_DEAD } state;
    bool is_readable, is_in_data_frame;
    tbx_bytes early, unsent;
    tbx_rate_limiter frame_limiter;
    tbx_eviction_entry entry;
    int64_t close_by_ns;
    size_t next_worker;
    uint8_t ticket[TBX_TICKET_SIZE];
    size_t received;
    uint8_t message[TBX_MAX_PACKET + 1]; // the extra byte shows that a message is too long
} tbx_socket;

tbx_socket *tbx_socket_new(int descriptor, tbx_span early, tbx_source source, bool is_private);
void tbx_socket_free(tbx_socket *self);

// Connects it to the owner's server. One that has moved joins with its ticket, as a redirected client would.
void tbx_socket_adopt(tbx_socket *self, tbx_socket_owner *owner);

// `events` are poll's.
void tbx_socket_receive(tbx_socket *self, int events);
void tbx_socket_flush(tbx_socket *self);

#endif
