// What the admin API, /metrics and the health checks can see and do. It is the context of their requests.
#ifndef TBX_HOST_ADMIN_ADMIN_H
#define TBX_HOST_ADMIN_ADMIN_H

#include "host/worker/worker.h"
#include "store/store.h"

#include <uv.h>

typedef struct {
    uv_loop_t *loop;
    tbx_hub *hub;
    tbx_log *log;
    tbx_worker *const *workers;
    tbx_store *store;    // NULL without --data or --backend
    const char *replays; // their folder; NULL without --data
    const char *version;
    int64_t started_at_ms; // since 1970
    bool public_metrics;
    tbx_texts tokens;                              // with none, the API is off
    void (*drain)(void *context, const char *why); // starts the server's shutdown
    const char *(*restart)(void *context);         // starts a restart, or returns why not
    void *host;                                    // the context of those

    bool is_stopping;          // set by the owner, after which calls are refused
    bool is_restarting;        // the program on disk is being tried
    tbx_error restart_refusal; // why the last restart did not happen; or empty
    size_t queries;            // waiting for the disk
} tbx_admin;

#endif
