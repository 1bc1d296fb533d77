// A seeded network simulator that wraps any transport. The SDK's option, the load tester and the tests use
// it.
#ifndef TBX_CORE_NETWORK_SIMULATOR_H
#define TBX_CORE_NETWORK_SIMULATOR_H

#include "core/transport.h"

// Chances are from 0 to 1, for each message in each direction. A lost control message is late instead, by a
// resend, as it would be over ENet.
typedef struct {
    double latency, jitter; // of the round trip, in seconds
    double loss, burst;     // `burst` is the mean number lost in a row
    double duplication, reordering;
    bool partitioned;
} tbx_network_conditions;

// Takes ownership of `inner`.
tbx_transport *tbx_network_simulator_wrap(tbx_transport *inner, tbx_network_conditions conditions,
                                          uint64_t seed);

// The simulator's conditions, which may be changed while it runs.
tbx_network_conditions *tbx_network_conditions_of(tbx_transport *transport);

#endif
