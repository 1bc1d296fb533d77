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
    } runs;
    tbx_parameter parameters[TBX_MAX_PARAMETERS];
} operation;

// clang-format off
#define LIMIT {"limit", TBX_TAKES_WHOLE, 100, 1, 1000}

static const operation OPERATIONS[] = {
    {"GET", "/api/v1/status", tbx_api_status, AT_ONCE},
    {"POST", "/api/v1/drain", tbx_api_drain, AT_ONCE},
    {"POST", "/api/v1/restart", tbx_api_restart, AT_ONCE},
    {"GET", "/api/v1/matches", tbx_api_list_matches, AT_ONCE, {LIMIT, {"after"}}},
    {"POST", "/api/v1/matches", tbx_api_create_match, AT_ONCE,
     {{"private", TBX_TAKES_BOOLEAN}, {"wait_s", TBX_TAKES_WHOLE, 60, 1, 86400}}},
    {"GET", "/api/v1/matches/{code}", tbx_api_show_match, IN_MATCH},
    {"POST", "/api/v1/matches/{code}/pause", tbx_api_pause_match, IN_MATCH},
    {"POST", "/api/v1/matches/{code}/resume", tbx_api_resume_match, IN_MATCH},
    {"POST", "/api/v1/matches/{code}/end", tbx_api_end_match, IN_MATCH, {{"reason"}}},
    {"POST", "/api/v1/matches/{code}/watch", tbx_api_watch_match, AT_ONCE},
    {"POST", "/api/v1/matches/{code}/players/{id}/kick", tbx_api_kick_player, IN_MATCH, {{"reason"}}},
    {"GET", "/api/v1/players", tbx_api_find_players, AT_ONCE, {LIMIT, {"name"}}},
    {"GET", "/api/v1/results", tbx_api_list_results, ON_DISK,
     {LIMIT, {"before", TBX_TAKES_WHOLE, 0, 1, INT64_MAX}, {"match"}, {"player"}}},
    {"GET", "/api/v1/results/{id}", tbx_api_show_result, ON_DISK},
    {"GET", "/api/v1/leaderboard", tbx_api_leaderboard, ON_DISK,
     {LIMIT, {"offset", TBX_TAKES_WHOLE, 0, 0, INT32_MAX}, {"order"}, {"game"}}},
    {"GET", "/api/v1/replays", tbx_api_list_replays, ON_DISK, {LIMIT, {"before"}}},
    {"GET", "/api/v1/saved", tbx_api_show_saved, AT_ONCE, {{"account"}, {"game"}}},
    {"DELETE", "/api/v1/saved", tbx_api_delete_saved, AT_ONCE, {{"account"}, {"game"}}},
};
// clang-format on

typedef struct {
    tbx_call call;
    tbx_http_request *request;
    const operation *operation;
    json_t *answer;
    uv_work_t work;
    uv_timer_t retry;
} job;

// Returns whether the path matches the pattern. Unless it is NULL, `arguments` gets the segments that stand
// for the names in braces.
static bool match_path(const char *pattern, const char *path, json_t *arguments) {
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

// Returns NULL after answering.
static const operation *find_operation(tbx_http_request *request) {
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    char allowed[32] = "";
    for (size_t index = 0; index < TBX_COUNT(OPERATIONS); index++) {
        const operation *each = &OPERATIONS[index];
        if (!match_path(each->path, request->path, NULL)) continue;
        if (strcmp(each->method, method) == 0) return each;
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s%s", used ? ", " : "", each->method);
    }
    if (*allowed)
        tbx_reply_wrong_method(request, allowed);
    else
        tbx_reply_error(request, MHD_HTTP_NOT_FOUND, "no_such_path", "the API has nothing at %.100s",
                        request->path);
    return NULL;
}

static void free_job(uv_handle_t *retry) {
    free(retry->data);
}

static void finish(job *self) {
    const tbx_call *call = &self->call;
    if (call->error_code)
        tbx_reply_error(self->request, call->status, call->error_code, "%s", call->error_message);
    else
        tbx_reply_json(self->request, call->status, self->answer);
    tbx_lease_release(call->lease);
    json_decref(call->arguments);
    uv_close((uv_handle_t *)&self->retry, free_job);
}

static void run_in_match(job *self) {
    tbx_call *call = &self->call;
    if (!tbx_call_find_match(call)) return;
    size_t worker = call->entry.worker;
    tbx_server *server = tbx_call_lock_worker(call, worker);
    if (!server) return;
    // The match may have closed while its worker finished a tick.
    if (tbx_call_find_match(call)) {
        call->room = tbx_find_room(server, call->entry.code);
        if (call->room || strcmp(self->operation->method, "GET") == 0)
            self->answer = self->operation->handle(call);
        else
            tbx_call_fail(call, MHD_HTTP_CONFLICT, "not_started", "its first player is still on the way");
    }
    tbx_worker_unlock(call->admin->workers[worker]);
}

static void read_disk(uv_work_t *work) {
    job *self = work->data;
    self->answer = self->operation->handle(&self->call);
}

static void finish_reading(uv_work_t *work, int status) {
    (void)status;
    job *self = work->data;
    self->call.admin->queries--;
    finish(self);
}

static bool begin_reading(job *self) {
    tbx_call *call = &self->call;
    if (!call->admin->replays)
        tbx_call_fail(call, MHD_HTTP_NOT_FOUND, "no_data", "nothing is kept: start the server with --data");
    else if (call->admin->queries == MAX_QUERIES)
        tbx_call_fail(call, MHD_HTTP_SERVICE_UNAVAILABLE, "busy", "%d queries are waiting for the disk",
                      MAX_QUERIES);
    if (call->error_code) return false;
    call->admin->queries++;
    uv_queue_work(call->admin->loop, &self->work, read_disk, finish_reading);
    return true;
}

static void run(uv_timer_t *retry) {
    job *self = retry->data;
    tbx_call *call = &self->call;
    if (call->admin->is_stopping)
        tbx_call_fail(call, MHD_HTTP_SERVICE_UNAVAILABLE, "draining", TBX_SHUTTING_DOWN);
    else if (self->operation->runs == AT_ONCE)
        self->answer = self->operation->handle(call);
    else if (self->operation->runs == IN_MATCH)
        run_in_match(self);
    else if (begin_reading(self))
        return;
    if (self->answer || call->error_code || (self->operation->runs != IN_MATCH && !call->lease))
        finish(self);
    else
        uv_timer_start(retry, run, 1 + 1000 / (uint64_t)call->admin->hub->tick_rate, 0);
}

void tbx_serve_api(tbx_http_request *request) {
    tbx_admin *admin = request->context;
    if (admin->tokens.count == 0) {
        tbx_reply_error(request, MHD_HTTP_NOT_FOUND, "api_off",
                        "the admin API is off: " TBX_HOW_TO_ENABLE_ADMIN);
        return;
    }
    const operation *wanted = tbx_require_admin(request) ? find_operation(request) : NULL;
    if (!wanted) return;
    job *self = tbx_alloc(1, sizeof *self);
    *self = (job){{admin, json_object(), .asked_at = TBX_NONE, .status = MHD_HTTP_OK}, request, wanted};
    uv_timer_init(admin->loop, &self->retry);
    self->retry.data = self->work.data = self;
    match_path(wanted->path, request->path, self->call.arguments);
    if (tbx_read_arguments(&self->call, request, wanted->parameters))
        run(&self->retry);
    else
        finish(self);
}
