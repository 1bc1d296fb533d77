// The store's own state, which its writer and its queries share.
#ifndef TBX_STORE_WRITER_H
#define TBX_STORE_WRITER_H

#include "store/database.h"
#include "store/store.h"

#include <uv.h>

struct tbx_store {
    char *path;
    tbx_platform platform;
    sqlite3 *database; // the writer's
    uv_thread_t writer;
    uv_mutex_t lock; // for what follows
    uv_cond_t changed;
    tbx_results waiting; // oldest first, those being written included
    size_t waiting_bytes;
    tbx_store_counts counts;
    uint64_t give_up_at_ns; // 0 until it is closing
};

#endif
