// The real clocks, randomness, log and store, as the hub takes them.
#ifndef TBX_HOST_PLATFORM_H
#define TBX_HOST_PLATFORM_H

#include "host/host.h"

tbx_platform tbx_real_platform(tbx_host *host);

#endif
