#include "store/writer.h"

#include "game/files/files.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WAITING_BYTES = 64 << 20, MAX_BATCH = 256, RETRIES_A_REPORT = 120 };
#define RETRY_NS UINT64_C(250000000)
#define CLOSING_NS UINT64_C(3000000000)

static size_t bytes_of(const tbx_result *result) {
    return sizeof *result + result->players.capacity * sizeof(tbx_standing);
}

void tbx_store_add(tbx_store *store, tbx_result *result) {
    uv_mutex_lock(&store->lock);
    bool has_room = store->waiting_bytes < MAX_WAITING_BYTES;
    if (has_room) {
        TBX_PUSH(&store->waiting, result);
        store->waiting_bytes += bytes_of(result);
        uv_cond_signal(&store->changed);
    }
    store->counts.dropped += !has_room;
    uv_mutex_unlock(&store->lock);
    if (has_room) return;
    tbx_platform_log(&store->platform, TBX_LOG_ERROR,
                     "the result of %s is lost: 64 MiB of results wait for the disk", result->id);
    tbx_result_release(result);
}

static void settle(tbx_store *store, const tbx_results *batch) {
    TBX_EACH (tbx_result *, result, batch) {
        store->waiting_bytes -= bytes_of(*result);
        (*result)->stored = true;
        tbx_result_release(*result);
    }
    TBX_ERASE(&store->waiting, 0, batch->count);
    store->counts.stored += (int64_t)batch->count;
}

// Called with the lock, which it lets go of meanwhile. Returns the failures in a row.
static int64_t write_batch(tbx_store *store, int64_t failures) {
    tbx_result *oldest[MAX_BATCH];
    tbx_results batch = {oldest, store->waiting.count < MAX_BATCH ? store->waiting.count : MAX_BATCH};
    memcpy(oldest, store->waiting.items, batch.count * sizeof(tbx_result *));
    uv_mutex_unlock(&store->lock);
    tbx_error error;
    bool written = tbx_database_write(store->database, &batch, &error);
    if (!written && failures % RETRIES_A_REPORT == 0)
        tbx_platform_log(&store->platform, TBX_LOG_ERROR,
                         "cannot store results, and will keep trying: %s: %s", store->path, error.text);
    if (written && failures > 0)
        tbx_platform_log(&store->platform, TBX_LOG_SERVER, "results are being stored again");
    uv_mutex_lock(&store->lock);
    if (written) settle(store, &batch);
    store->counts.failures += !written;
    return written ? 0 : failures + 1;
}

static void write_results(void *context) {
    tbx_store *store = context;
    int64_t failures = 0;
    uv_mutex_lock(&store->lock);
    while (!store->give_up_at_ns ||
           (store->waiting.count && (!failures || uv_hrtime() < store->give_up_at_ns))) {
        if (store->waiting.count == 0) {
            uv_cond_wait(&store->changed, &store->lock);
        } else if ((failures = write_batch(store, failures)) > 0) {
            for (uint64_t until = uv_hrtime() + RETRY_NS, now; (now = uv_hrtime()) < until;)
                uv_cond_timedwait(&store->changed, &store->lock, until - now);
        }
    }
    uv_mutex_unlock(&store->lock);
}

tbx_store *tbx_store_open(const char *folder, const tbx_platform *platform, tbx_error *error) {
    if (!tbx_make_folders(folder, error)) return NULL;
    tbx_store *store = tbx_alloc(1, sizeof *store);
    size_t size = strlen(folder) + sizeof "./results.sqlite/";
    store->path = tbx_alloc(size, 1);
    // With a dot before it, SQLite cannot take a folder named "file:" for a URI.
    snprintf(store->path, size, "%s%s/results.sqlite", folder[0] == '/' ? "" : "./", folder);
    store->platform = *platform;
    if (!(store->database = tbx_database_open(store->path, true, error))) {
        free(store->path);
        free(store);
        return NULL;
    }
    if (uv_mutex_init(&store->lock) || uv_cond_init(&store->changed) ||
        uv_thread_create(&store->writer, write_results, store))
        abort();
    return store;
}

void tbx_store_close(tbx_store *store) {
    if (!store) return;
    uv_mutex_lock(&store->lock);
    store->give_up_at_ns = uv_hrtime() + CLOSING_NS;
    uv_cond_signal(&store->changed);
    uv_mutex_unlock(&store->lock);
    uv_thread_join(&store->writer);
    if (store->waiting.count)
        tbx_platform_log(&store->platform, TBX_LOG_ERROR,
                         "%zu results were never stored, nor told to their players", store->waiting.count);
    TBX_EACH (tbx_result *, result, &store->waiting) tbx_result_release(*result);
    sqlite3_close(store->database);
    uv_cond_destroy(&store->changed);
    uv_mutex_destroy(&store->lock);
    free(store->waiting.items);
    free(store->path);
    free(store);
}

tbx_store_counts tbx_store_figures(tbx_store *store) {
    uv_mutex_lock(&store->lock);
    tbx_store_counts counts = store->counts;
    counts.waiting = (int64_t)store->waiting.count;
    uv_mutex_unlock(&store->lock);
    return counts;
}
