// For a program that updates so many clients in turn that each has left the cache by its next frame.
// A client is a tree of allocations: asking for one level at a time, a few turns ahead, hides the waits.
#ifndef TBX_CORE_PREFETCH_H
#define TBX_CORE_PREFETCH_H

#include "base/prefetch.h"
#include "core/transport.h"

enum { TBX_PREFETCH_LEVELS = 5 };

// Asks for what the next update will touch at that level, from 0. It reads the levels above, and changes
// nothing.
void tbx_client_prefetch(const tbx_client *client, int level);
void tbx_transport_prefetch(const tbx_transport *transport, int level);

#endif
