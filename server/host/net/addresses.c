#include "host/net/addresses.h"

#include "base/memory.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

enum { IPV4_AT = 12, SUBSCRIBER_BYTES = 8, MAX_ENTRY = 64 };

typedef struct {
    tbx_ip first;
    int bits;
} range;

typedef TBX_ARRAY(range) ranges;

struct tbx_addresses {
    tbx_sources *sources;
    ranges exempt, proxies;
};

tbx_ip tbx_ipv4(uint32_t ipv4) {
    tbx_ip mapped = {{[10] = 0xff, 0xff}};
    memcpy(mapped.bytes + IPV4_AT, &ipv4, sizeof ipv4);
    return mapped;
}

tbx_ip tbx_ip_of(const struct sockaddr *address) {
    if (address->sa_family == AF_INET)
        return tbx_ipv4(((const struct sockaddr_in *)address)->sin_addr.s_addr);
    tbx_ip ip;
    memcpy(ip.bytes, &((const struct sockaddr_in6 *)address)->sin6_addr, sizeof ip.bytes);
    return ip;
}

static bool read_address(const char *text, tbx_ip *found) {
    *found = tbx_ipv4(0);
    return inet_pton(AF_INET, text, found->bytes + IPV4_AT) == 1 ||
           inet_pton(AF_INET6, text, found->bytes) == 1;
}

static bool contains(const ranges *list, const tbx_ip *one) {
    TBX_EACH (range, each, list) {
        int whole = each->bits / 8, rest = each->bits % 8;
        if (memcmp(each->first.bytes, one->bytes, (size_t)whole) == 0 &&
            (rest == 0 || (each->first.bytes[whole] ^ one->bytes[whole]) >> (8 - rest) == 0))
            return true;
    }
    return false;
}

// Copies a list's entry without the space around it. An entry too long for an address becomes empty.
static void copy_entry(char entry[MAX_ENTRY], const char *start, const char *end) {
    while (start < end && (*start == ' ' || *start == '\t')) start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t')) end--;
    snprintf(entry, MAX_ENTRY, "%.*s", end - start < MAX_ENTRY ? (int)(end - start) : 0, start);
}

static bool read_range(char *entry, range *found) {
    int width = strchr(entry, ':') ? 128 : 32;
    long bits = width;
    char *slash = strchr(entry, '/');
    if (slash) {
        *slash++ = 0;
        bits = *slash && !slash[strspn(slash, "0123456789")] ? strtol(slash, NULL, 10) : -1;
    }
    if (bits < 0 || bits > width) return false;
    found->bits = 128 - width + (int)bits;
    return read_address(entry, &found->first);
}

static bool read_ranges(const char *flag, const char *text, ranges *list, tbx_error *error) {
    if (!text || !*text || strcmp(text, "none") == 0) return true;
    for (const char *end;; text = end + 1) {
        char entry[MAX_ENTRY];
        range found;
        copy_entry(entry, text, end = text + strcspn(text, ","));
        if (!read_range(entry, &found))
            return TBX_FAIL(error, "%s: expected an address, or a range such as 10.0.0.0/8, found \"%.*s\"",
                            flag, (int)(end - text), text);
        TBX_PUSH(list, found);
        if (!*end) return true;
    }
}

tbx_addresses *tbx_addresses_new(tbx_sources *sources, const tbx_address_options *options, tbx_error *error) {
    tbx_addresses *addresses = tbx_clone(&(tbx_addresses){sources}, sizeof *addresses);
    if (read_ranges("--spare", options->exempt, &addresses->exempt, error) &&
        read_ranges("--trusted-proxy", options->trusted_proxies, &addresses->proxies, error))
        return addresses;
    tbx_addresses_free(addresses);
    return NULL;
}

void tbx_addresses_free(tbx_addresses *addresses) {
    if (!addresses) return;
    free(addresses->exempt.items);
    free(addresses->proxies.items);
    free(addresses);
}

// An IPv6 subscriber controls a whole /64, so that counts as one source.
tbx_source tbx_source_at(const tbx_addresses *addresses, tbx_ip client) {
    if (contains(&addresses->exempt, &client)) return TBX_SOURCE_EXEMPT;
    tbx_ip any_ipv4 = tbx_ipv4(0);
    bool is_ipv4 = memcmp(client.bytes, any_ipv4.bytes, IPV4_AT) == 0;
    return tbx_source_of(addresses->sources, client.bytes, is_ipv4 ? sizeof client : SUBSCRIBER_BYTES);
}

bool tbx_is_trusted_proxy(const tbx_addresses *addresses, tbx_ip peer) {
    return contains(&addresses->proxies, &peer);
}

bool tbx_is_loopback(tbx_ip peer) {
    return memcmp(peer.bytes, tbx_ipv4(htonl(INADDR_LOOPBACK)).bytes, IPV4_AT + 1) == 0 ||
           memcmp(peer.bytes, &in6addr_loopback, sizeof peer.bytes) == 0;
}

// Some proxies add the port: 192.0.2.1:4711, or [2001:db8::1]:4711.
static bool read_hop(char *entry, tbx_ip *hop) {
    if (read_address(entry, hop)) return true;
    bool is_bracketed = entry[0] == '[';
    entry[strcspn(entry, is_bracketed ? "]" : ":")] = 0;
    return read_address(entry + is_bracketed, hop);
}

// Each proxy appends its peer's address, so the list is read from the end. Entries before the last untrusted
// one come from the client, and are ignored.
tbx_source tbx_source_forwarded(const tbx_addresses *addresses, const char *forwarded_for) {
    for (const char *end = strchr(forwarded_for, 0), *start;; end = start - 1) {
        for (start = end; start > forwarded_for && start[-1] != ',';) start--;
        char entry[MAX_ENTRY];
        tbx_ip hop;
        copy_entry(entry, start, end);
        if (!read_hop(entry, &hop)) return tbx_source_of(addresses->sources, "", 0);
        if (start == forwarded_for || !contains(&addresses->proxies, &hop))
            return tbx_source_at(addresses, hop);
    }
}
