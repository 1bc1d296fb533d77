#include "host/admin/parameters.h"

#include "text/printable.h"
#include "text/suggestions.h"

#include <string.h>

#define REFUSE(...) (tbx_call_fail(call, MHD_HTTP_BAD_REQUEST, "bad_request", __VA_ARGS__), false)

static const tbx_parameter *find(tbx_call *call, const tbx_parameter *parameters, const char *name) {
    tbx_suggestion suggestion = {name};
    for (size_t index = 0; index < TBX_MAX_PARAMETERS && parameters[index].name; index++) {
        if (strcmp(parameters[index].name, name) == 0) return &parameters[index];
        tbx_suggestion_consider(&suggestion, parameters[index].name);
    }
    if (suggestion.nearest)
        (void)REFUSE("unknown key \"%.40s\": did you mean \"%s\"?", name, suggestion.nearest);
    else
        (void)REFUSE("unknown key \"%.40s\"", name);
    return NULL;
}

// `value` is NULL if the text could not be read as JSON.
static bool take(tbx_call *call, const tbx_parameter *parameter, json_t *value) {
    const char *name = parameter->name;
    size_t size = json_string_length(value);
    int64_t number = json_integer_value(value);
    if (json_object_get(call->arguments, name)) return REFUSE("%s: it is given twice", name);
    switch (parameter->type) {
    case TBX_TAKES_TEXT:
        if (size == 0 || size > TBX_MAX_ARGUMENT || !tbx_is_printable(json_string_value(value), size))
            return REFUSE("%s: expected one line of text, of 1 to %d bytes", name, TBX_MAX_ARGUMENT);
        break;
    case TBX_TAKES_WHOLE:
        if (!json_is_integer(value) || number < parameter->lowest || number > parameter->highest)
            return REFUSE("%s: expected a whole number from %lld to %lld", name, (long long)parameter->lowest,
                          (long long)parameter->highest);
        break;
    case TBX_TAKES_BOOLEAN:
        if (!json_is_boolean(value)) return REFUSE("%s: expected true or false", name);
        break;
    }
    return json_object_set(call->arguments, name, value) == 0;
}

static bool take_pair(tbx_call *call, const tbx_parameter *parameters, char *pair) {
    char *text = pair + strcspn(pair, "=");
    if (*text) *text++ = 0;
    const tbx_parameter *parameter = find(call, parameters, pair);
    if (!parameter) return false;
    json_t *value =
        parameter->type == TBX_TAKES_TEXT ? json_string(text) : json_loads(text, JSON_DECODE_ANY, NULL);
    bool taken = take(call, parameter, value);
    json_decref(value);
    return taken;
}

static bool take_query(tbx_call *call, const tbx_http_request *request, const tbx_parameter *parameters) {
    if (request->body.count > 0)
        return REFUSE("a %s takes its keys in the query, and has no body", request->method);
    TBX_EACH (char *, pair, &request->query)
        if (!take_pair(call, parameters, *pair)) return false;
    return true;
}

static bool take_members(tbx_call *call, json_t *object, const tbx_parameter *parameters) {
    if (!json_is_object(object)) return REFUSE("the body: expected a JSON object");
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member)) {
        const tbx_parameter *parameter = find(call, parameters, json_object_iter_key(member));
        if (!parameter || !take(call, parameter, json_object_iter_value(member))) return false;
    }
    return true;
}

static bool take_body(tbx_call *call, const tbx_http_request *request, const tbx_parameter *parameters) {
    const char *text = (const char *)request->body.items;
    size_t size = request->body.count, mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (request->query.count > 0) return REFUSE("a POST takes its keys in a JSON body, not in the query");
    if (size == 0) return true;
    json_error_t error;
    json_t *body = json_loadb(text + mark, size - mark, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    if (!body) return REFUSE("the body is not JSON: %s", error.text);
    bool taken = take_members(call, body, parameters);
    json_decref(body);
    return taken;
}

bool tbx_read_arguments(tbx_call *call, const tbx_http_request *request,
                        const tbx_parameter parameters[TBX_MAX_PARAMETERS]) {
    if (request->body_is_too_large)
        tbx_call_fail(call, MHD_HTTP_CONTENT_TOO_LARGE, "body_too_large",
                      "the body is past the limit of %d bytes", TBX_MAX_BODY);
    bool has_body = strcmp(request->method, "POST") == 0;
    if (call->error_code || !(has_body ? take_body : take_query)(call, request, parameters)) return false;
    for (size_t index = 0; index < TBX_MAX_PARAMETERS; index++) {
        const tbx_parameter *parameter = &parameters[index];
        if (parameter->type == TBX_TAKES_WHOLE && !json_object_get(call->arguments, parameter->name))
            json_object_set_new(call->arguments, parameter->name, json_integer(parameter->preset));
    }
    return true;
}
