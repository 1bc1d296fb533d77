#include "host/addresses.h"

#include "base/memory.h"

#include <netinet/in.h>

struct tbx_addresses {
    tbx_sources *sources;
};

tbx_addresses *tbx_addresses_new(tbx_sources *sources, tbx_error *error) {
    (void)error;
    return tbx_clone(&(tbx_addresses){sources}, sizeof(tbx_addresses));
}

void tbx_addresses_free(tbx_addresses *addresses) {
    free(addresses);
}

tbx_source tbx_source_at(const tbx_addresses *addresses, uint32_t ipv4) {
    return ntohl(ipv4) == INADDR_LOOPBACK ? TBX_SPARED
                                          : tbx_source_of(addresses->sources, &ipv4, sizeof ipv4);
}

bool tbx_is_loopback(uint32_t ipv4) {
    return ntohl(ipv4) >> 24 == IN_LOOPBACKNET;
}
