// A client's state is touched once a tick, and so is rarely in the cache: waiting for it would be most of
// what a tick costs outside the kernel.
#ifndef TBX_SESSION_PREFETCH_H
#define TBX_SESSION_PREFETCH_H

#include <stddef.h>

// NULL is fine.
static inline void tbx_prefetch(const void *start, size_t size) {
    enum { CACHE_LINE = 64 };
    if (!start || !size) return;
    for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}

#endif
