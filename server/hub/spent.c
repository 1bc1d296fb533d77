#include "hub/spent.h"

enum { LEAST_SLOTS = 256, SWEEP_EVERY_S = 60 };

static tbx_spent_token *slot_for(const tbx_spent *spent, uint64_t mark) {
    size_t mask = spent->slots.count - 1, at = mark & mask;
    while (spent->slots.items[at].expires_at && spent->slots.items[at].mark != mark) at = (at + 1) & mask;
    return &spent->slots.items[at];
}

bool tbx_spent_has(const tbx_spent *spent, uint64_t mark) {
    return spent->slots.count && slot_for(spent, mark)->expires_at;
}

void tbx_spent_add(tbx_spent *spent, tbx_spent_token token) {
    *slot_for(spent, token.mark) = token;
    spent->used++;
}

static bool is_live(const tbx_spent_token *token, int64_t now) {
    // Kept a little longer, in case the clock is set back.
    return token->expires_at && token->expires_at >= now - SWEEP_EVERY_S;
}

static void sweep(tbx_spent *spent, int64_t now) {
    size_t live = 0, slots = LEAST_SLOTS;
    TBX_EACH (tbx_spent_token, token, &spent->slots) live += is_live(token, now);
    while (slots < 3 * live && slots < (size_t)2 * TBX_MAX_SPENT) slots *= 2;
    tbx_spent fresh = {.swept_at = now};
    TBX_RESIZE(&fresh.slots, slots);
    TBX_EACH (tbx_spent_token, token, &spent->slots)
        if (is_live(token, now)) tbx_spent_add(&fresh, *token);
    free(spent->slots.items);
    *spent = fresh;
}

bool tbx_spent_make_room(tbx_spent *spent, int64_t now) {
    bool must_grow = spent->used >= spent->slots.count / 2 && spent->used < TBX_MAX_SPENT;
    if (must_grow || now - spent->swept_at >= SWEEP_EVERY_S) sweep(spent, now);
    return spent->used < TBX_MAX_SPENT;
}
