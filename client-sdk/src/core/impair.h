// A seeded bad network, laid over any transport. It serves the SDK's option, the load tester and the tests.
#ifndef TBX_CORE_IMPAIR_H
#define TBX_CORE_IMPAIR_H

#include "core/transport.h"

// Chances are from 0 to 1, for each message in each direction. A lost control message is late instead, by a
// resend, as it would be over ENet.
typedef struct {
    double latency, jitter; // of the round trip, in seconds
    double loss, burst;     // `burst` is the mean number lost in a row
    double duplication, reordering;
    bool partitioned;
} tbx_impairment;

// Takes `inner`.
tbx_transport *tbx_impair(tbx_transport *inner, tbx_impairment impairment, uint64_t seed);

// To change it while it runs.
tbx_impairment *tbx_impairment_of(tbx_transport *transport);

#endif
