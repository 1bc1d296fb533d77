// The hub's platform, on the real clocks, randomness, log and store.
#ifndef TBX_HOST_PLATFORM_H
#define TBX_HOST_PLATFORM_H

#include "host/system/log.h"
#include "store/store.h"

typedef struct {
    tbx_log *log;
    tbx_store *store; // may be set later, but before any client joins
} tbx_platform_outputs;

// `outputs` must outlive the platform.
tbx_platform tbx_real_platform(tbx_platform_outputs *outputs, bool has_store);

#endif
