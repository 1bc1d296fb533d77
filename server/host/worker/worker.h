// A worker is a thread that owns a UDP port, its clients' WebSockets and a set of matches, and ticks them on
// schedule.
#ifndef TBX_HOST_WORKER_WORKER_H
#define TBX_HOST_WORKER_WORKER_H

#include "host/system/log.h"
#include "host/udp/port.h"
#include "host/websocket/websockets.h"

typedef struct tbx_worker tbx_worker;

typedef struct {
    tbx_hub *hub;
    size_t index;
    tbx_log *log;
    tbx_websockets *websockets;
    // The worker takes ownership of these. Its first port is its own, and any others were those of an earlier
    // run with more threads.
    TBX_ARRAY(tbx_port *) udps;
    tbx_revivals revivals;
} tbx_worker_options;

tbx_worker *tbx_worker_start(const tbx_worker_options *options);

// Pauses the worker between two ticks, and returns its server. Ticks wait until it is unlocked, so be quick.
// Returns NULL if the worker has stopped, or does not finish its tick within a second. For the main thread.
tbx_server *tbx_worker_lock(tbx_worker *worker);
void tbx_worker_unlock(tbx_worker *worker);

// Each match closes as its round ends, and at the latest after `timeout_s`.
void tbx_worker_drain(tbx_worker *worker, int64_t timeout_s);

// Asks the worker to close every match and disconnect every client. It has finished once its UDP peers are
// gone.
void tbx_worker_stop(tbx_worker *worker);
bool tbx_worker_has_finished(const tbx_worker *worker);

// Makes the worker's end a restart: see tbx_server_suspend. Then join it, with no wait for its peers.
void tbx_worker_suspend(tbx_worker *worker);

// Ends the worker's thread, finished or not.
void tbx_worker_join(tbx_worker *worker);
void tbx_worker_free(tbx_worker *worker);

#endif
