// Prefetching, for a program that updates so many clients that each leaves the cache between its frames. A
// client is a tree of allocations. Prefetching one level at a time, a few clients ahead, hides the cache
// misses.
#ifndef TBX_CORE_PREFETCH_H
#define TBX_CORE_PREFETCH_H

#include "base/prefetch.h"
#include "core/transport.h"

enum { TBX_PREFETCH_LEVELS = 5 };

// Prefetches what the next update will touch at `level`, counted from 0. It reads the levels above, and
// changes nothing.
void tbx_client_prefetch(const tbx_client *client, int level);
void tbx_transport_prefetch(const tbx_transport *transport, int level);

#endif
