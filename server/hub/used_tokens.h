// The set of join tokens that have been used. Each is remembered until it expires.
#ifndef TBX_HUB_USED_TOKENS_H
#define TBX_HUB_USED_TOKENS_H

#include "base/memory.h"

#include <stdbool.h>

enum { TBX_MAX_USED_TOKENS = 1 << 20 };

typedef struct {
    uint64_t fingerprint;
    int64_t expires_at; // in seconds; 0 for an empty slot
} tbx_used_token;

// A zeroed one is empty.
typedef struct {
    TBX_ARRAY(tbx_used_token) slots; // a hash table; clients cannot choose a fingerprint
    size_t used;
    int64_t swept_at;
} tbx_used_tokens;

bool tbx_used_tokens_has(const tbx_used_tokens *used_tokens, uint64_t fingerprint);

// Periodically forgets expired tokens. Returns whether there is room to add one.
bool tbx_used_tokens_make_room(tbx_used_tokens *used_tokens, int64_t now);
void tbx_used_tokens_add(tbx_used_tokens *used_tokens, tbx_used_token token);
void tbx_used_tokens_remove(tbx_used_tokens *used_tokens, uint64_t fingerprint);

#endif
