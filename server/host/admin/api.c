#include "host/admin/api.h"

#include "host/admin/access.h"
#include "host/admin/parameters.h"

#include <string.h>

enum { MAX_QUERIES = 64 }; // waiting for the disk

typedef struct {
    const char *method, *path; // in which {name} stands for any one segment
    tbx_handler *handle;
    enum {
        AT_ONCE,
        IN_MATCH, // while the match's worker waits between two ticks
        ON_DISK,  // on a thread of the pool
    } place;
    tbx_parameter parameters[TBX_MAX_PARAMETERS];
} operation;

// clang-format off
#define LIMIT {"limit", TBX_TAKES_WHOLE, 100, 1, 1000}

static const operation OPERATIONS[] = {
    {"GET", "/api/v1/status", tbx_api_status, AT_ONCE},
    {"POST", "/api/v1/drain", tbx_api_drain, AT_ONCE},
    {"GET", "/api/v1/matches", tbx_api_list_matches, AT_ONCE, {LIMIT, {"after"}}},
    {"POST", "/api/v1/matches", tbx_api_create_match, AT_ONCE,
     {{"private", TBX_TAKES_BOOLEAN}, {"wait_s", TBX_TAKES_WHOLE, 60, 1, 86400}}},
    {"GET", "/api/v1/matches/{code}", tbx_api_show_match, IN_MATCH},
    {"POST", "/api/v1/matches/{code}/pause", tbx_api_pause_match, IN_MATCH},
    {"POST", "/api/v1/matches/{code}/resume", tbx_api_resume_match, IN_MATCH},
    {"POST", "/api/v1/matches/{code}/end", tbx_api_end_match, IN_MATCH, {{"reason"}}},
    {"POST", "/api/v1/matches/{code}/watch", tbx_api_watch_match, AT_ONCE},
    {"POST", "/api/v1/matches/{code}/players/{id}/kick", tbx_api_kick_player, IN_MATCH, {{"reason"}}},
    {"GET", "/api/v1/results", tbx_api_list_results, ON_DISK,
     {LIMIT, {"before", TBX_TAKES_WHOLE, 0, 1, INT64_MAX}, {"match"}, {"player"}}},
    {"GET", "/api/v1/results/{id}", tbx_api_show_result, ON_DISK},
    {"GET", "/api/v1/leaderboard", tbx_api_leaderboard, ON_DISK,
     {LIMIT, {"offset", TBX_TAKES_WHOLE, 0, 0, INT32_MAX}, {"order"}, {"game"}}},
    {"GET", "/api/v1/replays", tbx_api_list_replays, ON_DISK, {LIMIT, {"before"}}},
};
// clang-format on

typedef struct {
    tbx_call call;
    tbx_exchange *exchange;
    const operation *operation;
    json_t *answer;
    uv_work_t work;
    uv_timer_t retry;
} job;

// If the path fits, `arguments` gets its segments in braces. It may be NULL.
static bool fits(const char *pattern, const char *path, json_t *arguments) {
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++) return false;
            continue;
        }
        size_t name_size = strcspn(++pattern, "}"), size = strcspn(path, "/");
        if (size == 0) return false;
        if (arguments) json_object_setn_new(arguments, pattern, name_size, json_stringn_nocheck(path, size));
        pattern += name_size + 1;
        path += size;
    }
    return !*path;
}

// Gives NULL after answering.
static const operation *find_operation(tbx_exchange *exchange) {
    const char *method = strcmp(exchange->method, "HEAD") == 0 ? "GET" : exchange->method;
    char allowed[32] = "";
    for (size_t index = 0; index < TBX_COUNT(OPERATIONS); index++) {
        const operation *each = &OPERATIONS[index];
        if (!fits(each->path, exchange->path, NULL)) continue;
        if (strcmp(each->method, method) == 0) return each;
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s%s", used ? ", " : "", each->method);
    }
    if (*allowed)
        tbx_answer_wrong_method(exchange, allowed);
    else
        tbx_answer_error(exchange, HTTP_STATUS_NOT_FOUND, "no_such_path", "the API has nothing at %.100s",
                         exchange->path);
    return NULL;
}

static void free_job(uv_handle_t *retry) {
    free(retry->data);
}

static void finish(job *self) {
    const tbx_call *call = &self->call;
    if (call->error_code)
        tbx_answer_error(self->exchange, call->status, call->error_code, "%s", call->error_message);
    else
        tbx_answer(self->exchange, call->status, self->answer);
    json_decref(call->arguments);
    uv_close((uv_handle_t *)&self->retry, free_job);
}

static void run_in_match(job *self) {
    tbx_call *call = &self->call;
    if (!tbx_call_find_match(call)) return;
    size_t worker = call->entry.worker;
    tbx_server *server = tbx_call_enter(call, worker);
    if (!server) return;
    // It may have closed while its worker finished a tick.
    if (tbx_call_find_match(call)) {
        call->room = tbx_find_room(server, call->entry.code);
        if (call->room || strcmp(self->operation->method, "GET") == 0)
            self->answer = self->operation->handle(call);
        else
            tbx_call_fail(call, HTTP_STATUS_CONFLICT, "not_started", "its first player is still on the way");
    }
    tbx_worker_leave(call->host->workers[worker]);
}

static void read_disk(uv_work_t *work) {
    job *self = work->data;
    self->answer = self->operation->handle(&self->call);
}

static void finish_reading(uv_work_t *work, int status) {
    (void)status;
    job *self = work->data;
    self->call.host->admin_queries--;
    finish(self);
}

static bool begin_reading(job *self) {
    tbx_call *call = &self->call;
    if (!call->host->store)
        tbx_call_fail(call, HTTP_STATUS_NOT_FOUND, "no_data",
                      "nothing is kept: start the server with --data");
    else if (call->host->admin_queries == MAX_QUERIES)
        tbx_call_fail(call, HTTP_STATUS_SERVICE_UNAVAILABLE, "busy", "%d queries are waiting for the disk",
                      MAX_QUERIES);
    if (call->error_code) return false;
    call->host->admin_queries++;
    uv_queue_work(&call->host->loop, &self->work, read_disk, finish_reading);
    return true;
}

static void run(uv_timer_t *retry) {
    job *self = retry->data;
    tbx_call *call = &self->call;
    if (call->host->phase == TBX_STOPPING)
        tbx_call_fail(call, HTTP_STATUS_SERVICE_UNAVAILABLE, "draining", TBX_SHUTTING_DOWN);
    else if (self->operation->place == AT_ONCE)
        self->answer = self->operation->handle(call);
    else if (self->operation->place == IN_MATCH)
        run_in_match(self);
    else if (begin_reading(self))
        return;
    if (self->answer || call->error_code || self->operation->place != IN_MATCH)
        finish(self);
    else
        uv_timer_start(retry, run, 1 + 1000 / (uint64_t)call->host->hub->tick_rate, 0);
}

void tbx_answer_api(tbx_exchange *exchange) {
    tbx_host *host = exchange->host;
    if (host->admin_tokens.count == 0) {
        tbx_answer_error(exchange, HTTP_STATUS_NOT_FOUND, "api_off",
                         "the admin API is off: " TBX_HOW_TO_ENABLE_ADMIN);
        return;
    }
    const operation *wanted = tbx_require_admin(exchange) ? find_operation(exchange) : NULL;
    if (!wanted) return;
    job *self = tbx_alloc(1, sizeof *self);
    *self = (job){{host, json_object(), .asked_at = TBX_NONE, .status = HTTP_STATUS_OK}, exchange, wanted};
    uv_timer_init(&host->loop, &self->retry);
    self->retry.data = self->work.data = self;
    fits(wanted->path, exchange->path, self->call.arguments);
    if (tbx_read_arguments(&self->call, exchange, wanted->parameters))
        run(&self->retry);
    else
        finish(self);
}
