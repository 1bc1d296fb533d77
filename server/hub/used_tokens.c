#include "hub/used_tokens.h"

enum { LEAST_SLOTS = 256, SWEEP_EVERY_S = 60 };

static tbx_used_token *slot_for(const tbx_used_tokens *used_tokens, uint64_t fingerprint) {
    size_t mask = used_tokens->slots.count - 1, at = fingerprint & mask;
    while (used_tokens->slots.items[at].expires_at && used_tokens->slots.items[at].fingerprint != fingerprint)
        at = (at + 1) & mask;
    return &used_tokens->slots.items[at];
}

bool tbx_used_tokens_has(const tbx_used_tokens *used_tokens, uint64_t fingerprint) {
    return used_tokens->slots.count && slot_for(used_tokens, fingerprint)->expires_at > 0;
}

void tbx_used_tokens_add(tbx_used_tokens *used_tokens, tbx_used_token token) {
    *slot_for(used_tokens, token.fingerprint) = token;
    used_tokens->used++;
}

void tbx_used_tokens_remove(tbx_used_tokens *used_tokens, uint64_t fingerprint) {
    // The slot stays taken until the next sweep, since later slots may have been reached through it.
    if (tbx_used_tokens_has(used_tokens, fingerprint)) slot_for(used_tokens, fingerprint)->expires_at = -1;
}

static bool is_live(const tbx_used_token *token, int64_t now) {
    // A token is kept a little past its expiry, in case the clock is set back.
    return token->expires_at > 0 && token->expires_at >= now - SWEEP_EVERY_S;
}

static void sweep(tbx_used_tokens *used_tokens, int64_t now) {
    size_t live = 0, slots = LEAST_SLOTS;
    TBX_EACH (tbx_used_token, token, &used_tokens->slots) live += is_live(token, now);
    while (slots < 3 * live && slots < (size_t)2 * TBX_MAX_USED_TOKENS) slots *= 2;
    tbx_used_tokens fresh = {.swept_at = now};
    TBX_RESIZE(&fresh.slots, slots);
    TBX_EACH (tbx_used_token, token, &used_tokens->slots)
        if (is_live(token, now)) tbx_used_tokens_add(&fresh, *token);
    free(used_tokens->slots.items);
    *used_tokens = fresh;
}

bool tbx_used_tokens_make_room(tbx_used_tokens *used_tokens, int64_t now) {
    bool must_grow =
        used_tokens->used >= used_tokens->slots.count / 2 && used_tokens->used < TBX_MAX_USED_TOKENS;
    if (must_grow || now - used_tokens->swept_at >= SWEEP_EVERY_S) sweep(used_tokens, now);
    return used_tokens->used < TBX_MAX_USED_TOKENS;
}
