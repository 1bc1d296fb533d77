// Maps a client's address to the source that limits apply to, and recognises trusted proxies. Any thread may
// call these.
#ifndef TBX_HOST_NET_ADDRESSES_H
#define TBX_HOST_NET_ADDRESSES_H

#include "base/error.h"
#include "hub/sources.h"

// Each lists addresses and CIDR ranges, with commas between. NULL and "none" are empty.
typedef struct {
    const char *exempt, *trusted_proxies;
} tbx_address_options;

typedef struct tbx_addresses tbx_addresses;

tbx_addresses *tbx_addresses_new(tbx_sources *sources, const tbx_address_options *options, tbx_error *error);
void tbx_addresses_free(tbx_addresses *addresses);

// An IPv4 address is stored as an IPv4-mapped IPv6 address, so that one comparison serves both.
typedef struct {
    uint8_t bytes[16];
} tbx_ip;

struct sockaddr;

tbx_ip tbx_ipv4(uint32_t ipv4); // in the network's byte order
tbx_ip tbx_ip_of(const struct sockaddr *address);

tbx_source tbx_source_at(const tbx_addresses *addresses, tbx_ip client);
bool tbx_is_trusted_proxy(const tbx_addresses *addresses, tbx_ip peer);
bool tbx_is_loopback(tbx_ip peer);

// The source of the client that a trusted proxy's X-Forwarded-For names. All unreadable values share one
// source.
tbx_source tbx_source_forwarded(const tbx_addresses *addresses, const char *forwarded_for);

#endif
