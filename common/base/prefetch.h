// Prefetching memory into the cache. A large world outgrows the caches, as do many clients between their
// ticks, and waiting for memory would be most of what a tick costs outside the kernel.
#ifndef TBX_BASE_PREFETCH_H
#define TBX_BASE_PREFETCH_H

#include <stddef.h>

#define TBX_CACHE_LINE ((size_t)64)
enum { TBX_LOOK_AHEAD = 12 }; // loop iterations

// One cache line. Without the empty asm, GCC drops a function that only prefetches.
#ifdef __GNUC__
#define TBX_PREFETCH(address)        \
    __extension__({                  \
        __builtin_prefetch(address); \
        __asm__ volatile("");        \
    })
#else
#define TBX_PREFETCH(address) ((void)(address))
#endif

// Only a hint, so any address will do.
static inline void tbx_prefetch(const void *start, size_t size) {
    for (size_t at = 0; start && at < size; at += TBX_CACHE_LINE) TBX_PREFETCH((const char *)start + at);
    if (start && size) TBX_PREFETCH((const char *)start + size - 1);
}

// Prefetches a struct from one member up to a later one.
static inline void tbx_prefetch_between(const void *first, const void *end) {
    tbx_prefetch(first, (size_t)((const char *)end - (const char *)first));
}

#endif
