// Encryption over any transport. The core is told of a link only after the server has proved its key, so
// nothing that it sends can leave unencrypted.
#ifndef TBX_NATIVE_SEALED_H
#define TBX_NATIVE_SEALED_H

#include "core/transport.h"

typedef struct {
    const uint8_t *pin; // the only server key to accept; or NULL, for whichever answers first
    void (*random)(void *context, void *bytes, size_t size); // must be cryptographically secure
    void *context;
} tbx_sealed_options;

// Takes ownership of `inner`.
tbx_transport *tbx_sealed_over(tbx_transport *inner, const tbx_sealed_options *options);

#endif
