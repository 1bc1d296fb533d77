// Asks for memory ahead of its use. A large world outgrows the caches, and a tick would otherwise spend most
// of its time waiting.
#ifndef TBX_MOTION_PREFETCH_H
#define TBX_MOTION_PREFETCH_H

#include <stddef.h>

enum { TBX_LOOK_AHEAD = 12, TBX_CACHE_LINE = 64 }; // turns of a loop; bytes

// A macro, since GCC takes a function that only prefetches to do nothing, and drops its calls.
#ifdef __GNUC__
#define TBX_PREFETCH(address) __builtin_prefetch(address)
#else
#define TBX_PREFETCH(address) ((void)(address))
#endif

#endif
