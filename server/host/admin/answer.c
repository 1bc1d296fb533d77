#include "host/admin/answer.h"

#include "text/printable.h"

#include <stdarg.h>
#include <string.h>

void tbx_answer(tbx_exchange *exchange, unsigned status, json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(value);
    if (!text) {
        status = HTTP_STATUS_INTERNAL_SERVER_ERROR;
        text = tbx_clone_text(
            "{\"error\":{\"code\":\"internal\",\"message\":\"the answer is not valid JSON\"}}");
    }
    size_t size = strlen(text);
    text[size] = '\n';
    tbx_reply(exchange, status, "application/json", (tbx_span){(uint8_t *)text, size + 1});
    free(text);
}

void tbx_answer_error(tbx_exchange *exchange, unsigned status, const char *code, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tbx_make_printable(message); // it may quote the request
    tbx_answer(exchange, status, json_pack("{s{ssss}}", "error", "code", code, "message", message));
}

void tbx_answer_wrong_method(tbx_exchange *exchange, const char *allowed) {
    tbx_reply_header(exchange, "allow", allowed);
    tbx_answer_error(exchange, HTTP_STATUS_METHOD_NOT_ALLOWED, "wrong_method", "expected %s, found %s",
                     allowed, exchange->method);
}

bool tbx_require_get(tbx_exchange *exchange) {
    if (strcmp(exchange->method, "GET") == 0 || strcmp(exchange->method, "HEAD") == 0) return true;
    tbx_answer_wrong_method(exchange, "GET");
    return false;
}
