#include "hub/sources.h"

#include "base/memory.h"
#include "base/rate_limiter.h"

#include <pthread.h>
#include <sodium.h>
#include <string.h>

enum { SLOTS = 1 << 16, MINUTE_US = 60 * 1000 * 1000 };

typedef struct {
    int32_t held[TBX_RESOURCE_COUNT];
    tbx_rate_limiter limiters[TBX_RATE_COUNT];
} source_state;

struct tbx_sources {
    pthread_mutex_t lock;
    uint8_t key[crypto_shorthash_KEYBYTES];
    source_state states[SLOTS];
};

tbx_sources *tbx_sources_new(const uint8_t key[TBX_SOURCES_KEY_SIZE]) {
    tbx_sources *sources = tbx_alloc(1, sizeof *sources);
    pthread_mutex_init(&sources->lock, NULL);
    memcpy(sources->key, key, sizeof sources->key);
    return sources;
}

void tbx_sources_free(tbx_sources *sources) {
    pthread_mutex_destroy(&sources->lock);
    free(sources);
}

tbx_source tbx_source_of(const tbx_sources *sources, const void *address, size_t size) {
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, address, size, sources->key);
    return (tbx_source)(1 + hash % (SLOTS - 1));
}

bool tbx_source_acquire(tbx_sources *sources, tbx_source source, tbx_source_resource resource,
                        int64_t maximum) {
    if (source == TBX_SOURCE_EXEMPT) return true;
    pthread_mutex_lock(&sources->lock);
    bool allowed = sources->states[source].held[resource] < maximum;
    sources->states[source].held[resource] += allowed;
    pthread_mutex_unlock(&sources->lock);
    return allowed;
}

void tbx_source_release(tbx_sources *sources, tbx_source source, tbx_source_resource resource) {
    if (source == TBX_SOURCE_EXEMPT) return;
    pthread_mutex_lock(&sources->lock);
    sources->states[source].held[resource]--;
    pthread_mutex_unlock(&sources->lock);
}

static tbx_rate rate_in_us(int64_t per_minute) {
    return (tbx_rate){MINUTE_US / per_minute, MINUTE_US};
}

bool tbx_source_allows(tbx_sources *sources, tbx_source source, tbx_rate_action action, int64_t per_minute,
                       int64_t now_ms) {
    if (source == TBX_SOURCE_EXEMPT) return true;
    pthread_mutex_lock(&sources->lock);
    tbx_rate_limiter limiter = sources->states[source].limiters[action];
    pthread_mutex_unlock(&sources->lock);
    return tbx_rate_limiter_allows(limiter, rate_in_us(per_minute), now_ms * 1000);
}

void tbx_source_charge(tbx_sources *sources, tbx_source source, tbx_rate_action action, int64_t per_minute,
                       int64_t now_ms) {
    if (source == TBX_SOURCE_EXEMPT) return;
    pthread_mutex_lock(&sources->lock);
    tbx_rate_limiter_charge(&sources->states[source].limiters[action], rate_in_us(per_minute), now_ms * 1000);
    pthread_mutex_unlock(&sources->lock);
}
