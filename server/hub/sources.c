#include "hub/sources.h"

#include "base/memory.h"
#include "motion/fixed.h"

#include <pthread.h>
#include <sodium.h>
#include <string.h>

enum { SLOTS = 1 << 16, MINUTE_US = 60 * 1000 * 1000 };

typedef struct {
    int32_t held[TBX_HOLDING_COUNT];
    int64_t paid_at_us[TBX_RATE_COUNT]; // when all that it has done so far will have been paid for
} account;

struct tbx_sources {
    pthread_mutex_t lock;
    uint8_t key[crypto_shorthash_KEYBYTES];
    account accounts[SLOTS];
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

bool tbx_source_hold(tbx_sources *sources, tbx_source source, tbx_holding holding, int64_t most) {
    if (source == TBX_SPARED) return true;
    pthread_mutex_lock(&sources->lock);
    bool allowed = sources->accounts[source].held[holding] < most;
    sources->accounts[source].held[holding] += allowed;
    pthread_mutex_unlock(&sources->lock);
    return allowed;
}

void tbx_source_release(tbx_sources *sources, tbx_source source, tbx_holding holding) {
    if (source == TBX_SPARED) return;
    pthread_mutex_lock(&sources->lock);
    sources->accounts[source].held[holding]--;
    pthread_mutex_unlock(&sources->lock);
}

bool tbx_source_may(tbx_sources *sources, tbx_source source, tbx_rate_action action, int64_t a_minute,
                    int64_t now_ms) {
    if (source == TBX_SPARED) return true;
    pthread_mutex_lock(&sources->lock);
    int64_t owed_us = sources->accounts[source].paid_at_us[action] - now_ms * 1000;
    pthread_mutex_unlock(&sources->lock);
    return owed_us + MINUTE_US / a_minute <= MINUTE_US;
}

void tbx_source_charge(tbx_sources *sources, tbx_source source, tbx_rate_action action, int64_t a_minute,
                       int64_t now_ms) {
    if (source == TBX_SPARED) return;
    pthread_mutex_lock(&sources->lock);
    int64_t *paid_at_us = &sources->accounts[source].paid_at_us[action];
    *paid_at_us = tbx_max(*paid_at_us, now_ms * 1000) + MINUTE_US / a_minute;
    pthread_mutex_unlock(&sources->lock);
}
