// Hosting a game. The main thread has the signals and the HTTP port, and the workers have the matches.
#ifndef TBX_HOST_HOST_H
#define TBX_HOST_HOST_H

#include "host/addresses.h"
#include "host/worker.h"
#include "store/store.h"

typedef struct {
    const char *host;
    const char *share;        // the folder with the page and the web SDK
    const char *public_ports; // a list with commas, or NULL
    const char *secret_file, *key_file, *data;
    int64_t port, http_port, threads, bots, drain_timeout_s;
    int64_t allocation_timeout_s, max_replay_mb;
    bool http_port_may_move; // to a free one, if it is in use
    bool watch, requires_encryption;
    tbx_key_pair key;
    const char *version, *admin_token_file;
    bool public_metrics;
    const char *origins; // that may open a WebSocket: a list with commas, or NULL for any
    tbx_address_options addresses;
    tbx_limits limits;
    tbx_log_options log;
} tbx_host_options;

// Takes what `game` holds, and runs until it is stopped. Returns false if it could not start.
bool tbx_host_run(tbx_game *game, const tbx_host_options *options, tbx_error *error);

// What the main thread's parts share.
typedef struct {
    const tbx_host_options *options;
    uv_loop_t loop;
    tbx_log *log;
    tbx_hub *hub;
    tbx_store *store; // NULL without --data
    tbx_addresses *addresses;
    tbx_worker *workers[TBX_MAX_WORKERS];
    int ports[TBX_MAX_WORKERS];
    tbx_texts admin_tokens;
    size_t admin_queries;  // waiting for the disk
    int64_t started_at_ms; // since 1970
    struct tbx_http *http;
    struct tbx_watch *watch;
    struct tbx_agones *agones;
    struct tbx_secret_watch *secrets;
    char *replays; // their folder, or NULL without --data

    enum { TBX_SERVING, TBX_DRAINING, TBX_STOPPING } phase;
    uv_signal_t signals[2];
    size_t signals_taken;
    uv_timer_t chores;
    int64_t stop_by_ns, joins_when_idle;
} tbx_host;

// No new match or player; each round may finish within --drain-timeout; then the host stops.
void tbx_host_drain(tbx_host *host, const char *why);

// Whether every worker has ticked in the last two seconds.
bool tbx_host_is_ticking(const tbx_host *host);

#endif
