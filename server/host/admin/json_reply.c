#include "host/admin/json_reply.h"

#include "text/printable.h"

#include <stdarg.h>
#include <string.h>

void tbx_reply_json(tbx_http_request *request, unsigned status, json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(value);
    if (!text) {
        status = MHD_HTTP_INTERNAL_SERVER_ERROR;
        text = tbx_clone_text(
            "{\"error\":{\"code\":\"internal\",\"message\":\"the answer is not valid JSON\"}}");
    }
    size_t size = strlen(text);
    text[size] = '\n';
    tbx_reply(request, status, "application/json", (tbx_span){(uint8_t *)text, size + 1});
    free(text);
}

void tbx_reply_error(tbx_http_request *request, unsigned status, const char *code, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tbx_make_printable(message); // it may quote the request
    tbx_reply_json(request, status, json_pack("{s{ssss}}", "error", "code", code, "message", message));
}

void tbx_reply_wrong_method(tbx_http_request *request, const char *allowed) {
    tbx_reply_header(request, "allow", allowed);
    tbx_reply_error(request, MHD_HTTP_METHOD_NOT_ALLOWED, "wrong_method", "expected %s, found %s", allowed,
                    request->method);
}

bool tbx_require_get(tbx_http_request *request) {
    if (tbx_request_is_get(request)) return true;
    tbx_reply_wrong_method(request, "GET");
    return false;
}
