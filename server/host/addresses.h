// What a client's address means: which limits apply to it. Any thread may call these.
#ifndef TBX_HOST_ADDRESSES_H
#define TBX_HOST_ADDRESSES_H

#include "base/error.h"
#include "hub/sources.h"

typedef struct tbx_addresses tbx_addresses;

tbx_addresses *tbx_addresses_new(tbx_sources *sources, tbx_error *error);
void tbx_addresses_free(tbx_addresses *addresses);

// Addresses are in the network's byte order.
tbx_source tbx_source_at(const tbx_addresses *addresses, uint32_t ipv4);
bool tbx_is_loopback(uint32_t ipv4);

#endif
