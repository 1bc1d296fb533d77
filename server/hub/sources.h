// Limits for each source, which is a client's hashed address. Addresses are hashed with a secret key into a
// table of fixed size, so no flood makes it grow. The rare addresses that collide share their limits. Any
// thread may call these.
#ifndef TBX_HUB_SOURCES_H
#define TBX_HUB_SOURCES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t tbx_source;
enum { TBX_SOURCE_EXEMPT = 0 }; // a source that no limit applies to

typedef enum { TBX_RESOURCE_CONNECTION, TBX_RESOURCE_SEAT, TBX_RESOURCE_COUNT } tbx_source_resource;
typedef enum {
    TBX_RATE_JOIN,
    TBX_RATE_GUESS,
    TBX_RATE_ADMIN_GUESS,
    TBX_RATE_HANDSHAKE,
    TBX_RATE_LIST,
    TBX_RATE_COUNT
} tbx_rate_action;

typedef struct tbx_sources tbx_sources;
enum { TBX_SOURCES_KEY_SIZE = 16 };

tbx_sources *tbx_sources_new(const uint8_t key[TBX_SOURCES_KEY_SIZE]);
void tbx_sources_free(tbx_sources *sources);

tbx_source tbx_source_of(const tbx_sources *sources, const void *address, size_t size);

// Counts one more of the resource. Returns false, and counts nothing, if the source already has `maximum`.
bool tbx_source_acquire(tbx_sources *sources, tbx_source source, tbx_source_resource resource,
                        int64_t maximum);
void tbx_source_release(tbx_sources *sources, tbx_source source, tbx_source_resource resource);

// The first checks a rate limit, and the second counts an action against it. A whole minute's actions may
// come at once.
bool tbx_source_allows(tbx_sources *sources, tbx_source source, tbx_rate_action action, int64_t per_minute,
                       int64_t now_ms);
void tbx_source_charge(tbx_sources *sources, tbx_source source, tbx_rate_action action, int64_t per_minute,
                       int64_t now_ms);

#endif
