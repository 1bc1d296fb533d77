#include "host/http/site.h"

#include "base/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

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

bool tbx_require_plain_get(tbx_http_request *request) {
    if (tbx_request_is_get(request)) return true;
    tbx_reply_header(request, "allow", "GET, HEAD");
    tbx_reply_text(request, MHD_HTTP_METHOD_NOT_ALLOWED, "Expected GET or HEAD.\n");
    return false;
}

int tbx_open_requested_file(tbx_http_request *request, const char *file, uint64_t *size) {
    if (!tbx_require_plain_get(request)) return -1;
    struct stat status;
    bool exists = file && stat(file, &status) == 0 && S_ISREG(status.st_mode);
    int descriptor = exists ? open(file, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0)
        *size = (uint64_t)status.st_size;
    else if (exists)
        tbx_reply_text(request, MHD_HTTP_SERVICE_UNAVAILABLE, "The file cannot be opened.\n");
    else
        tbx_reply_text(request, MHD_HTTP_NOT_FOUND, "There is nothing at this path.\n");
    return descriptor;
}

void tbx_serve_site(tbx_http_request *request) {
    const char *path = request->path;
    if (strcmp(path, "/status/") == 0) {
        // The page's own addresses are relative, and so is this one, for a proxy that adds a prefix.
        tbx_reply_header(request, "location", "../status");
        tbx_reply_text(request, MHD_HTTP_FOUND, "The status page is at /status.\n");
        return;
    }
    if (strcmp(path, "/") == 0) path = "/index.html";
    if (strcmp(path, "/status") == 0) path = "/status.html";
    const char *type = type_of(path);
    char file[PATH_MAX];
    uint64_t size;
    int descriptor = tbx_open_requested_file(
        request, type && find_file(request->context, path, file) ? file : NULL, &size);
    if (descriptor >= 0)
        tbx_reply_with(request, MHD_HTTP_OK, type, MHD_create_response_from_fd64(size, descriptor));
}
