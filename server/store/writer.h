// The store's own state, which its writer and its queries share.
#ifndef TBX_STORE_WRITER_H
#define TBX_STORE_WRITER_H

#include "store/database.h"
#include "store/store.h"
#include "threads/queue.h"

#include <uv.h>

struct tbx_store {
    char *path;
    tbx_platform platform;
    tbx_queue queue; // of pointers to results
    uv_thread_t writer;
    sqlite3 *database;     // used only by the writer
    tbx_results unwritten; // taken from the queue by the writer, oldest first
    tbx_metric stored, waiting, failures, dropped;
    _Atomic uint64_t give_up_at_ns; // 0 until the store is closing
};

#endif
