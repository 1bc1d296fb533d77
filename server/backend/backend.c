#include "backend/backend.h"

#include <curl/curl.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ANSWER_BYTES = 1 << 20, CONNECT_TIMEOUT_MS = 5000, MAX_TARGET = 512 };

typedef struct {
    tbx_backend_request request; // of which only the method, the path and the callback stay valid
    CURL *curl;
    struct curl_slist *headers;
    tbx_bytes answer;
} call;

struct tbx_backend {
    tbx_hub *hub;
    tbx_bytes url; // with no slash at its end
    CURLM *multi;
    TBX_ARRAY(call *) calls;
};

static bool is_base_url(const char *url) {
    CURLU *parts = curl_url();
    bool is_http = curl_strnequal(url, "http://", 7) || curl_strnequal(url, "https://", 8);
    bool ok = is_http && !strpbrk(url, "?#") && curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK;
    curl_url_cleanup(parts);
    return ok;
}

tbx_backend *tbx_backend_open(const char *url, tbx_hub *hub, tbx_error *error) {
    if (!is_base_url(url)) {
        tbx_error_set(error, "--backend: expected an http:// or https:// URL, with no query");
        return NULL;
    }
    if (!tbx_hub_needs_tokens(hub)) {
        tbx_error_set(error, "--backend: its calls are signed with the secret of the join tokens: "
                             "give --secret-file, or set TICKBOX_SECRET");
        return NULL;
    }
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) abort();
    tbx_backend *self = tbx_clone(&(tbx_backend){hub, .multi = curl_multi_init()}, sizeof *self);
    if (!self->multi) abort();
    tbx_bytes_assign(&self->url, url, strlen(url));
    while (self->url.items[self->url.count - 1] == '/') self->url.count--;
    return self;
}

static void end_call(tbx_backend *self, size_t index) {
    call *ended = self->calls.items[index];
    TBX_ERASE(&self->calls, index, 1);
    curl_multi_remove_handle(self->multi, ended->curl);
    curl_easy_cleanup(ended->curl);
    curl_slist_free_all(ended->headers);
    free(ended->answer.items);
    free(ended);
}

void tbx_backend_close(tbx_backend *backend) {
    if (!backend) return;
    while (backend->calls.count) end_call(backend, 0);
    curl_multi_cleanup(backend->multi);
    curl_global_cleanup();
    free(backend->calls.items);
    free(backend->url.items);
    free(backend);
}

static size_t take_part(char *part, size_t size, size_t count, void *context) {
    tbx_bytes *answer = context;
    if (answer->count + size * count > MAX_ANSWER_BYTES) return 0;
    tbx_bytes_append(answer, part, size * count);
    return size * count;
}

static void write_target(char target[MAX_TARGET], CURL *curl, const tbx_backend_request *request) {
    snprintf(target, MAX_TARGET, "%s", request->path);
    if (!request->query) return;
    char *game = curl_easy_escape(curl, request->query->game, 0);
    char *account = curl_easy_escape(curl, request->query->account, 0);
    snprintf(target, MAX_TARGET, "%s?game=%s&account=%s", request->path, game, account);
    curl_free(game);
    curl_free(account);
}

// The signed text has line breaks, which a join token's never has, so neither can pass for the other.
static struct curl_slist *signed_headers(tbx_hub *hub, const tbx_backend_request *request,
                                         const char *target) {
    long long now = tbx_hub_date_ms(hub) / 1000;
    char line[MAX_TARGET + 64], signature[TBX_SIGNATURE_SIZE];
    snprintf(line, sizeof line, "%lld\n%s\n%s\n", now, request->method, target);
    tbx_hub_sign(hub, line, request->body ? request->body : "", signature);
    snprintf(line, sizeof line, "Tickbox-Time: %lld", now);
    struct curl_slist *headers = curl_slist_append(NULL, line);
    snprintf(line, sizeof line, "Tickbox-Signature: %s", signature);
    headers = curl_slist_append(headers, line);
    headers = curl_slist_append(headers, "Cache-Control: no-cache");
    headers = curl_slist_append(headers, "Expect:");
    return request->body ? curl_slist_append(headers, "Content-Type: application/json") : headers;
}

void tbx_backend_call(tbx_backend *backend, const tbx_backend_request *request) {
    call *self = tbx_clone(&(call){*request, curl_easy_init()}, sizeof *self);
    char target[MAX_TARGET];
    write_target(target, self->curl, request);
    tbx_bytes url = {0};
    tbx_bytes_assign(&url, backend->url.items, backend->url.count);
    tbx_bytes_append(&url, target, strlen(target) + 1);
    self->headers = signed_headers(backend->hub, request, target);
    curl_easy_setopt(self->curl, CURLOPT_URL, (const char *)url.items);
    curl_easy_setopt(self->curl, CURLOPT_HTTPHEADER, self->headers);
    if (request->body) curl_easy_setopt(self->curl, CURLOPT_COPYPOSTFIELDS, request->body);
    curl_easy_setopt(self->curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(self->curl, CURLOPT_PROXY, "");
    curl_easy_setopt(self->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(self->curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(self->curl, CURLOPT_TIMEOUT_MS, (long)request->timeout_ms);
    curl_easy_setopt(self->curl, CURLOPT_WRITEFUNCTION, take_part);
    curl_easy_setopt(self->curl, CURLOPT_WRITEDATA, &self->answer);
    curl_multi_add_handle(backend->multi, self->curl);
    TBX_PUSH(&backend->calls, self);
    free(url.items);
}

static void report(const call *ended, CURLcode outcome) {
    const tbx_backend_request *request = &ended->request;
    char summary[256];
    tbx_backend_answer answer = {.summary = summary};
    if (outcome == CURLE_OK) {
        curl_easy_getinfo(ended->curl, CURLINFO_RESPONSE_CODE, &answer.status);
        answer.body = json_loadb((const char *)ended->answer.items, ended->answer.count,
                                 JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
        snprintf(summary, sizeof summary, "%s %s: status %ld, and %s", request->method, request->path,
                 answer.status, answer.body ? "not the JSON that was expected" : "no JSON");
    } else {
        snprintf(summary, sizeof summary, "%s %s: %s", request->method, request->path,
                 outcome == CURLE_WRITE_ERROR ? "the answer is past the limit of 1 MiB"
                                              : curl_easy_strerror(outcome));
    }
    request->done(request->context, &answer);
    json_decref(answer.body);
}

void tbx_backend_wait(tbx_backend *backend, int timeout_ms) {
    int count;
    curl_multi_poll(backend->multi, NULL, 0, timeout_ms, NULL);
    curl_multi_perform(backend->multi, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(backend->multi, &count));) {
        size_t index = 0;
        while (backend->calls.items[index]->curl != message->easy_handle) index++;
        report(backend->calls.items[index], message->data.result);
        end_call(backend, index);
    }
}

void tbx_backend_wake(tbx_backend *backend) {
    curl_multi_wakeup(backend->multi);
}
