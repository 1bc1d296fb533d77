#include "host/http/request_origin.h"

#include "base/memory.h"

#include <string.h>

enum { MAX_ORIGIN = 320 };

// Checks for a header that libwebsockets does not know. `name` is in lower case, with the colon.
static bool has_other_header(struct lws *socket, const char *name) {
    return lws_hdr_custom_length(socket, name, (int)strlen(name)) >= 0;
}

static bool was_forwarded(struct lws *socket) {
    return lws_hdr_total_length(socket, WSI_TOKEN_X_FORWARDED_FOR) ||
           lws_hdr_total_length(socket, WSI_TOKEN_HTTP_X_REAL_IP) ||
           lws_hdr_total_length(socket, WSI_TOKEN_HTTP_VIA) || has_other_header(socket, "forwarded:") ||
           has_other_header(socket, "x-forwarded-proto:") || has_other_header(socket, "x-forwarded-host:");
}

// Proxies in a chain may each add to the list, and the first hop is the one that crossed the internet.
static bool arrived_unencrypted(struct lws *socket) {
    static const char name[] = "x-forwarded-proto:";
    char schemes[64];
    if (!has_other_header(socket, name)) return false;
    if (lws_hdr_custom_copy(socket, schemes, sizeof schemes, name, sizeof name - 1) < 0) return true;
    char *first = schemes + strspn(schemes, " \t");
    first[strcspn(first, ", \t")] = 0;
    return strcasecmp(first, "https") != 0 && strcasecmp(first, "wss") != 0;
}

static tbx_source forwarded_source(const tbx_addresses *addresses, struct lws *socket, int length) {
    char *hops = tbx_alloc((size_t)length + 1, 1);
    if (lws_hdr_copy(socket, hops, length + 1, WSI_TOKEN_X_FORWARDED_FOR) < 0) hops[0] = 0;
    tbx_source source = tbx_source_forwarded(addresses, hops);
    free(hops);
    return source;
}

tbx_request_origin tbx_request_origin_of(const tbx_addresses *addresses, struct lws *socket) {
    struct sockaddr_in from = {0};
    getpeername(lws_get_socket_fd(socket), (struct sockaddr *)&from, &(socklen_t){sizeof from});
    uint32_t peer = from.sin_addr.s_addr;
    bool is_proxy = tbx_is_trusted_proxy(addresses, peer),
         is_local = tbx_is_loopback(peer) && !was_forwarded(socket);
    int length = is_proxy ? lws_hdr_total_length(socket, WSI_TOKEN_X_FORWARDED_FOR) : 0;
    return (tbx_request_origin){length ? forwarded_source(addresses, socket, length)
                                       : tbx_source_at(addresses, peer),
                                is_local, is_local || (is_proxy && !arrived_unencrypted(socket)),
                                tbx_is_loopback(peer) && !is_local && !is_proxy};
}

// Returns the length of the list's next entry, without the slash that an address bar adds; 0 at the end.
static size_t next_origin(const char **list, const char **entry) {
    *entry = *list + strspn(*list, ", ");
    size_t length = strcspn(*entry, ", ");
    *list = *entry + length;
    return length - (length > 1 && (*list)[-1] == '/');
}

bool tbx_check_origins(const char *origins, tbx_error *error) {
    if (!origins || strcmp(origins, "none") == 0) return true;
    const char *entry;
    for (size_t length; (length = next_origin(&origins, &entry));) {
        size_t host_at = strcspn(entry, ":") + strlen("://");
        if (host_at >= length || strncmp(entry + host_at - strlen("://"), "://", strlen("://")) != 0 ||
            host_at + strcspn(entry + host_at, "/*?#") < length)
            return TBX_FAIL(
                error, "--origins: expected a scheme and a host, such as https://example.com, found \"%.*s\"",
                (int)length, entry);
    }
    return true;
}

bool tbx_request_page_is_allowed(struct lws *socket, const char *origins) {
    if (!origins || !lws_hdr_total_length(socket, WSI_TOKEN_ORIGIN)) return true;
    char page[MAX_ORIGIN], host[MAX_ORIGIN];
    if (lws_hdr_copy(socket, page, sizeof page, WSI_TOKEN_ORIGIN) < 0) return false;
    const char *entry, *page_host = strstr(page, "://");
    if (!page_host) return false; // "null", which any site can have a sandboxed frame send
    if (lws_hdr_copy(socket, host, sizeof host, WSI_TOKEN_HOST) > 0 &&
        strcasecmp(page_host + strlen("://"), host) == 0)
        return true;
    for (size_t length; (length = next_origin(&origins, &entry));)
        if (length == strlen(page) && strncasecmp(entry, page, length) == 0) return true;
    return false;
}
