// A worker: a thread with a UDP port and whole matches, which it ticks on time.
#ifndef TBX_HOST_WORKER_H
#define TBX_HOST_WORKER_H

#include "host/log.h"
#include "host/tunnel.h"
#include "host/udp/udp.h"

typedef struct tbx_worker tbx_worker;

typedef struct {
    tbx_hub *hub;
    size_t index;
    tbx_udp *udp; // which it takes
    tbx_log *log;
    tbx_mailbox *replies; // for its tunnels
    uv_async_t *bell;
} tbx_worker_options;

tbx_worker *tbx_worker_start(const tbx_worker_options *options);
tbx_tunnels *tbx_worker_tunnels(tbx_worker *worker);

// Borrows its server between two ticks, which wait: so be quick. Gives NULL if it has stopped, or if it
// finishes no tick within a second. For the main thread.
tbx_server *tbx_worker_enter(tbx_worker *worker);
void tbx_worker_leave(tbx_worker *worker);

// Each match closes as its round ends, and at the latest after `timeout_s`.
void tbx_worker_drain(tbx_worker *worker, int64_t timeout_s);

// It closes every match and tells every client; it has finished once they have heard.
void tbx_worker_stop(tbx_worker *worker);
bool tbx_worker_has_finished(const tbx_worker *worker);

// Ends its thread, finished or not. Its tunnels are then the caller's to drain.
void tbx_worker_join(tbx_worker *worker);
void tbx_worker_free(tbx_worker *worker);

#endif
