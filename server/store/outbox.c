// The outbox: saved values and results that the backend has yet to confirm. An account's writes are sent in
// order, and a result after the earlier writes of its players. Everything else is sent side by side.
#include "store/writer.h"

#include <string.h>

enum { TIMEOUT_MS = 30000, RETRY_MS = 1000, WARNING_INTERVAL_MS = 30000, HTTP_OK = 200, HTTP_CONFLICT = 409 };

// clang-format off
#define EARLIER_WRITE(account) \
    "outbox e WHERE e.game = o.game AND e.account = " account " AND e.number < o.number"

// The rows that wait for no other, with their requests' bodies.
#define READY_ROWS                                                                                        \
    "SELECT number, game, account, id, base, iif(account IS NULL, value, json_object("                    \
    "    'game', game, 'account', account, 'revision', id, 'base', base, 'saved', json(value)))"          \
    "  FROM outbox o WHERE number > ? AND number <= ? AND iif(account IS NULL,"                           \
    "    NOT EXISTS (SELECT 1 FROM json_each(o.value, '$.players') p CROSS JOIN "                         \
           EARLIER_WRITE("json_extract(p.value, '$.player')") "),"                                        \
    "    NOT EXISTS (SELECT 1 FROM " EARLIER_WRITE("o.account") ")) ORDER BY number"

// An account's last row, unless that is also its first, which may be on its way.
#define LAST_WAITING_ROW                                                                                  \
    "SELECT number, id FROM outbox o WHERE game = ? AND account = ?"                                      \
    "  AND EXISTS (SELECT 1 FROM " EARLIER_WRITE("o.account") ") ORDER BY number DESC LIMIT 1"
// clang-format on

// A write replaces its seat's waiting one, so an outage adds at most two rows for a seat.
bool tbx_outbox_add_write(tbx_store *store, const tbx_saved_write *write, const char *json) {
    const tbx_saved_key *key = &write->key;
    sqlite3_stmt *row =
        tbx_database_prepare(store->database, LAST_WAITING_ROW, "tt", key->game, key->account);
    bool found = row && sqlite3_step(row) == SQLITE_ROW;
    int64_t number = found ? sqlite3_column_int64(row, 0) : 0;
    tbx_revision last = tbx_revision_of(found ? tbx_database_text(row, 1) : "");
    sqlite3_finalize(row);
    if (tbx_revisions_share_seat(&write->revision, &last))
        return tbx_order_of_write(write, &last) == TBX_WRITE_REPEATS ||
               TBX_DATABASE_RUN(store->database,
                                "UPDATE OR IGNORE outbox SET id = ?, value = ? WHERE number = ?", "tti",
                                write->revision.text, json, number);
    return TBX_DATABASE_RUN(store->database, "INSERT OR IGNORE INTO outbox VALUES (NULL, ?, ?, ?, ?, ?)",
                            "ttttt", write->revision.text, key->game, key->account, write->base.text, json);
}

static bool is_result(const tbx_delivery *delivery) {
    return !delivery->write.key.account[0];
}

// An answer counts only if it names the write or the result, or a revision that explains a conflict.
static bool read_answer(tbx_delivery *delivery, const tbx_backend_answer *answer) {
    const json_t *named = json_object_get(answer->body, is_result(delivery) ? "id" : "revision");
    if (!tbx_read_revision(named, &delivery->stored)) return false;
    if (answer->status == HTTP_CONFLICT && !is_result(delivery))
        return strcmp(delivery->stored.text, delivery->write.base.text) != 0;
    return answer->status / 100 == HTTP_OK / 100 &&
           strcmp(delivery->stored.text, delivery->write.revision.text) == 0;
}

static void take_answer(void *context, const tbx_backend_answer *answer) {
    tbx_delivery *delivery = context;
    tbx_store *store = delivery->store;
    delivery->state = read_answer(delivery, answer) ? TBX_DELIVERY_ANSWERED : TBX_DELIVERY_FAILED;
    if (delivery->state == TBX_DELIVERY_ANSWERED) return;
    int64_t now_ms = tbx_hub_steady_ms(store->hub);
    delivery->retry_at_ms = now_ms + RETRY_MS;
    store->backend_failures++;
    if (store->backend_warned_ms && now_ms - store->backend_warned_ms < WARNING_INTERVAL_MS) return;
    store->backend_warned_ms = now_ms;
    TBX_STORE_LOG(store, TBX_LOG_ERROR, "cannot send to the backend, and will keep trying: %s",
                  answer->summary);
}

bool tbx_outbox_has_answers(const tbx_store *store) {
    for (size_t index = 0; index < TBX_MAX_DELIVERIES; index++)
        if (store->deliveries[index].state == TBX_DELIVERY_ANSWERED) return true;
    return false;
}

static bool keep_refused(tbx_store *store, const tbx_delivery *delivery) {
    sqlite3_stmt *row = tbx_database_prepare(store->database, "SELECT value FROM outbox WHERE number = ?",
                                             "i", delivery->number);
    int status = row ? sqlite3_step(row) : SQLITE_ERROR;
    bool ok = status == SQLITE_DONE || // a deletion has removed the row
              (status == SQLITE_ROW &&
               tbx_saved_write_refuse(store, &delivery->write, tbx_database_text(row, 0), &delivery->stored));
    sqlite3_finalize(row);
    return ok;
}

// A backend compares only the base. So a write that applies to the stored revision for another reason is sent
// again with that base.
static bool settle(tbx_store *store, const tbx_delivery *delivery) {
    tbx_write_order order =
        is_result(delivery) ? TBX_WRITE_REPEATS : tbx_order_of_write(&delivery->write, &delivery->stored);
    if (order == TBX_WRITE_APPLIES)
        return TBX_DATABASE_RUN(store->database, "UPDATE outbox SET base = ? WHERE number = ?", "ti",
                                delivery->stored.text, delivery->number);
    if (order == TBX_WRITE_IS_STALE && !keep_refused(store, delivery)) return false;
    store->uncommitted.writes += order == TBX_WRITE_REPEATS && !is_result(delivery);
    return TBX_DATABASE_RUN(store->database, "DELETE FROM outbox WHERE number = ?", "i", delivery->number);
}

bool tbx_outbox_settle(tbx_store *store) {
    for (size_t index = 0; index < TBX_MAX_DELIVERIES; index++)
        if (store->deliveries[index].state == TBX_DELIVERY_ANSWERED &&
            !settle(store, &store->deliveries[index]))
            return false;
    return true;
}

static void tell_result(tbx_store *store, const char *id) {
    for (size_t index = store->unsent.count; index-- > 0;) {
        if (strcmp(store->unsent.items[index]->id, id) != 0) continue;
        tbx_store_mark_stored(store, store->unsent.items[index]);
        TBX_ERASE(&store->unsent, index, 1);
    }
}

// Returns `unknown` if the outbox cannot be read.
static int64_t count_rows(tbx_store *store, int64_t unknown) {
    sqlite3_stmt *row = tbx_database_prepare(store->database, "SELECT count(*) FROM outbox", "");
    int64_t count = row && sqlite3_step(row) == SQLITE_ROW ? sqlite3_column_int64(row, 0) : unknown;
    sqlite3_finalize(row);
    return count;
}

void tbx_outbox_finish(tbx_store *store) {
    if (!store->backend) return;
    store->outbox_rows = count_rows(store, store->outbox_rows + 1);
    for (size_t index = 0; index < TBX_MAX_DELIVERIES; index++) {
        tbx_delivery *delivery = &store->deliveries[index];
        if (delivery->state != TBX_DELIVERY_ANSWERED) continue;
        if (is_result(delivery)) tell_result(store, delivery->write.revision.text);
        delivery->state = TBX_DELIVERY_IDLE;
    }
    if (store->outbox_rows || !store->backend_warned_ms) return;
    store->backend_warned_ms = 0;
    TBX_STORE_LOG(store, TBX_LOG_SERVER, "the backend has caught up");
}

// A failed delivery stays taken until its retry is due, which limits the rate of failing calls.
static tbx_delivery *idle_delivery(tbx_store *store) {
    int64_t now_ms = tbx_hub_steady_ms(store->hub);
    tbx_delivery *idle = NULL;
    for (size_t index = 0; index < TBX_MAX_DELIVERIES; index++) {
        tbx_delivery *delivery = &store->deliveries[index];
        if (delivery->state == TBX_DELIVERY_FAILED && now_ms >= delivery->retry_at_ms)
            delivery->state = TBX_DELIVERY_IDLE;
        if (delivery->state == TBX_DELIVERY_IDLE) idle = delivery;
    }
    return idle;
}

static bool is_taken(const tbx_store *store, int64_t number) {
    for (size_t index = 0; index < TBX_MAX_DELIVERIES; index++)
        if (store->deliveries[index].state != TBX_DELIVERY_IDLE && store->deliveries[index].number == number)
            return true;
    return false;
}

static void send_rows(tbx_store *store, int64_t after, int64_t last) {
    tbx_delivery *delivery = idle_delivery(store);
    sqlite3_stmt *row =
        delivery ? tbx_database_prepare(store->database, READY_ROWS, "ii", after, last) : NULL;
    while (row && delivery && sqlite3_step(row) == SQLITE_ROW) {
        int64_t number = sqlite3_column_int64(row, 0);
        if (is_taken(store, number)) continue;
        tbx_saved_write write = {tbx_saved_key_of(tbx_database_text(row, 1), tbx_database_text(row, 2)),
                                 tbx_revision_of(tbx_database_text(row, 3)),
                                 tbx_revision_of(tbx_database_text(row, 4))};
        *delivery = (tbx_delivery){store, TBX_DELIVERY_SENT, number, write};
        store->last_sent = number;
        tbx_backend_call(store->backend, &(tbx_backend_request){is_result(delivery) ? "POST" : "PUT",
                                                                is_result(delivery) ? "/results" : "/saved",
                                                                NULL, tbx_database_text(row, 5), TIMEOUT_MS,
                                                                take_answer, delivery});
        delivery = idle_delivery(store);
    }
    sqlite3_finalize(row);
}

void tbx_outbox_send(tbx_store *store) {
    if (!store->outbox_rows) return;
    int64_t last_sent = store->last_sent;
    send_rows(store, last_sent, INT64_MAX);
    send_rows(store, 0, last_sent);
}

void tbx_outbox_report_unsent(tbx_store *store) {
    long long count = count_rows(store, 0);
    if (count && store->path) {
        TBX_STORE_LOG(store, TBX_LOG_WARNING,
                      "%lld saved values and results wait in %s for the next start with --backend", count,
                      store->path);
    } else if (count) {
        TBX_STORE_LOG(store, TBX_LOG_ERROR,
                      "%lld saved values and results never reached the backend; --data would have kept them",
                      count);
        sqlite3_stmt *row =
            tbx_database_prepare(store->database, "SELECT coalesce(account, id), value FROM outbox", "");
        while (row && sqlite3_step(row) == SQLITE_ROW)
            TBX_STORE_LOG(store, TBX_LOG_ERROR, "unsent: \"%s\": %s", tbx_database_text(row, 0),
                          tbx_database_text(row, 1));
        sqlite3_finalize(row);
    }
}
