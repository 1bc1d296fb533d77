// The store's own state, which its files share. Only the store's thread uses the members after `thread`.
#ifndef TBX_STORE_WRITER_H
#define TBX_STORE_WRITER_H

#include "backend/backend.h"
#include "store/database.h"
#include "store/store.h"
#include "threads/queue.h"

#include <uv.h>

enum { TBX_STORE_RETRY_MS = 250, TBX_MAX_DELIVERIES = 64 };

// A row of the outbox on its way to the backend.
typedef struct {
    tbx_store *store;
    enum { TBX_DELIVERY_IDLE, TBX_DELIVERY_SENT, TBX_DELIVERY_ANSWERED, TBX_DELIVERY_FAILED } state;
    int64_t number; // of the row
    tbx_saved_write
        write;           // without its value. For a result, the account is empty and the revision is its id.
    tbx_revision stored; // the revision that the backend says it has
    int64_t retry_at_ms;
} tbx_delivery;

typedef struct tbx_waiting_load tbx_waiting_load;

struct tbx_store {
    char *folder, *path; // NULL if the database is in memory
    tbx_hub *hub;
    tbx_backend *backend; // or NULL
    tbx_queue queue;
    tbx_metric stored, waiting, failures, dropped;
    tbx_metric saved_writes, saved_refused, backend_failures, outbox_rows;
    _Atomic int64_t give_up_at_ms; // 0 until the store is closing
    atomic_bool expects_restart;
    uv_thread_t thread;

    sqlite3 *database;
    tbx_results unwritten; // taken from the queue, oldest first
    tbx_saved_writes unwritten_saves;
    int64_t failures_in_a_row, retry_at_ms;
    struct {
        int64_t writes;
        tbx_saved_writes refused; // without values, and with the stored revision as `base`
    } uncommitted;                // to be reported if the open transaction commits
    TBX_ARRAY(tbx_waiting_load *) loads;
    size_t loads_sent;
    TBX_ARRAY(tbx_lease *) leases; // that have loaded
    tbx_results unsent;            // results that wait for the backend, because the outbox is only in memory
    tbx_delivery deliveries[TBX_MAX_DELIVERIES];
    int64_t last_sent;         // the outbox's rows are sent in a cycle, so that a failing one blocks no other
    int64_t backend_warned_ms; // 0 while the backend works
};

#define TBX_STORE_LOG(store, ...) tbx_platform_log(&(store)->hub->options.platform, __VA_ARGS__)

// writer.c. Counts a result as stored, lets its players be told, and releases it.
void tbx_store_mark_stored(tbx_store *store, tbx_result *result);

// queries.c. Copies a round that is in the database to the outbox.
bool tbx_outbox_add_result(sqlite3 *database, const tbx_result *result);

// saved_values.c. A value's JSON is "null" for a deletion. The caller frees it.
char *tbx_saved_write_json(const tbx_saved_write *write);
bool tbx_saved_write_apply(tbx_store *store, const tbx_saved_write *write);
bool tbx_saved_write_refuse(tbx_store *store, const tbx_saved_write *write, const char *json,
                            const tbx_revision *stored);
void tbx_saved_writes_report(tbx_store *store, bool committed);

// loads.c
bool tbx_read_revision(const json_t *value, tbx_revision *revision);
void tbx_loads_add(tbx_store *store, tbx_lease *load);
void tbx_loads_restart(tbx_store *store, const tbx_saved_key *key); // after a write of that account
void tbx_loads_drop_released(tbx_store *store);
void tbx_loads_serve(tbx_store *store);
void tbx_loads_free(tbx_store *store);

// outbox.c. Adding and settling are parts of a transaction, and finishing follows its commit.
bool tbx_outbox_add_write(tbx_store *store, const tbx_saved_write *write, const char *json);
bool tbx_outbox_has_answers(const tbx_store *store);
bool tbx_outbox_settle(tbx_store *store);
void tbx_outbox_finish(tbx_store *store);
void tbx_outbox_send(tbx_store *store);
void tbx_outbox_report_unsent(tbx_store *store);

#endif
