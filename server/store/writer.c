#include "store/writer.h"

#include "files/files.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WAITING_BYTES = 64 << 20, MAX_BATCH = 256, RETRY_MS = 250, RETRIES_PER_REPORT = 120 };
#define IDLE_NS UINT64_C(60000000000)
#define CLOSING_NS UINT64_C(3000000000)

static size_t bytes_of(const tbx_result *result) {
    return sizeof *result + result->players.capacity * sizeof(tbx_player_result);
}

void tbx_store_add(tbx_store *store, tbx_result *result) {
    store->waiting++;
    if (tbx_queue_push(&store->queue, &(tbx_queue_item){&result, .cost = bytes_of(result)})) return;
    store->waiting--;
    store->dropped++;
    tbx_platform_log(&store->platform, TBX_LOG_ERROR,
                     "the result of %s is lost: 64 MiB of results wait for the disk", result->id);
    tbx_result_release(result);
}

static void take_result(void *context, const tbx_queue_item *item) {
    tbx_store *store = context;
    TBX_PUSH(&store->unwritten, *(tbx_result *const *)item->header);
}

// Updates the counts first, so that they include any result that a player has been shown.
static void mark_stored(tbx_store *store, const tbx_results *batch) {
    store->stored += (int64_t)batch->count;
    store->waiting -= (int64_t)batch->count;
    TBX_EACH (tbx_result *, result, batch) {
        tbx_queue_release(&store->queue, bytes_of(*result));
        (*result)->stored = true;
        tbx_result_release(*result);
    }
    TBX_ERASE(&store->unwritten, 0, batch->count);
}

// Takes and returns the number of failures in a row.
static int64_t write_batch(tbx_store *store, int64_t failures) {
    tbx_results batch = {store->unwritten.items,
                         store->unwritten.count < MAX_BATCH ? store->unwritten.count : MAX_BATCH};
    tbx_error error;
    bool written = tbx_database_write(store->database, &batch, &error);
    if (!written && failures % RETRIES_PER_REPORT == 0)
        tbx_platform_log(&store->platform, TBX_LOG_ERROR,
                         "cannot store results, and will keep trying: %s: %s", store->path, error.text);
    if (written && failures > 0)
        tbx_platform_log(&store->platform, TBX_LOG_SERVER, "results are being stored again");
    if (written) mark_stored(store, &batch);
    store->failures += !written;
    return written ? 0 : failures + 1;
}

static void write_results(void *context) {
    tbx_store *store = context;
    for (int64_t failures = 0;;) {
        if (store->unwritten.count == 0) tbx_queue_wait(&store->queue, IDLE_NS);
        uint64_t give_up_at_ns =
            store->give_up_at_ns; // read first, so that no result added before closing is missed
        tbx_queue_read(&store->queue, take_result, store);
        bool has_work = store->unwritten.count > 0;
        if (give_up_at_ns && (!has_work || (failures && uv_hrtime() >= give_up_at_ns))) return;
        if (has_work && (failures = write_batch(store, failures)) > 0) uv_sleep(RETRY_MS);
    }
}

tbx_store *tbx_store_open(const char *folder, const tbx_platform *platform, tbx_error *error) {
    if (!tbx_make_folders(folder, error)) return NULL;
    tbx_store *store = tbx_alloc(1, sizeof *store);
    size_t size = strlen(folder) + sizeof "./results.sqlite/";
    store->path = tbx_alloc(size, 1);
    // The leading dot stops SQLite from reading a folder named "file:" as a URI.
    snprintf(store->path, size, "%s%s/results.sqlite", folder[0] == '/' ? "" : "./", folder);
    store->platform = *platform;
    if (!(store->database = tbx_database_open(store->path, true, error))) {
        free(store->path);
        free(store);
        return NULL;
    }
    tbx_queue_init(&store->queue, sizeof(tbx_result *), MAX_WAITING_BYTES);
    if (uv_thread_create(&store->writer, write_results, store)) abort();
    return store;
}

void tbx_store_close(tbx_store *store) {
    if (!store) return;
    store->give_up_at_ns = uv_hrtime() + CLOSING_NS;
    tbx_queue_close(&store->queue);
    uv_thread_join(&store->writer);
    if (store->unwritten.count)
        tbx_platform_log(&store->platform, TBX_LOG_ERROR,
                         "%zu results were never stored, nor told to their players", store->unwritten.count);
    TBX_EACH (tbx_result *, result, &store->unwritten) tbx_result_release(*result);
    sqlite3_close(store->database);
    tbx_queue_free(&store->queue);
    free(store->unwritten.items);
    free(store->path);
    free(store);
}

tbx_store_counts tbx_store_read_counts(tbx_store *store) {
    return (tbx_store_counts){store->stored, store->waiting, store->failures, store->dropped};
}
