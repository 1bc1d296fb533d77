// Limits by address. Addresses are hashed, with a secret key, into a table of fixed size: no flood makes it
// grow, and the rare two that collide share their limits. Any thread may call these.
#ifndef TBX_HUB_SOURCES_H
#define TBX_HUB_SOURCES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t tbx_source;
enum { TBX_SPARED = 0 }; // a source that no limit applies to

typedef enum { TBX_HOLDS_CONNECTION, TBX_HOLDS_SEAT, TBX_HOLDING_COUNT } tbx_holding;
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

// Fails, and holds nothing, if it has `most` already.
bool tbx_source_hold(tbx_sources *sources, tbx_source source, tbx_holding holding, int64_t most);
void tbx_source_release(tbx_sources *sources, tbx_source source, tbx_holding holding);

// A minute's worth may come at once.
bool tbx_source_may(tbx_sources *sources, tbx_source source, tbx_rate_action action, int64_t a_minute,
                    int64_t now_ms);
void tbx_source_charge(tbx_sources *sources, tbx_source source, tbx_rate_action action, int64_t a_minute,
                       int64_t now_ms);

#endif
