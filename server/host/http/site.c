#include "host/http/site.h"

#include "base/memory.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const struct lws_protocol_vhost_options HEADERS[] = {
    {&HEADERS[1], NULL, "content-security-policy:",
     "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; object-src 'none'; "
     "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"},
    {&HEADERS[2], NULL, "x-content-type-options:", "nosniff"},
    {NULL, NULL, "referrer-policy:", "no-referrer"}, // an invitation's address holds the match's code
};
const struct lws_protocol_vhost_options *const tbx_site_headers = HEADERS;

// A file of any other type is not served.
static const struct {
    const char *extension, *type;
} TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".ts", "text/plain; charset=utf-8"},
    {".json", "application/json"},
    {".wasm", "application/wasm"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
};

static const char *type_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t index = 0; extension && index < TBX_COUNT(TYPES); index++)
        if (strcmp(extension, TYPES[index].extension) == 0) return TYPES[index].type;
    return NULL;
}

// No segment of the path may start with a dot, which rules out ".." however the library has decoded it.
static bool is_plain(const char *path) {
    const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    return path[0] == '/' && !path[strspn(path, allowed)] && !strstr(path, "/.");
}

static bool find_file(const char *share, const char *path, char file[PATH_MAX]) {
    const char *folder = strncmp(path, "/sdk/", strlen("/sdk/")) == 0 ? "" : "/page";
    return is_plain(path) && snprintf(file, PATH_MAX, "%s%s%s", share, folder, path) < PATH_MAX;
}

static int refuse(struct lws *socket, unsigned status) {
    lws_return_http_status(socket, status, NULL);
    return -1;
}

int tbx_site_serve_file(struct lws *socket, const char *file, const char *type) {
    if (!lws_hdr_total_length(socket, WSI_TOKEN_GET_URI) && !lws_hdr_total_length(socket, WSI_TOKEN_HEAD_URI))
        return refuse(socket, HTTP_STATUS_METHOD_NOT_ALLOWED);
    struct stat status;
    if (!file || stat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return refuse(socket, HTTP_STATUS_NOT_FOUND);

    // The file is sent as "no-store", so a browser never mixes a page with a WebAssembly core of another
    // version.
    int outcome = lws_serve_http_file(socket, file, type, NULL, 0);
    return outcome < 0 || (outcome > 0 && lws_http_transaction_completed(socket)) ? -1 : 0;
}

int tbx_site_serve(struct lws *socket, const char *share, const char *path) {
    if (strcmp(path, "/") == 0) path = "/index.html";
    if (strcmp(path, "/status") == 0) path = "/status.html";
    const char *type = type_of(path);
    char file[PATH_MAX];
    return tbx_site_serve_file(socket, type && find_file(share, path, file) ? file : NULL, type);
}
