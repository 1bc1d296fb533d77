// A transport for the SDK's core over libwebsockets' client, so that bots can connect as browsers do.
#ifndef TBX_LOAD_WEBSOCKET_H
#define TBX_LOAD_WEBSOCKET_H

#include "base/error.h"
#include "core/transport.h"

typedef struct {
    const char *url;
    char host[256], path[1024];
    char ip[16];
    int port;
    bool tls;
} tbx_websocket_address;

bool tbx_is_websocket_url(const char *text);
// The URL must outlast the address. Its host is looked up here, once: the library would block at each join.
bool tbx_websocket_resolve(const char *url, tbx_websocket_address *address, tbx_error *error);

// One thread's sockets. It must outlast its transports.
typedef struct tbx_websocket_context tbx_websocket_context;

tbx_websocket_context *tbx_websocket_context_open(const tbx_websocket_address *address, tbx_error *error);
void tbx_websocket_context_service(
    tbx_websocket_context *websockets); // reads and writes what it can without waiting
void tbx_websocket_context_free(tbx_websocket_context *websockets); // NULL is fine
tbx_transport *tbx_websocket_context_transport(tbx_websocket_context *websockets);

#endif
