// Writes saved values to their table or to the outbox, and keeps the writes that are refused.
#include "scenario_file/json.h"
#include "store/writer.h"

#include <string.h>

enum { MAX_REFUSED_IN_MEMORY = 1000 };

char *tbx_saved_write_json(const tbx_saved_write *write) {
    if (tbx_revision_is_deletion(&write->revision)) return tbx_clone_text("null");
    tbx_reader reader = tbx_reader_of((tbx_span){write->value.items, write->value.count});
    json_t *value = write->value.count ? tbx_json_unpack(&reader) : json_object();
    char *json = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return json;
}

// Each seat's newest refused value is kept, unless its account has been deleted.
bool tbx_saved_write_refuse(tbx_store *store, const tbx_saved_write *write, const char *json,
                            const tbx_revision *stored) {
    TBX_PUSH(&store->uncommitted.refused, (tbx_saved_write){write->key, write->revision, *stored});
    if (tbx_revision_is_deletion(stored)) return true;
    return TBX_DATABASE_RUN(
               store->database,
               "REPLACE INTO refused VALUES (?1, ?2, substr(?3, 1, instr(?3, '.') - 1), ?3, ?4, ?5)", "tttti",
               write->key.game, write->key.account, write->revision.text, json,
               tbx_hub_date_ms(store->hub)) &&
           (store->path ||
            TBX_DATABASE_RUN(store->database, "DELETE FROM refused WHERE rowid <= last_insert_rowid() - ?",
                             "i", (int64_t)MAX_REFUSED_IN_MEMORY));
}

static bool write_to_table(tbx_store *store, const tbx_saved_write *write, const char *json) {
    const tbx_saved_key *key = &write->key;
    sqlite3_stmt *row =
        tbx_database_prepare(store->database, "SELECT revision FROM saved WHERE game = ? AND account = ?",
                             "tt", key->game, key->account);
    int status = row ? sqlite3_step(row) : SQLITE_ERROR;
    tbx_revision stored = tbx_revision_of(status == SQLITE_ROW ? tbx_database_text(row, 0) : "");
    sqlite3_finalize(row);
    if (status != SQLITE_ROW && status != SQLITE_DONE) return false;
    tbx_write_order order = tbx_order_of_write(write, &stored);
    if (order == TBX_WRITE_REPEATS) return true;
    if (order == TBX_WRITE_IS_STALE) return tbx_saved_write_refuse(store, write, json, &stored);
    store->uncommitted.writes++;
    return TBX_DATABASE_RUN(store->database, "REPLACE INTO saved VALUES (?, ?, ?, ?, ?)", "tttti", key->game,
                            key->account, write->revision.text, json, tbx_hub_date_ms(store->hub));
}

static bool delete_copies(tbx_store *store, const tbx_saved_key *key) {
    static const char *const statements[] = {"DELETE FROM saved WHERE game = ? AND account = ?",
                                             "DELETE FROM refused WHERE game = ? AND account = ?",
                                             "DELETE FROM outbox WHERE game = ? AND account = ?"};
    for (size_t index = 0; index < TBX_COUNT(statements); index++)
        if (!TBX_DATABASE_RUN(store->database, statements[index], "tt", key->game, key->account))
            return false;
    return true;
}

bool tbx_saved_write_apply(tbx_store *store, const tbx_saved_write *write) {
    if (tbx_revision_is_deletion(&write->revision) && !delete_copies(store, &write->key)) return false;
    char *json = tbx_saved_write_json(write);
    bool ok = (store->backend ? tbx_outbox_add_write : write_to_table)(store, write, json);
    free(json);
    return ok;
}

static void report_refusal(tbx_store *store, const tbx_saved_write *write) {
    bool was_deleted = tbx_revision_is_deletion(&write->base);
    store->saved_refused++;
    TBX_STORE_LOG(store, TBX_LOG_WARNING, "refused the saved value of \"%s\": %s", write->key.account,
                  was_deleted ? "the account's data has been deleted"
                              : "the account has been saved elsewhere since it was loaded. The admin API's "
                                "/saved has both values");
    TBX_EACH (tbx_lease *, lease, &store->leases)
        if (tbx_revisions_share_seat(&write->revision, &(*lease)->seat))
            (*lease)->end = was_deleted ? TBX_LEASE_DELETED : TBX_LEASE_STALE;
}

void tbx_saved_writes_report(tbx_store *store, bool committed) {
    if (committed) {
        store->saved_writes += store->uncommitted.writes;
        TBX_EACH (tbx_saved_write, write, &store->uncommitted.refused) report_refusal(store, write);
    }
    store->uncommitted.writes = 0;
    tbx_saved_writes_free(&store->uncommitted.refused);
}
