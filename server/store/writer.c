// The store's thread. Each pass writes all that has been queued in one transaction, answers loads, and sends
// from the outbox.
#include "store/writer.h"

#include "files/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_WAITING_BYTES = 64 << 20,
    RETRIES_PER_REPORT = 120,
    IDLE_MS = 60000,
    BUSY_POLL_MS = 20,
    CLOSING_MS = 3000,
    CLOSING_WITHOUT_DISK_MS = 10000,
};

// One of its members is set.
typedef struct {
    tbx_result *result;
    tbx_lease *load;
    tbx_saved_write write;
} job;

static size_t bytes_of_write(const tbx_saved_write *write) {
    return sizeof *write + write->value.capacity;
}

static size_t bytes_of(const tbx_result *result) {
    return sizeof *result + result->players.capacity * sizeof(tbx_player_result);
}

static bool push(tbx_store *store, const job *added, size_t cost) {
    if (!tbx_queue_push(&store->queue, &(tbx_queue_item){added, .cost = cost})) return false;
    if (store->backend) tbx_backend_wake(store->backend);
    return true;
}

bool tbx_store_add(tbx_store *store, tbx_result *result) {
    size_t cost = bytes_of(result);
    TBX_EACH (tbx_saved_write, write, &result->saves) cost += bytes_of_write(write);
    store->waiting++;
    if (push(store, &(job){.result = result}, cost)) return true;
    store->waiting--;
    store->dropped++;
    TBX_STORE_LOG(store, TBX_LOG_ERROR, "the result of %s is lost: 64 MiB of results wait to be stored",
                  result->id);
    tbx_result_release(result);
    return false;
}

void tbx_store_save(tbx_store *store, const tbx_saved_write *write) {
    push(store, &(job){.write = *write}, 0);
}

// Refusing loads while the queue is full is what bounds the seats' last writes, which always fit.
void tbx_store_load(tbx_store *store, tbx_lease *load) {
    if (push(store, &(job){.load = load}, sizeof *load + sizeof(tbx_result))) return;
    snprintf(load->failure, sizeof load->failure, "64 MiB wait to be stored");
    load->status = TBX_LOAD_FAILED;
    tbx_lease_release(load);
}

// While the disk fails, a seat's writes replace each other, so that they take bounded memory.
static void take_write(tbx_store *store, const tbx_saved_write *write) {
    tbx_loads_restart(store, &write->key);
    for (size_t index = store->unwritten_saves.count; store->failures_in_a_row && index-- > 0;) {
        tbx_saved_write *earlier = &store->unwritten_saves.items[index];
        if (!tbx_same_saved_key(&earlier->key, &write->key)) continue;
        if (!tbx_revisions_share_seat(&earlier->revision, &write->revision)) break;
        if (tbx_order_of_write(write, &earlier->revision) != TBX_WRITE_APPLIES) break;
        free(earlier->value.items);
        earlier->value = write->value;
        earlier->revision = write->revision;
        return;
    }
    TBX_PUSH(&store->unwritten_saves, *write);
}

// Only a result goes on counting against the queue's bound.
static void take_job(void *context, const tbx_queue_item *item) {
    tbx_store *store = context;
    const job *taken = item->header;
    tbx_result *result = taken->result;
    tbx_queue_release(&store->queue, item->cost - (result ? bytes_of(result) : 0));
    if (result) {
        TBX_EACH (tbx_saved_write, write, &result->saves) take_write(store, write);
        result->saves.count = 0;
        TBX_PUSH(&store->unwritten, result);
    } else if (taken->load) {
        tbx_loads_add(store, taken->load);
    } else {
        take_write(store, &taken->write);
    }
}

// Updates the counts first, so that they include any result that a player has been shown.
void tbx_store_mark_stored(tbx_store *store, tbx_result *result) {
    store->stored++;
    store->waiting--;
    tbx_queue_release(&store->queue, bytes_of(result));
    result->stored = true;
    tbx_result_release(result);
}

static bool has_work(const tbx_store *store) {
    return store->unwritten.count || store->unwritten_saves.count || tbx_outbox_has_answers(store) ||
           (!store->database && !store->give_up_at_ms);
}

static bool open_database(tbx_store *store, tbx_error *error) {
    if (store->folder && !tbx_make_folders(store->folder, error)) return false;
    return (store->database = tbx_database_open(store->path ? store->path : ":memory:", true, error)) != NULL;
}

static bool write_all(tbx_store *store, tbx_error *error) {
    if (!store->database && !open_database(store, error)) return false;
    sqlite3 *database = store->database;
    bool ok = tbx_database_execute(database, "BEGIN IMMEDIATE") && tbx_outbox_settle(store);
    TBX_EACH (tbx_saved_write, write, &store->unwritten_saves) ok = ok && tbx_saved_write_apply(store, write);
    TBX_EACH (tbx_result *, result, &store->unwritten)
        ok = ok && tbx_database_write_round(database, *result) &&
             (!store->backend || tbx_outbox_add_result(database, *result));
    if (ok && !store->path)
        ok = tbx_database_execute(
            database, "DELETE FROM rounds; DELETE FROM players; DELETE FROM teams; DELETE FROM totals");
    if (ok && tbx_database_execute(database, "COMMIT")) return true;
    tbx_database_fail(database, error);
    tbx_error_set(error, "%s: %s", store->path ? store->path : "in memory", error->text);
    tbx_database_execute(database, "ROLLBACK");
    return false;
}

static void write_batch(tbx_store *store) {
    tbx_error error;
    bool written = write_all(store, &error);
    tbx_saved_writes_report(store, written);
    if (!written) {
        if (store->failures_in_a_row++ % RETRIES_PER_REPORT == 0)
            TBX_STORE_LOG(store, TBX_LOG_ERROR,
                          "cannot store results and saved values, and will keep trying: %s", error.text);
        store->failures++;
        store->retry_at_ms = tbx_hub_steady_ms(store->hub) + TBX_STORE_RETRY_MS;
        return;
    }
    if (store->failures_in_a_row) TBX_STORE_LOG(store, TBX_LOG_SERVER, "results are being stored again");
    store->failures_in_a_row = 0;
    tbx_saved_writes_free(&store->unwritten_saves);
    tbx_outbox_finish(store);
    TBX_EACH (tbx_result *, result, &store->unwritten) {
        if (store->path)
            tbx_store_mark_stored(store, *result);
        else
            TBX_PUSH(&store->unsent, *result);
    }
    store->unwritten.count = 0;
}

static void wait_for_work(tbx_store *store) {
    bool is_busy = has_work(store) || store->loads.count || store->outbox_rows || store->give_up_at_ms;
    int timeout_ms = is_busy ? BUSY_POLL_MS : IDLE_MS;
    if (store->backend)
        tbx_backend_wait(store->backend, timeout_ms);
    else if (!tbx_queue_wait(&store->queue, (uint64_t)timeout_ms * 1000000) && store->failures_in_a_row)
        uv_sleep(BUSY_POLL_MS);
}

static void run(void *context) {
    tbx_store *store = context;
    if (store->database) tbx_outbox_finish(store);
    for (;;) {
        int64_t give_up_at_ms =
            store->give_up_at_ms;       // read first, so that no job from before closing is missed
        tbx_loads_drop_released(store); // likewise for a seat's last write
        tbx_queue_read(&store->queue, take_job, store);
        if (has_work(store) && tbx_hub_steady_ms(store->hub) >= store->retry_at_ms) write_batch(store);
        tbx_loads_serve(store);
        tbx_outbox_send(store);
        bool is_done = !has_work(store) && (!store->outbox_rows || store->expects_restart);
        if (give_up_at_ms && (is_done || tbx_hub_steady_ms(store->hub) >= give_up_at_ms)) return;
        wait_for_work(store);
    }
}

static void free_store(tbx_store *store) {
    tbx_backend_close(store->backend);
    sqlite3_close(store->database);
    free(store->folder);
    free(store->path);
    free(store);
}

// A full disk is no reason not to start: the thread goes on trying to open the database.
tbx_store *tbx_store_open(tbx_hub *hub, const char *folder, const char *backend, tbx_error *error) {
    tbx_store *store = tbx_alloc(1, sizeof *store);
    store->hub = hub;
    if (folder) {
        store->folder = tbx_clone_text(folder);
        size_t size = strlen(folder) + sizeof "./results.sqlite/";
        store->path = tbx_alloc(size, 1);
        // The leading dot stops SQLite from reading a folder named "file:" as a URI.
        snprintf(store->path, size, "%s%s/results.sqlite", folder[0] == '/' ? "" : "./", folder);
    }
    if ((backend && !(store->backend = tbx_backend_open(backend, hub, error))) ||
        (!open_database(store, error) && !tbx_disk_is_full(errno))) {
        free_store(store);
        return NULL;
    }
    if (!backend) tbx_outbox_report_unsent(store);
    tbx_queue_init(&store->queue, sizeof(job), MAX_WAITING_BYTES);
    if (uv_thread_create(&store->thread, run, store)) abort();
    return store;
}

static void report_unwritten(tbx_store *store) {
    if (store->unwritten.count)
        TBX_STORE_LOG(store, TBX_LOG_ERROR, "%zu results were never stored, nor told to their players",
                      store->unwritten.count);
    TBX_EACH (tbx_saved_write, write, &store->unwritten_saves) {
        char *json = tbx_saved_write_json(write);
        TBX_STORE_LOG(store, TBX_LOG_ERROR, "the saved value of \"%s\" was never stored: %s",
                      write->key.account, json);
        free(json);
    }
}

void tbx_store_expect_restart(tbx_store *store) {
    store->expects_restart = true;
}

void tbx_store_close(tbx_store *store) {
    if (!store) return;
    store->give_up_at_ms =
        tbx_hub_steady_ms(store->hub) + (store->path ? CLOSING_MS : CLOSING_WITHOUT_DISK_MS);
    tbx_queue_close(&store->queue);
    if (store->backend) tbx_backend_wake(store->backend);
    uv_thread_join(&store->thread);
    report_unwritten(store);
    if (store->backend) tbx_outbox_report_unsent(store);
    TBX_EACH (tbx_result *, result, &store->unwritten) tbx_result_release(*result);
    TBX_EACH (tbx_result *, result, &store->unsent) tbx_result_release(*result);
    free(store->unwritten.items);
    free(store->unsent.items);
    tbx_saved_writes_free(&store->unwritten_saves);
    tbx_loads_free(store);
    tbx_queue_free(&store->queue);
    free_store(store);
}

tbx_store_counts tbx_store_read_counts(tbx_store *store) {
    return (tbx_store_counts){store->stored,           store->waiting,      store->failures,
                              store->dropped,          store->saved_writes, store->saved_refused,
                              store->backend_failures, store->outbox_rows};
}
