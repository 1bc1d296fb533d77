#include "host/agones/sidecar.h"

#include "base/memory.h"

#include <curl/curl.h>

enum { TIMEOUT_MS = 1000, MAX_REPLY_BYTES = 4 << 20, HTTP_OK = 200 };

struct tbx_sidecar {
    int port;
    CURL *curl;
    struct curl_slist *headers;
    tbx_bytes reply;
};

static size_t take_part(char *part, size_t size, size_t count, void *context) {
    tbx_bytes *reply = context;
    if (reply->count + size * count > MAX_REPLY_BYTES) return 0;
    tbx_bytes_append(reply, part, size * count);
    return size * count;
}

tbx_sidecar *tbx_sidecar_new(int port) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) abort();
    tbx_sidecar *self = tbx_alloc(1, sizeof *self);
    self->port = port;
    self->curl = curl_easy_init();
    self->headers = curl_slist_append(NULL, "Content-Type: application/json");
    curl_easy_setopt(self->curl, CURLOPT_HTTPHEADER, self->headers);
    curl_easy_setopt(self->curl, CURLOPT_PROXY, "");
    curl_easy_setopt(self->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(self->curl, CURLOPT_TIMEOUT_MS, (long)TIMEOUT_MS);
    // libcurl silently repeats a request if a reused connection dies, which could count a match twice.
    curl_easy_setopt(self->curl, CURLOPT_FORBID_REUSE, 1L);
    curl_easy_setopt(self->curl, CURLOPT_WRITEFUNCTION, take_part);
    curl_easy_setopt(self->curl, CURLOPT_WRITEDATA, &self->reply);
    return self;
}

void tbx_sidecar_free(tbx_sidecar *sidecar) {
    curl_easy_cleanup(sidecar->curl);
    curl_slist_free_all(sidecar->headers);
    curl_global_cleanup();
    free(sidecar->reply.items);
    free(sidecar);
}

static CURLcode perform(tbx_sidecar *self, const char *method, const char *path, const json_t *body) {
    char url[128];
    char *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    snprintf(url, sizeof url, "http://localhost:%d%s", self->port, path);
    curl_easy_setopt(self->curl, CURLOPT_URL, url);
    curl_easy_setopt(self->curl, CURLOPT_HTTPGET, 1L);
    if (text) curl_easy_setopt(self->curl, CURLOPT_COPYPOSTFIELDS, text);
    curl_easy_setopt(self->curl, CURLOPT_CUSTOMREQUEST, method);
    free(text);
    self->reply.count = 0;
    return curl_easy_perform(self->curl);
}

tbx_sidecar_status tbx_sidecar_call(tbx_sidecar *sidecar, const char *method, const char *path, json_t *body,
                                    json_t **reply, tbx_error *error) {
    CURLcode outcome = perform(sidecar, method, path, body);
    json_decref(body);
    if (outcome != CURLE_OK) {
        tbx_error_set(error, "%s %s: %s", method, path, curl_easy_strerror(outcome));
        return TBX_SIDECAR_NO_REPLY;
    }
    long status = 0;
    curl_easy_getinfo(sidecar->curl, CURLINFO_RESPONSE_CODE, &status);
    json_t *parsed = json_loadb((const char *)sidecar->reply.items, sidecar->reply.count, 0, NULL);
    bool accepted = status == HTTP_OK && (!reply || json_is_object(parsed));
    if (!accepted)
        tbx_error_set(error, "%s %s: status %ld: %s", method, path, status,
                      json_is_object(parsed) ? tbx_sidecar_text(parsed, "message") : "not a JSON object");
    if (accepted && reply) *reply = json_incref(parsed);
    json_decref(parsed);
    return accepted ? TBX_SIDECAR_OK : TBX_SIDECAR_REFUSED;
}

int64_t tbx_sidecar_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_string(value) ? strtoll(json_string_value(value), NULL, 10) : json_integer_value(value);
}

const char *tbx_sidecar_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
