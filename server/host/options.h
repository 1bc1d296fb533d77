// What `tickbox serve` was asked for.
#ifndef TBX_HOST_OPTIONS_H
#define TBX_HOST_OPTIONS_H

#include "host/net/addresses.h"
#include "host/restart.h"
#include "host/system/log.h"

typedef struct {
    const char *host, *http_host;
    const char *share;        // the folder with the page and the web SDK
    const char *public_ports; // a list with commas, or NULL
    const char *secret_file, *audience, *key_file, *data, *backend;
    int64_t port, http_port, threads, bots, drain_timeout_s;
    int64_t allocation_timeout_s, max_replay_mb;
    bool http_port_may_move; // to a free one, if it is in use
    bool watch, requires_encryption;
    tbx_key_pair key;
    const char *version, *admin_token_file;
    bool public_metrics;
    const char *origins; // sites that may open a WebSocket, separated by commas; NULL for any
    tbx_address_options addresses;
    tbx_limits limits;
    tbx_log_options log;
    char *const *command; // that started the process
    tbx_inheritance inherited;
} tbx_host_options;

#endif
