// The real clocks, randomness, log and store, as the hub takes them.
#ifndef TBX_HOST_OUTSIDE_H
#define TBX_HOST_OUTSIDE_H

#include "host/host.h"

tbx_outside tbx_real_outside(tbx_host *host);

#endif
