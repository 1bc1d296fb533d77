// For a program that updates so many clients in turn that each has left the cache by its next frame.
// A client is a tree of allocations: asking for one level at a time, a few turns ahead, hides the waits.
#ifndef TBX_CORE_PREFETCH_H
#define TBX_CORE_PREFETCH_H

#include "core/transport.h"

enum { TBX_PREFETCH_LEVELS = 5 };
#define TBX_CACHE_LINE ((size_t)64)

// Only a hint, so any address will do.
static inline void tbx_prefetch(const void *start, size_t size) {
#if defined(__GNUC__)
    for (size_t at = 0; start && at < size; at += TBX_CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    if (start && size) __builtin_prefetch((const char *)start + size - 1);
    __asm__ volatile(""); // or GCC finds that the caller has no effect, and drops it
#else
    (void)start, (void)size;
#endif
}

// From one member of a struct up to a later one.
static inline void tbx_prefetch_between(const void *first, const void *end) {
    tbx_prefetch(first, (size_t)((const char *)end - (const char *)first));
}

// Asks for what the next update will touch at that level, from 0. It reads the levels above, and changes
// nothing.
void tbx_client_prefetch(const tbx_client *client, int level);
void tbx_transport_prefetch(const tbx_transport *transport, int level);

#endif
