// Finds the parts of a replay file that anyone may have. Accounts and saved values are never among them. In a
// match with secrets, neither is the journal, from which all of them could be worked out.
#ifndef TBX_REPLAY_PUBLIC_PARTS_H
#define TBX_REPLAY_PUBLIC_PARTS_H

#include "base/memory.h"

typedef struct {
    int64_t start, end;
} tbx_file_part;

typedef TBX_ARRAY(tbx_file_part) tbx_file_parts;

// Joined, they are a replay too. The caller frees the items.
tbx_file_parts tbx_public_parts(int descriptor, int64_t size);

#endif
