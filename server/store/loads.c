// Loads saved values. A write that is still on its way is newer than the table's or the backend's value, so
// it is looked for first.
#include "scenario_file/json.h"
#include "store/writer.h"
#include "text/printable.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SENT = 256, MAX_ATTEMPTS = 3, MAX_UNSENT_IN_MEMORY = 8192, HTTP_OK = 200 };

struct tbx_waiting_load {
    tbx_store *store;
    tbx_lease *load;
    int64_t deadline_ms, retry_at_ms, attempts;
    bool is_sent;
    bool has_looked; // for the account's value in this process, since its last write
};

// The newest value found so far.
typedef struct {
    tbx_revision revision;
    char *json; // NULL until one is found
    bool is_pending;
} found_value;

static void fail(tbx_lease *load, const char *cause) {
    snprintf(load->failure, sizeof load->failure, "%.255s", cause);
    load->status = TBX_LOAD_FAILED;
}

static char *list_refused(sqlite3 *database, const tbx_saved_key *key) {
    sqlite3_stmt *row = tbx_database_prepare(
        database,
        "SELECT json_group_array(json_object('revision', revision, 'refused_at', " TBX_SQL_DATE(
            "refused_at_ms") ", 'saved', json(value))) FROM"
                             " (SELECT * FROM refused WHERE game = ? AND account = ? ORDER BY rowid DESC "
                             "LIMIT 100)",
        "tt", key->game, key->account);
    char *json = row && sqlite3_step(row) == SQLITE_ROW ? tbx_clone_text(tbx_database_text(row, 0)) : NULL;
    sqlite3_finalize(row);
    return json;
}

static void finish(tbx_store *store, tbx_lease *load, json_t *value) {
    tbx_error error;
    if (!value) {
        fail(load, "the stored value is not JSON");
    } else if (!json_is_null(value) && !tbx_saved_from_json(value, &load->value, &error)) {
        tbx_error_set(&error, "the stored value: %s", error.text);
        fail(load, error.text);
    } else if (load->is_query && !(load->refused = list_refused(store->database, &load->key))) {
        fail(load, sqlite3_errmsg(store->database));
    } else {
        load->status = TBX_LOADED;
    }
}

// Takes ownership of `json`. A write that will be refused is passed over.
static void consider(found_value *found, const tbx_saved_write *write, char *json, bool is_pending) {
    if (found->json && tbx_order_of_write(write, &found->revision) != TBX_WRITE_APPLIES) {
        free(json);
        return;
    }
    free(found->json);
    *found = (found_value){write->revision, json, is_pending};
}

static void look_here(tbx_store *store, tbx_lease *load) {
    found_value found = {0};
    sqlite3_stmt *row = tbx_database_prepare(
        store->database,
        store->backend ? "SELECT id, base, value FROM outbox WHERE game = ? AND account = ? ORDER BY number"
                       : "SELECT revision, '', value FROM saved WHERE game = ? AND account = ?",
        "tt", load->key.game, load->key.account);
    int status = SQLITE_ERROR;
    while (row && (status = sqlite3_step(row)) == SQLITE_ROW) {
        tbx_saved_write write = {.revision = tbx_revision_of(tbx_database_text(row, 0)),
                                 .base = tbx_revision_of(tbx_database_text(row, 1))};
        consider(&found, &write, tbx_clone_text(tbx_database_text(row, 2)), store->backend != NULL);
    }
    if (status != SQLITE_DONE)
        fail(load, store->database ? sqlite3_errmsg(store->database) : "the database is not open");
    sqlite3_finalize(row);
    TBX_EACH (tbx_saved_write, write, &store->unwritten_saves)
        if (tbx_same_saved_key(&write->key, &load->key))
            consider(&found, write, tbx_saved_write_json(write), true);
    if (status == SQLITE_DONE && (found.json || !store->backend)) {
        json_t *value = json_loads(found.json ? found.json : "null", JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        load->revision = found.revision;
        load->is_pending = found.is_pending;
        finish(store, load, value);
        json_decref(value);
    }
    free(found.json);
}

bool tbx_read_revision(const json_t *value, tbx_revision *revision) {
    size_t size = json_string_length(value);
    if (!json_is_string(value) || size >= sizeof revision->text ||
        !tbx_is_printable(json_string_value(value), size))
        return false;
    *revision = tbx_revision_of(json_string_value(value));
    return true;
}

static bool has_text(const json_t *object, const char *key, const char *text) {
    const json_t *value = json_object_get(object, key);
    return json_is_string(value) && json_string_length(value) == strlen(text) &&
           strcmp(json_string_value(value), text) == 0;
}

// Even "nothing is saved" must name the game and the account, so that no error page can be taken for it.
static void take_answer(void *context, const tbx_backend_answer *answer) {
    tbx_waiting_load *waiting = context;
    tbx_store *store = waiting->store;
    tbx_lease *load = waiting->load;
    waiting->is_sent = false;
    store->loads_sent--;
    if (load->status != TBX_LOADING) return;
    json_t *value = json_object_get(answer->body, "saved");
    if (answer->status == HTTP_OK && value && has_text(answer->body, "game", load->key.game) &&
        has_text(answer->body, "account", load->key.account) &&
        tbx_read_revision(json_object_get(answer->body, "revision"), &load->revision)) {
        finish(store, load, value);
        return;
    }
    store->backend_failures++;
    waiting->retry_at_ms = tbx_hub_steady_ms(store->hub) + TBX_STORE_RETRY_MS;
    if (++waiting->attempts == MAX_ATTEMPTS || waiting->retry_at_ms >= waiting->deadline_ms)
        fail(load, answer->summary);
}

// Asks any seat that uses the account's value to leave, so that the load sees its last write.
static bool must_wait(const tbx_store *store, const tbx_lease *load) {
    bool waits = false;
    TBX_EACH (tbx_lease *, held, &store->leases) {
        if (load->is_query || !(*held)->is_exclusive || !tbx_same_saved_key(&(*held)->key, &load->key))
            continue;
        if (!(*held)->end) (*held)->end = TBX_LEASE_WANTED;
        waits = true;
    }
    return waits;
}

static void serve(tbx_store *store, tbx_waiting_load *waiting) {
    tbx_lease *load = waiting->load;
    int64_t now_ms = tbx_hub_steady_ms(store->hub);
    if (!waiting->has_looked && load->status == TBX_LOADING && must_wait(store, load)) {
        if (now_ms >= waiting->deadline_ms) fail(load, "another match still holds the account");
        return;
    }
    if (!waiting->has_looked && load->status == TBX_LOADING) look_here(store, load);
    waiting->has_looked = true;
    if (load->status != TBX_LOADING || waiting->is_sent) return;
    if (now_ms >= waiting->deadline_ms || load->references == 1) {
        fail(load, "too many loads are waiting for the backend");
    } else if (now_ms >= waiting->retry_at_ms && store->loads_sent < MAX_SENT) {
        waiting->is_sent = true;
        store->loads_sent++;
        tbx_backend_call(store->backend,
                         &(tbx_backend_request){"GET", "/saved", &load->key, NULL,
                                                waiting->deadline_ms - now_ms, take_answer, waiting});
    }
}

// Each new seat may add writes, so new seats are refused while too many writes wait in memory.
void tbx_loads_add(tbx_store *store, tbx_lease *load) {
    int64_t in_memory = (store->failures_in_a_row ? (int64_t)store->unwritten_saves.count : 0) +
                        (store->path ? 0 : store->outbox_rows - (int64_t)store->unsent.count);
    if (in_memory >= MAX_UNSENT_IN_MEMORY) fail(load, "too many saved values are waiting to be stored");
    tbx_waiting_load waiting = {store, load, tbx_hub_steady_ms(store->hub) + TBX_LOAD_TIMEOUT_MS};
    TBX_PUSH(&store->loads, tbx_clone(&waiting, sizeof waiting));
}

void tbx_loads_restart(tbx_store *store, const tbx_saved_key *key) {
    TBX_EACH (tbx_waiting_load *, waiting, &store->loads)
        if (tbx_same_saved_key(&(*waiting)->load->key, key)) (*waiting)->has_looked = false;
}

void tbx_loads_drop_released(tbx_store *store) {
    size_t kept = 0;
    TBX_EACH (tbx_lease *, lease, &store->leases) {
        if ((*lease)->references > 1)
            store->leases.items[kept++] = *lease;
        else
            tbx_lease_release(*lease);
    }
    store->leases.count = kept;
}

void tbx_loads_serve(tbx_store *store) {
    size_t kept = 0;
    TBX_EACH (tbx_waiting_load *, waiting, &store->loads) {
        serve(store, *waiting);
        if ((*waiting)->is_sent || (*waiting)->load->status == TBX_LOADING) {
            store->loads.items[kept++] = *waiting;
        } else {
            TBX_PUSH(&store->leases, (*waiting)->load);
            free(*waiting);
        }
    }
    store->loads.count = kept;
}

void tbx_loads_free(tbx_store *store) {
    TBX_EACH (tbx_waiting_load *, waiting, &store->loads) {
        tbx_lease_release((*waiting)->load);
        free(*waiting);
    }
    TBX_EACH (tbx_lease *, lease, &store->leases) tbx_lease_release(*lease);
    free(store->leases.items);
    free(store->loads.items);
}
