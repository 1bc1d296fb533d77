// Looking up a host's name without blocking: the system's resolver can take seconds, so it gets a thread.
#ifndef TBX_NATIVE_LOOKUP_H
#define TBX_NATIVE_LOOKUP_H

#include <stdint.h>

typedef struct tbx_lookup tbx_lookup;
typedef enum { TBX_LOOKUP_WAITING, TBX_LOOKUP_FOUND, TBX_LOOKUP_FAILED } tbx_lookup_status;

tbx_lookup *tbx_lookup_start(const char *name);
tbx_lookup_status tbx_lookup_poll(const tbx_lookup *lookup, uint32_t *host);

// May be called at any time. If the thread is still running, it frees the look-up when it ends.
void tbx_lookup_release(tbx_lookup *lookup);

#endif
