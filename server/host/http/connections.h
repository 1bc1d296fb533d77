// Tracks the HTTP connections. It closes the longest idle when there are too many, and any that is slow to
// send a request. For the main thread.
#ifndef TBX_HOST_HTTP_CONNECTIONS_H
#define TBX_HOST_HTTP_CONNECTIONS_H

#include "host/net/addresses.h"
#include "host/net/eviction_queue.h"
#include "hub/hub.h"

#include <microhttpd.h>

// Set `hub`, `addresses` and the queue's limits, and zero the rest.
typedef struct {
    const tbx_hub *hub;
    const tbx_addresses *addresses;
    tbx_eviction_queue queue;
} tbx_http_connections;

// libmicrohttpd's callback for connections that open and close.
void tbx_http_connections_notify(void *context, struct MHD_Connection *connection, void **slot,
                                 enum MHD_ConnectionNotificationCode code);

// Call it a few times a second. The library's own time-out would start again at each byte.
void tbx_http_connections_expire(tbx_http_connections *all);

typedef enum { TBX_AWAITS_FIRST_HEAD, TBX_AWAITS_BYTES, TBX_IS_ANSWERED } tbx_http_phase;

void tbx_http_connection_enter(tbx_http_connections *all, struct MHD_Connection *connection,
                               tbx_http_phase phase);

// After an upgrade, so that nothing here shuts the socket that a worker now has.
void tbx_http_connection_forget(struct MHD_Connection *connection);

#endif
