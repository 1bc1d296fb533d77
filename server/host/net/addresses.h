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

// Addresses are in the network's byte order.
tbx_source tbx_source_at(const tbx_addresses *addresses, uint32_t ipv4);
bool tbx_is_trusted_proxy(const tbx_addresses *addresses, uint32_t ipv4);
bool tbx_is_loopback(uint32_t ipv4);

// The source of the client that a trusted proxy's X-Forwarded-For names. All unreadable values share one
// source.
tbx_source tbx_source_forwarded(const tbx_addresses *addresses, const char *forwarded_for);

#endif
