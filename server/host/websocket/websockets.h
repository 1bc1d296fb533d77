// The server's WebSockets, after their upgrade. A worker owns each, and reads and writes it once a tick.
#ifndef TBX_HOST_WEBSOCKET_WEBSOCKETS_H
#define TBX_HOST_WEBSOCKET_WEBSOCKETS_H

#include "session/server.h"

typedef struct tbx_websockets tbx_websockets;

// Past `maximum`, the oldest socket with no seat is closed.
tbx_websockets *tbx_websockets_new(tbx_hub *hub, int64_t maximum);
void tbx_websockets_free(tbx_websockets *all); // once the workers have ended

// Any thread may call these. Adding takes the descriptor. `early` came with the upgrade request.
void tbx_websockets_add(tbx_websockets *all, int descriptor, tbx_span early, tbx_source source,
                        bool is_private);
bool tbx_websockets_are_open(const tbx_websockets *all);

// For the worker, which receives before its ticks and flushes after them. Receiving returns how many frames
// came. `server` is NULL once the worker is stopping.
size_t tbx_websockets_receive(tbx_websockets *all, size_t worker, tbx_server *server);
void tbx_websockets_flush(tbx_websockets *all, size_t worker);

#endif
