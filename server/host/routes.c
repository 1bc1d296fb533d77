#include "host/routes.h"

#include "host/site.h"

#include <string.h>

static int serve_site(tbx_host *host, struct lws *socket, const char *path) {
    return tbx_site_serve(socket, host->options->share, path);
}

// The first whose prefix the path has.
static const struct {
    const char *prefix;
    int (*answer)(tbx_host *host, struct lws *socket, const char *path);
} ROUTES[] = {
    {"", serve_site},
};

int tbx_route(tbx_host *host, struct lws *socket, const char *path) {
    size_t index = 0;
    while (strncmp(path, ROUTES[index].prefix, strlen(ROUTES[index].prefix)) != 0) index++;
    return ROUTES[index].answer(host, socket, path);
}
