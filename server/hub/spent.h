// The tokens that have been used, each until it expires.
#ifndef TBX_HUB_SPENT_H
#define TBX_HUB_SPENT_H

#include "base/memory.h"

#include <stdbool.h>

enum { TBX_MAX_SPENT = 1 << 20 };

typedef struct {
    uint64_t mark;
    int64_t expires_at; // in seconds; 0 for an empty slot
} tbx_spent_token;

// A zeroed one is empty.
typedef struct {
    TBX_ARRAY(tbx_spent_token) slots; // by mark, which is evenly spread and which no client can choose
    size_t used;
    int64_t swept_at;
} tbx_spent;

bool tbx_spent_has(const tbx_spent *spent, uint64_t mark);

// Forgets the expired, when that is due. Returns whether there is room to add one.
bool tbx_spent_make_room(tbx_spent *spent, int64_t now);
void tbx_spent_add(tbx_spent *spent, tbx_spent_token token);

#endif
