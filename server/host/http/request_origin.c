#include "host/http/request_origin.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static const char *header_of(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool was_forwarded(struct MHD_Connection *connection) {
    static const char *const names[] = {
        "x-forwarded-for", "x-forwarded-proto", "x-forwarded-host", "x-real-ip", "via", "forwarded"};
    for (size_t index = 0; index < TBX_COUNT(names); index++)
        if (header_of(connection, names[index])) return true;
    return false;
}

// Proxies in a chain may each add to the list, and the first hop is the one that crossed the internet.
static bool arrived_unencrypted(struct MHD_Connection *connection) {
    const char *schemes = header_of(connection, "x-forwarded-proto");
    if (!schemes) return false;
    char first[8];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(schemes, ", \t"), schemes);
    return strcasecmp(first, "https") != 0 && strcasecmp(first, "wss") != 0;
}

// A proxy may add a line of its own, in place of adding to the client's.
static enum MHD_Result join_hops(void *context, enum MHD_ValueKind kind, const char *name,
                                 const char *value) {
    (void)kind;
    tbx_bytes *hops = context;
    if (strcasecmp(name, "x-forwarded-for") != 0 || !value) return MHD_YES;
    if (hops->count) hops->items[hops->count - 1] = ',';
    tbx_bytes_append(hops, value, strlen(value) + 1);
    return MHD_YES;
}

tbx_request_origin tbx_request_origin_of(const tbx_addresses *addresses, struct MHD_Connection *connection) {
    tbx_ip peer =
        tbx_ip_of(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    bool is_proxy = tbx_is_trusted_proxy(addresses, peer),
         is_local = tbx_is_loopback(peer) && !was_forwarded(connection);
    tbx_bytes hops = {0};
    if (is_proxy) MHD_get_connection_values(connection, MHD_HEADER_KIND, join_hops, &hops);
    tbx_source source =
        hops.count > 1 ? tbx_source_forwarded(addresses, (char *)hops.items) : tbx_source_at(addresses, peer);
    free(hops.items);
    return (tbx_request_origin){source, is_local, is_local || (is_proxy && !arrived_unencrypted(connection)),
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

bool tbx_request_page_is_allowed(struct MHD_Connection *connection, const char *origins) {
    const char *page = header_of(connection, "origin"), *host = header_of(connection, "host");
    if (!origins || !page) return true;
    const char *entry, *page_host = strstr(page, "://");
    if (!page_host) return false; // "null", which any site can have a sandboxed frame send
    if (host && strcasecmp(page_host + strlen("://"), host) == 0) return true;
    for (size_t length; (length = next_origin(&origins, &entry));)
        if (length == strlen(page) && strncasecmp(entry, page, length) == 0) return true;
    return false;
}
