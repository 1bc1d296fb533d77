#include "replay/public_parts.h"

#include "replay/format.h"

#include "motion/fixed.h"
#include <unistd.h>

static void add(tbx_file_parts *parts, int64_t start, int64_t end) {
    if (parts->count && parts->items[parts->count - 1].end == start)
        parts->items[parts->count - 1].end = end;
    else
        TBX_PUSH(parts, (tbx_file_part){start, end});
}

tbx_file_parts tbx_public_parts(int descriptor, int64_t size) {
    tbx_file_parts with_journal = {0}, without = {0};
    uint8_t header[TBX_BLOCK_HEADER_BYTES] = {0};
    bool has_secrets = false;
    bool is_plain = pread(descriptor, header, TBX_SIGNATURE_BYTES, 0) >= 0 && tbx_replay_version(header) < 2;
    int64_t at = is_plain ? size : tbx_min(TBX_SIGNATURE_BYTES, size);
    add(&with_journal, 0, at);
    add(&without, 0, at);
    for (bool is_sound = true;
         is_sound && at < size && pread(descriptor, header, sizeof header, at) == sizeof header;) {
        // After a damaged header, blocks cannot be told apart. The header is sent, so that the reader says
        // so.
        is_sound = tbx_block_header_is_sound(header);
        int type = is_sound ? header[0] : 0;
        int64_t end =
            tbx_min(at + TBX_BLOCK_HEADER_BYTES + (is_sound ? tbx_block_packed_size(header) : 0), size);
        has_secrets |= type == TBX_BLOCK_SECRETS;
        if (type != TBX_BLOCK_ACCOUNT) add(&with_journal, at, end);
        if (!tbx_is_journal_block(type) && type != TBX_BLOCK_HASHES) add(&without, at, end);
        at = end;
    }
    free((has_secrets ? with_journal : without).items);
    return has_secrets ? without : with_journal;
}
