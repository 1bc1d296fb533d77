// The WebSocket handshake, after which a worker gets the socket.
#ifndef TBX_HOST_HTTP_UPGRADE_H
#define TBX_HOST_HTTP_UPGRADE_H

#include "host/http/request.h"
#include "host/system/log.h"
#include "host/websocket/websockets.h"

// The context of tbx_serve_upgrade.
typedef struct {
    const tbx_hub *hub;
    tbx_log *log;
    tbx_websockets *websockets;
    const char *origins; // sites that may open a WebSocket, separated by commas; NULL for any
    bool has_warned_of_proxy;
} tbx_upgrades;

tbx_responder tbx_serve_upgrade;

#endif
