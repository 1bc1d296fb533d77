#include "host/admin/call.h"

#include <stdarg.h>
#include <time.h>

json_t *tbx_call_fail(tbx_call *call, unsigned status, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->error_message, sizeof call->error_message, format, arguments);
    va_end(arguments);
    call->status = status;
    call->error_code = code;
    return NULL;
}

tbx_server *tbx_call_lock_worker(tbx_call *call, size_t worker) {
    // Waiting for a worker that is known to be stuck would hold up every other request.
    tbx_admin *admin = call->admin;
    tbx_server *server =
        tbx_hub_worker_is_ticking(admin->hub, worker) ? tbx_worker_lock(admin->workers[worker]) : NULL;
    if (!server)
        tbx_call_fail(call, MHD_HTTP_SERVICE_UNAVAILABLE, "stalled", "the match's thread is not ticking");
    return server;
}

bool tbx_call_find_match(tbx_call *call) {
    const char *given = tbx_text_argument(call, "code");
    char code[TBX_CODE_LENGTH + 1];
    if (tbx_read_code(tbx_span_of(given), code) && tbx_directory_find(call->admin->hub, code, &call->entry))
        return true;
    tbx_call_fail(call, MHD_HTTP_NOT_FOUND, "no_such_match", "no match has the code \"%.40s\"", given);
    return false;
}

json_t *tbx_json_date(int64_t date_ms) {
    char date[32];
    struct tm utc;
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&(time_t){date_ms / 1000}, &utc));
    return json_sprintf("%s.%03dZ", date, (int)(date_ms % 1000));
}
